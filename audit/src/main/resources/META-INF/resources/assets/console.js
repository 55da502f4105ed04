"use strict";

const root = document.documentElement;
root.style.colorScheme = localStorage.getItem("platen-theme") ?? "";

// The buttons call the API, which takes JSON.
htmx.defineExtension("json", {
  onEvent(name, event) {
    if (name === "htmx:configRequest" && event.detail.verb === "post") {
      event.detail.headers["Content-Type"] = "application/json";
    }
  },
  encodeParameters: (request, fields) => JSON.stringify(Object.fromEntries([...fields].filter(([, value]) => value))),
});

let toastTimer;
function toast(text, failed) {
  const box = document.getElementById("toast");
  Object.assign(box, { textContent: text, className: failed ? "failed" : "", hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 5000);
}

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.successful && detail.xhr.readyState === XMLHttpRequest.DONE) {
    toast(detail.xhr.responseText || "The server does not answer.", true);
  } else if (detail.successful && detail.elt.dataset.done) {
    toast(detail.elt.dataset.done, false);
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "theme") {
    const dark = root.style.colorScheme ? root.style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem("platen-theme", (root.style.colorScheme = dark ? "light" : "dark"));
  }
});

const relative = new Intl.RelativeTimeFormat("en");
function showAges() {
  for (const time of document.querySelectorAll("time.ago")) {
    const seconds = (Date.now() - Date.parse(time.dateTime)) / 1000;
    const unit = Object.entries({ day: 86400, hour: 3600, minute: 60 }).find(([, length]) => seconds >= length);
    time.textContent = unit ? relative.format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
  }
}
document.addEventListener("DOMContentLoaded", showAges);
document.addEventListener("htmx:afterSwap", showAges);
setInterval(showAges, 20000);
