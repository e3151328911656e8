// The behaviours that any page can ask for with a data- attribute. Every page also works without them.
"use strict";

const clicks = {
  toggle(button) {
    button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") !== "true");
  },
  dismiss(button) {
    button.closest(".notice").hidden = true;
  },
  back: () => history.back(),
  print: () => window.print(),
  // navigator.clipboard does not exist over plain HTTP, which is what a hall's network has.
  copy(button) {
    document.getElementById(button.dataset.copy).select();
    if (document.execCommand("copy")) button.querySelector("span").textContent = button.dataset.done;
  },
};

document.addEventListener("click", (event) => {
  for (const [name, act] of Object.entries(clicks)) {
    const button = event.target.closest(`button[data-${name}]`);
    if (button) act(button);
  }
});

document.addEventListener("keydown", (event) => {
  const open = event.key === "Escape" && document.querySelector("[data-toggle][aria-expanded=true]");
  if (open) {
    clicks.toggle(open);
    open.focus();
  }
});

// data-confirm asks first, and a double click sends a form once. The guard lapses, as a download leaves the page up.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  setTimeout(() => form.removeAttribute("aria-busy"), 3000);
});

// An htmx request that fails says so. The warning stays until it is dismissed or that same request succeeds.
let failed = null;
function trouble(event, text) {
  const notice = document.getElementById("trouble");
  notice.querySelector("p").textContent = text || notice.dataset.unreached;
  notice.hidden = false;
  failed = event.detail.elt;
}
document.addEventListener("htmx:sendError", (event) => trouble(event));
document.addEventListener("htmx:timeout", (event) => trouble(event));
document.addEventListener("htmx:responseError", (event) => {
  const reply = event.detail.xhr;
  trouble(event, reply.getResponseHeader("Content-Type")?.startsWith("text/plain") && reply.responseText);
});
document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (event.detail.elt === failed && event.detail.xhr.status < 400) document.getElementById("trouble").hidden = true;
});

document.querySelector("[data-problems]")?.focus();
