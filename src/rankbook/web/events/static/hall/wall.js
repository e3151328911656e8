// Keeps the wall fresh, and fits it to the screen: more columns first, and only then sheets that take turns.
"use strict";

const POLL_MS = 4000;
const SHEET_MS = 12000;
const LINE = 1.45; // a line's height in wall.css, in em
const GAP = 0.8;
const one = (id) => document.getElementById(id);
let steps = 0;
let sheet = 0;

// A knock-out's brackets take turns, each as large as fits.
function fitTrees(box) {
  const trees = [...box.children];
  const tree = trees[sheet % trees.length];
  for (const other of trees) other.hidden = other !== tree;
  box.style.fontSize = "20px";
  const factor = 0.98 * Math.min(box.clientWidth / tree.offsetWidth, box.clientHeight / tree.offsetHeight);
  box.style.fontSize = `${Math.min(20 * factor, innerHeight / 15) * 1.15 ** Math.min(steps, 0)}px`;
  one("sheet").textContent = trees.length > 1 ? `${(sheet % trees.length) + 1} / ${trees.length}` : "";
}

function fit() {
  if (one("trees")) return fitTrees(one("trees"));
  const box = one("lines");
  const lines = [...box.children];
  const shape = (size) => ({
    size,
    columns: Math.max(1, Math.floor((box.clientWidth / size + GAP) / (Number(box.dataset.width) + GAP))),
    rows: Math.max(2, Math.floor(box.clientHeight / (size * LINE))),
  });
  // No heading ends a column, so each may cost one more line.
  const needed = lines.length + box.querySelectorAll("h2").length;
  let best = shape(Math.min(innerHeight / 15, box.clientWidth / Number(box.dataset.width)));
  while (best.size > innerHeight / 36 && best.columns * best.rows < needed) best = shape(best.size - 0.5);
  const { size, columns, rows } = shape(best.size * 1.15 ** steps);
  const height = Math.ceil(needed / columns / Math.ceil(needed / columns / rows)) || 1;
  let place = 0;
  const places = lines.map((line) => {
    if (line.matches("h2") && height > 1 && place % height === height - 1) place += 1;
    return place++;
  });
  const sheets = Math.ceil(place / (height * columns)) || 1;
  box.style.fontSize = `${size}px`;
  box.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  lines.forEach((line, n) => {
    const [column, row] = [Math.floor(places[n] / height), places[n] % height];
    line.hidden = Math.floor(column / columns) !== sheet % sheets;
    line.style.gridArea = `${row + 1} / ${(column % columns) + 1}`;
    line.classList.toggle("striped", row % 2 === 0 && !line.matches("h2"));
  });
  one("sheet").textContent = sheets > 1 ? `${(sheet % sheets) + 1} / ${sheets}` : "";
}

function tick() {
  one("clock").textContent = new Date().toLocaleTimeString(document.documentElement.lang.replace(/^en$/, "") || [], { hour: "numeric", minute: "2-digit" });
}

async function poll() {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), 2 * POLL_MS);
  try {
    const screen = one("screen");
    let reply = await fetch(location.href, { signal: stop.signal, headers: { "X-Seen": screen.dataset.seen } });
    if (reply.status === 404) {
      reply = await fetch(screen.dataset.moved, { signal: stop.signal }); // only a screen that is signed in is told the new link
      if (new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("screen")) {
        history.replaceState(null, "", reply.url + location.search);
        return poll();
      }
      screen.hidden = one("offline").hidden = true;
      one("replaced").hidden = false;
      return;
    }
    const seen = reply.headers.get("X-Seen");
    if (reply.ok && seen && reply.status !== 204) screen.innerHTML = await reply.text();
    else if (reply.status !== 204) throw new Error(reply.statusText);
    screen.dataset.seen = seen ?? screen.dataset.seen;
    one("offline").hidden = true;
  } catch {
    one("offline").hidden = false;
  }
  tick();
  fit();
  setTimeout(poll, POLL_MS);
}

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-full]")) document.documentElement.requestFullscreen?.();
  steps = Math.max(-6, Math.min(6, steps + Number(event.target.dataset.size ?? 0)));
  fit();
});
addEventListener("resize", fit);
setInterval(() => {
  sheet += 1;
  fit();
}, SHEET_MS);
tick();
fit();
setTimeout(poll, POLL_MS);
