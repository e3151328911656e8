// Sends each tap without leaving the page, keeps those that did not arrive, and shows what others have entered.
"use strict";

const POLL_MS = 3000;
const PATIENCE_MS = 10000;
const KEYS = { w: "1-0", b: "0-1", d: "1/2-1/2", "=": "1/2-1/2" };
const live = document.getElementById("live");
const one = (id) => document.getElementById(id);
const hasKeyboard = () => matchMedia("(pointer: fine)").matches;
const unsent = new Map(); // by the card's id: { body, trouble, again }
let queue = Promise.resolve();
let taps = 0;
let latest = "";

// The board with the tables that are new to this page, or none if nothing is, and the mark to send next time.
// Throws what to tell the user, and whether trying again can help.
async function ask(body) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  const headers = { "HX-Request": "true", "X-CSRFToken": live.dataset.token, "X-Seen": live.dataset.seen };
  let reply, text;
  try {
    reply = await fetch(location.pathname, { method: body ? "POST" : "GET", body, headers, signal: stop.signal });
    text = await reply.text();
  } catch {
    throw { trouble: live.dataset.unreached, again: true };
  } finally {
    clearTimeout(timer);
  }
  const seen = reply.headers.get("X-Seen") ?? live.dataset.seen;
  if (reply.status === 204) return { seen };
  const board = reply.ok && new DOMParser().parseFromString(text, "text/html").getElementById("board");
  if (board) return { board, seen };
  const isPlain = reply.headers.get("Content-Type")?.startsWith("text/plain");
  throw { trouble: isPlain ? text : live.dataset.stale, again: reply.status >= 500 };
}

// The mark moves on only if all of the answer could be shown, so that the rest is sent again.
function show({ board, seen }) {
  const isOtherRound = board && board.dataset.round !== one("board").dataset.round;
  const isHeldUp = isOtherRound ? unsent.size : [...unsent.keys()].some((id) => board?.querySelector(`#${id}`));
  if (!isHeldUp) live.dataset.seen = seen;
  if (!board) return;
  if (isOtherRound && !unsent.size) {
    one("board").replaceWith(board);
    return advance();
  }
  for (const part of board.querySelectorAll("[data-part]")) {
    const old = one(part.id);
    if (!old || unsent.has(part.id)) continue;
    if (part.dataset.state ? part.dataset.state === old.dataset.state : part.innerHTML === old.innerHTML) continue;
    const focused = old.contains(document.activeElement);
    old.replaceWith(part);
    if (focused) part.querySelector("button, a")?.focus({ preventScroll: true });
  }
  mark();
}

function mark() {
  const chosen = chosenCard();
  for (const card of live.querySelectorAll(".day-table")) {
    const tap = unsent.get(card.id);
    card.classList.toggle("latest", card.id === latest && !tap);
    card.classList.toggle("chosen", card === chosen);
    card.classList.toggle("sending", Boolean(tap && !tap.trouble));
    card.classList.toggle("failed", Boolean(tap?.trouble));
    for (const button of card.querySelectorAll("[name=result]")) {
      button.classList.toggle("unsent", button.value === tap?.body.get("result"));
    }
    if (!tap?.trouble) card.querySelector(".day-failure")?.remove();
    else if (!card.querySelector(".day-failure")) {
      card.append(one("failure").content.cloneNode(true));
      card.querySelector(".day-failure span").textContent = tap.trouble;
    }
  }
  const names = [...(chosen?.querySelectorAll(".day-side .grow") ?? [])].map((side) => side.textContent).join(" – ");
  if (one("keys-names") && one("keys-names").textContent !== names) one("keys-names").textContent = names;
}

// Taps go one at a time, so that an older answer never replaces a newer one.
function send(id, body) {
  const tap = { body };
  unsent.set(id, tap);
  taps += 1;
  mark();
  queue = queue.then(async () => {
    try {
      const answer = await ask(body);
      if (unsent.get(id) === tap) unsent.delete(id);
      latest = id;
      one("offline").hidden = true;
      show(answer);
    } catch (failure) {
      Object.assign(tap, failure);
      mark();
      one(id)?.scrollIntoView({ block: "nearest" });
    }
  });
}

async function poll() {
  await queue;
  const before = taps;
  try {
    const answer = await ask();
    one("offline").hidden = true;
    if (taps === before) show(answer);
    for (const [id, tap] of unsent) if (tap.again) send(id, tap.body);
  } catch (failure) {
    one("offline").hidden = false;
    if (!failure.again && !unsent.size) location.reload();
  }
  setTimeout(poll, POLL_MS);
}

live.addEventListener("submit", (event) => {
  if ("previews" in event.target.dataset) return; // a page first says what the correction undoes
  event.preventDefault();
  const [card, button] = [event.target, event.submitter];
  const body = new URLSearchParams(new FormData(card));
  if (card.classList.contains("sending")) return;
  const changes = body.get("seen") !== "*" && body.get("seen") !== button.value;
  if (changes && !("settles" in button.dataset) && !confirm(live.dataset.change)) return;
  body.set("result", button.value);
  body.set("key", crypto.getRandomValues(new Uint32Array(3)).join("-"));
  send(card.id, body);
});

live.addEventListener("click", (event) => {
  const id = event.target.closest(".day-table")?.id;
  if (event.target.closest("[data-again]")) send(id, unsent.get(id).body);
  if (event.target.closest("[data-forget]")) {
    unsent.delete(id);
    mark();
  }
});

addEventListener("beforeunload", (event) => unsent.size && event.preventDefault());

// From the keyboard: the box offers the next open table, and typing a number replaces it.
function chosenCard() {
  const box = one("keys");
  return box && box === document.activeElement ? live.querySelector(`[data-table="${parseInt(box.value, 10)}"]`) : null;
}

function advance(after = 0) {
  const box = one("keys");
  if (!box || !hasKeyboard()) return;
  const open = [...live.querySelectorAll(".day-table:not(.done, .disputed)")].filter((card) => !unsent.has(card.id));
  box.value = (open.find((card) => Number(card.dataset.table) > after) ?? open[0])?.dataset.table ?? "";
  box.focus({ preventScroll: true });
  box.select();
  mark();
}

live.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return advance();
  const card = event.target.id === "keys" && !event.ctrlKey && !event.metaKey && !event.altKey && chosenCard();
  const result = KEYS[event.key.toLowerCase()];
  if (event.key === "Enter" && event.target.id === "keys" && !event.target.value && !event.repeat) {
    one("status").querySelector(".primary")?.click();
  }
  if (!card || !(result || event.key === "Enter")) return;
  event.preventDefault();
  if (event.repeat) return;
  if (result) {
    card.requestSubmit(card.querySelector(`[value="${result}"][name=result]`));
    advance(Number(card.dataset.table));
    (chosenCard() ?? one("status")).scrollIntoView({ block: "nearest" });
  } else if (!hasKeyboard()) {
    event.target.blur();
  } else {
    card.querySelector("details").open = true;
    card.querySelector("details button").focus();
  }
});
// On a phone the box finds a table, which must show above the keypad.
live.addEventListener("input", () => chosenCard()?.scrollIntoView({ block: hasKeyboard() ? "nearest" : "start" }));
live.addEventListener("focusin", (event) => event.target.id === "keys" && event.target.select());
for (const name of ["input", "focusin", "focusout"]) live.addEventListener(name, () => setTimeout(mark));

advance();
setTimeout(poll, POLL_MS);
