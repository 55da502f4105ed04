# Completion for Bash and Zsh. Source this file, or link it into bash-completion's folder as "platen".
source <(platen completion)
