// Finding a name in a list that is on the page already, taking one step at a time, and polling for what is new.
"use strict";

const bare = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "").toLowerCase();

// A parent types the whole name, where the page has "Mei L." or "王○明".
function shortens(part, word) {
  if (part.endsWith(".")) return word.startsWith(part.slice(0, -1));
  return part.includes("○") && word[0] === part[0] && (part.endsWith("○") || word.length < 3 || word.endsWith(part.slice(-1)));
}

function filterNames() {
  const words = bare(document.querySelector("[data-filter]")?.value ?? "").split(/\s+/);
  const rows = [...document.querySelectorAll("[data-name]")];
  const exactly = (name, word) => name.includes(word);
  const loosely = (name, word) => exactly(name, word) || name.split(" ").some((part) => shortens(part, word));
  for (const fits of [exactly, loosely]) {
    for (const row of rows) row.hidden = !words.every((word) => fits(bare(row.dataset.name), word));
    if (rows.some((row) => !row.hidden)) break;
  }
  const nobody = document.querySelector("[data-nobody]");
  if (nobody) nobody.hidden = !words.join("") || rows.some((row) => !row.hidden);
}

document.addEventListener("input", (event) => event.target.matches("[data-filter]") && filterNames());
document.addEventListener("htmx:afterSwap", filterNames);
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-filter]")) event.preventDefault();
});
document.addEventListener("click", (event) => {
  // Each step's button is where the last one was, so a double click on Pair would release a draft unseen.
  if (event.detail > 1 && event.target.closest(".day-next .button")) event.preventDefault();
  const list = event.target.closest("[data-tick-all]")?.closest("section, form");
  list?.querySelectorAll("[data-name]:not([hidden]) input").forEach((box) => (box.checked = true));
});

// A part with data-seen tells the server what it has, and gets 204 if that still holds. In a pocket it asks nothing.
document.addEventListener("htmx:configRequest", (event) => {
  const { seen } = event.detail.elt.dataset;
  if (seen && document.hidden) event.preventDefault();
  if (seen) event.detail.headers["X-Seen"] = seen;
});
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const seen = detail.successful && detail.xhr.getResponseHeader("X-Seen");
  if (seen) detail.elt.dataset.seen = seen;
  // The link was replaced, or the child taken off. Left on show, an old round's table would look like this round's.
  if (detail.elt.dataset.seen && detail.xhr.status === 404) location.reload();
});
