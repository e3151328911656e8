// Opens a family's page. The secret after the # never leaves the browser: it gives the file's name and its key.
// club/publishing/sealing.py describes the format.
"use strict";

const encoded = (text) => new TextEncoder().encode(text);
const HEADING = encoded("Rankbook sealed 1\n");
const NONCE = 12;

async function derived(purpose, secret) {
  const key = await crypto.subtle.importKey("raw", encoded(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, encoded(purpose)));
}

// The content, or null if there is none under this secret. It throws where the site cannot be reached.
async function opened(secret) {
  const name = [...(await derived("name", secret)).slice(0, 16)].map((byte) => byte.toString(16).padStart(2, "0"));
  const reply = await fetch(`family/${name.join("")}.bin`, { cache: "no-cache" });
  if (reply.status >= 500) throw new Error(reply.statusText);
  const sealed = new Uint8Array(await reply.arrayBuffer()).subarray(HEADING.length);
  const key = await crypto.subtle.importKey("raw", await derived("key", secret), "AES-GCM", false, ["decrypt"]);
  const how = { name: "AES-GCM", iv: sealed.subarray(0, NONCE), additionalData: HEADING };
  const plain = await crypto.subtle.decrypt(how, key, sealed.subarray(NONCE)).catch(() => null);
  if (!plain) return null;
  const packed = new Blob([plain.slice(4, 4 + new DataView(plain).getUint32(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const everyLanguage = [...document.querySelectorAll("[data-messages]")];
const tagOf = (asked) => (!/^zh\b/i.test(asked) ? asked.split("-")[0] : /hant|tw|hk|mo/i.test(asked) ? "zh-hant" : "zh-hans");
const messages =
  navigator.languages.map((asked) => everyLanguage.find((each) => each.lang === tagOf(asked))).find(Boolean) ?? everyLanguage[0];

function say(what) {
  messages.hidden = false;
  for (const each of messages.children) each.hidden = each.dataset.says !== what;
}

async function download(button, { secret, name }) {
  const content = await opened(secret).catch(() => null);
  if (!content) {
    const spoken = everyLanguage.find((each) => each.lang === button.closest("[lang]").lang) ?? messages;
    const notice = spoken.querySelector("[data-says=later]") ?? document.querySelector("[data-says=later]");
    notice.hidden = false;
    return button.after(notice);
  }
  const href = URL.createObjectURL(new Blob([content], { type: "application/pdf" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

async function show() {
  if (!isSecureContext) return say("insecure");
  if (!window.DecompressionStream) return say("old");
  say("opening");
  // A chat program may add a full stop or a query of its own to the link.
  const secret = location.hash.match(/^#([\w-]+)/)?.[1];
  const content = secret && (await opened(secret));
  if (!content) return say("unknown");
  const { html, certificates, follows_browser } = JSON.parse(new TextDecoder().decode(content));
  // The head stays: its stylesheet is loaded already, and without that every language would show at once.
  const page = new DOMParser().parseFromString(html, "text/html");
  [document.documentElement.lang, document.title, document.body] = [page.documentElement.lang, page.title, page.body];
  if (follows_browser) document.getElementById(`in-${messages.lang}`)?.click();
  // A link to a brother's or a sister's part of the page would take the secret out of the address.
  for (const siblings of document.querySelectorAll(".siblings")) {
    const children = siblings.parentElement.querySelectorAll(".child");
    [...siblings.children].forEach((button, at) => button.addEventListener("click", () => children[at].scrollIntoView()));
    siblings.hidden = false;
  }
  for (const button of document.querySelectorAll("[data-certificate]")) {
    const certificate = certificates[button.dataset.certificate];
    button.hidden = !certificate;
    button.addEventListener("click", () => download(button, certificate));
  }
}

// A file host may send no header against framing.
if (window.top === window.self) show().catch(() => say("offline"));
addEventListener("hashchange", () => location.reload());
