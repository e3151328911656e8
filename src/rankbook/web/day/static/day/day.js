// Finding a name in a list that is on the page already.
"use strict";

const bare = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "").toLowerCase();

function filterNames() {
  const words = bare(document.querySelector("[data-filter]")?.value ?? "").split(/\s+/);
  for (const row of document.querySelectorAll("[data-name]")) {
    row.hidden = !words.every((word) => bare(row.dataset.name).includes(word));
  }
}

document.addEventListener("input", (event) => event.target.matches("[data-filter]") && filterNames());
document.addEventListener("htmx:afterSwap", filterNames);
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-filter]")) event.preventDefault();
});
document.addEventListener("click", (event) => {
  const form = event.target.closest("[data-tick-all]")?.form;
  form?.querySelectorAll("[data-name]:not([hidden]) input").forEach((box) => (box.checked = true));
});
