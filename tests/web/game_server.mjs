// A game server on Node. It says where it takes webhooks, is told where Rankbook is, posts a day's games with its own
// timestamps, and prints what Rankbook answered and announced. Run it in the folder that has key.pem and cert.pem.
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { json, text } from "node:stream/consumers";

const heard = new Map();
const receiver = createServer({ key: readFileSync("key.pem"), cert: readFileSync("cert.pem") }, async (request, reply) => {
  const body = await text(request);
  const { "webhook-id": id, "webhook-timestamp": time, "webhook-signature": signature } = request.headers;
  const key = Buffer.from(secret.replace("whsec_", ""), "base64");
  const genuine = signature === `v1,${createHmac("sha256", key).update(`${id}.${time}.${body}`).digest("base64")}`;
  if (genuine) heard.set(id, JSON.parse(body));
  reply.writeHead(genuine ? 204 : 401).end(() => receiver.emit("heard"));
});
await once(receiver.listen(0, "127.0.0.1"), "listening");
console.log(`https://127.0.0.1:${receiver.address().port}/rankbook`);
const { api, token, secret } = await json(process.stdin);

async function call(path, body, key = "") {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json", "Idempotency-Key": key };
  const reply = await fetch(api + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`${reply.status} ${await reply.text()}`);
  return reply.json();
}

const accounts = ["Mei", "None", "bye", "N/A"];
const start = Date.UTC(2025, 2, 1, 0, 30, 0, 456);
for (let hour = 0; hour < 24; hour++) {
  const [white, black] = [hour % 4, (hour + 1) % 4];
  const game = { white: accounts[white], white_id: white + 1, black: accounts[black], black_id: black + 1 };
  Object.assign(game, { result: hour % 3 ? "B+R" : "W+0.5", sport: "go", date: new Date(start + hour * 3600_000) });
  await call("/games", game, `game-${hour}`);
  await call("/games", game, `game-${hour}`); // as after a lost answer
}
while (heard.size < 24) await once(receiver, "heard");
console.log(JSON.stringify({ games: (await call("/games")).games, heard: [...heard.values()] }));
receiver.close();
