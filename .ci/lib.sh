# shellcheck shell=bash
# What the checks share: a folder, and processes that end with the script.
set -euo pipefail

home=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
started=()

finish() {
  local status=$?
  if ((${#started[@]})); then kill "${started[@]}" 2>/dev/null || true; fi
  wait
  if ((status)); then tail -n 40 "$work"/*.log >&2 || true; fi
  rm -rf "$work"
}
trap finish EXIT

# start NAME COMMAND...
start() {
  "${@:2}" >"$work/$1.log" 2>&1 &
  started+=($!)
}

# eventually COMMAND...: for up to two minutes.
eventually() {
  for _ in {1..240}; do
    "$@" >/dev/null 2>&1 && return
    sleep 0.5
  done
  echo "never succeeded: $*" >&2
  return 1
}

free_port() {
  local port
  while port=$((20000 + RANDOM % 10000)) && (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do :; done
  echo "$port"
}

platen() { "$home/bin/platen" "$@"; }

export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=Check GIT_AUTHOR_EMAIL=check@example.com
export GIT_COMMITTER_NAME=Check GIT_COMMITTER_EMAIL=check@example.com
cd "$work"
