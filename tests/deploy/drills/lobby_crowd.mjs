// usage: lobby_crowd.mjs LOBBY-URL PID
// 300 visitors press Play at once, at a lobby with three empty valleys of 120 seats. The second
// valley, whose `up` has that pid, is then killed under them. Last, somebody comes in Chromium.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { get } from "node:https";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { PHONE, Visitor, launch } from "../../gateway/web/page/support/visitor.mjs";

const WebSocket = createRequire(import.meta.url)("ws");
const [HELLO, INPUTS, GOODBYE] = [1, 2, 5];
const [WELCOME, SNAPSHOT] = [1, 2];
const SELF_SIGNED = { rejectUnauthorized: false };
const [lobby, pid] = process.argv.slice(2);

async function ask(url) {
  const [response] = await once(get(url, SELF_SIGNED), "response");
  return { status: response.statusCode, to: response.headers.location, body: await text(response) };
}

async function until(holds) {
  for (const endMs = Date.now() + 30_000; !(await holds()); await sleep(50)) {
    assert.ok(Date.now() < endMs, `never came true: ${holds}`);
  }
}

/** As a browser does: Play, the valley's page, and then a seat, which must not be refused. */
async function visit() {
  const valley = new URL((await ask(`${lobby}play`)).to, lobby).href;
  assert.equal((await ask(valley)).status, 200);
  const socket = new WebSocket(`${valley.replace("http", "ws")}ws`, "hirsel.v1", SELF_SIGNED);
  await once(socket, "open");
  socket.send(Buffer.from([HELLO, 0, ...Buffer.alloc(16), ...randomBytes(16), 0, 0]));
  const visitor = { name: valley.slice(lobby.length, -1), socket, snapshots: 0, longestGapMs: 0 };
  socket.on("error", () => {});
  socket.on("message", ([type]) => {
    if (type !== SNAPSHOT) return;
    const nowMs = performance.now();
    visitor.longestGapMs = Math.max(visitor.longestGapMs, nowMs - (visitor.heardMs ?? nowMs));
    visitor.heardMs = nowMs;
    if (++visitor.snapshots % 5 === 0) socket.send(Buffer.from([INPUTS, visitor.snapshots, 0, 0]));
  });
  const [first] = await once(socket, "message");
  assert.equal(first[0], WELCOME, `refused by ${visitor.name}: ${first}`);
  return visitor;
}

let slowestMs = 0;
/** The players in each valley, or null for one that is down. */
async function listed() {
  const askedMs = performance.now();
  const { valleys } = JSON.parse((await ask(`${lobby}valleys`)).body);
  slowestMs = Math.max(slowestMs, performance.now() - askedMs);
  return JSON.stringify(valleys.map(({ up, players }) => (up ? players : null)));
}

const startMs = performance.now();
const crowd = await Promise.all(Array.from({ length: 300 }, visit));
const seatedMs = performance.now() - startMs;
const shares = ["arena", "pasture", "piano"].map((n) => crowd.filter(({ name }) => name === n));
assert.deepEqual(
  shares.map(({ length }) => length),
  [120, 120, 60],
);
await until(async () => (await listed()) === "[120,120,60]");

const others = [...shares[0], ...shares[2]];
await until(() => others.every(({ snapshots }) => snapshots > 15));
for (const visitor of others) visitor.longestGapMs = 0;
slowestMs = 0;
const killedMs = performance.now();
process.kill(Number(pid), "SIGKILL");
await until(async () => (await listed()) === "[120,null,60]");
const noticedMs = performance.now() - killedMs;
await until(() => shares[1].every(({ socket }) => socket.readyState === WebSocket.CLOSED));
await until(() => others.every(({ heardMs }) => heardMs > killedMs + 3000));
assert.ok(others.every(({ socket }) => socket.readyState === WebSocket.OPEN));
assert.equal((await ask(`${lobby}play?game=pasture`)).status, 503);
const gapMs = Math.max(...others.map(({ longestGapMs }) => longestGapMs));
const [seated, noticed, slowest, gap] = [seatedMs, noticedMs, slowestMs, gapMs].map(Math.round);

const leave = ({ socket }) => socket.send(Buffer.from([GOODBYE]));
shares[2].forEach(leave);
const browser = await launch();
const phone = { ...PHONE, ignoreHTTPSErrors: true };
const moss = await Visitor.arrive(browser, `${lobby}arena/`, phone);
await moss.enter("Moss");
await moss.reads("notice-text", "You are next in line.");
await moss.page.getByRole("link", { name: "All the valleys" }).tap();
await moss.reads("valleys .down", "The pasture");
shares[0].forEach(leave);
await moss.press("Play");
await moss.page.waitForURL(/\/(arena|piano)\/$/);
await moss.playing();
assert.equal(await moss.page.evaluate(() => window.hirsel.showing.client.name), "Moss");
await moss.press("How to play");
await moss.press("Leave");
await moss.page.locator("#start").waitFor();
await moss.depart();
await browser.close();

console.log(
  `120, 120 and 60 seated in ${seated} ms; a killed valley shown as down in ${noticed} ms, while`,
  `the lobby answered within ${slowest} ms and the others' snapshots were at most ${gap} ms apart`,
);
