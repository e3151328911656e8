// The public pages have no server behind them, so they search and look a serial number up here.
"use strict";

// A file host may send no header against framing. Only the live list is meant for a frame.
if (window.top !== window.self && !document.body.classList.contains("embedded")) document.body.hidden = true;

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const finder = document.querySelector("[data-find]");
if (finder) {
  finder.hidden = false;
  finder.addEventListener("input", () => {
    const words = plain(finder.value).split(/\s+/);
    const rows = [...document.querySelectorAll("[data-name]")];
    for (const row of rows) row.hidden = !words.every((word) => plain(row.dataset.name).includes(word));
    document.getElementById("nobody").hidden = rows.some((row) => !row.hidden);
  });
}

document.querySelector("[data-verify]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const typed = event.target.elements.serial.value.normalize("NFKC").toUpperCase();
  const bare = typed.replace(/[^0-9A-Z]/g, "").replace(/O/g, "0").replace(/[IL]/g, "1").slice(-12);
  const page = `${(bare.match(/.{1,4}/g) ?? ["0"]).join("-")}.html`;
  // Where the question cannot be asked, as of a folder on a disk, the browser itself will say what is there.
  const missing = await fetch(page).then((reply) => [403, 404].includes(reply.status), () => false);
  document.getElementById("unknown").hidden = !missing;
  if (!missing) location.href = page;
});

// The event under way follows the rounds by itself, except while somebody is searching it.
const refresh = document.querySelector("meta[name=refresh-after]");
if (refresh) {
  setInterval(async () => {
    if (document.hidden || finder?.value) return;
    if (await fetch(location.href, { cache: "no-cache" }).then((reply) => reply.ok, () => false)) location.reload();
  }, refresh.content * 1000);
}
