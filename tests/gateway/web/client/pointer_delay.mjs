// Times the whole way from one page's pointer to another page's picture, in the valley at $VALLEY.
// Each page is the real client at 60 frames a second, with nothing painted. It prints JSON.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { socketDial } from "../../../../gateway/web/src/client/link";
import { FRAME_MS, distance, rng, startClient } from "./support.mjs";

const RUNS = 12;
/** The least that a snapshot can show. */
const VISIBLE_M = 1 / 16;
const chance = rng();
const figures = { first_seen_ms: [], behind_own_ms: [], speed_error_percent: [] };

async function openPage(near) {
  const dial = socketDial(process.env.VALLEY);
  const client = await startClient({ dial, clock: () => performance.now() }, { near });
  const page = { client, frames: [] };
  const began = performance.now();
  const draw = () => {
    const shown = Math.floor((performance.now() - began) / FRAME_MS);
    const scene = client.frame(began + shown * FRAME_MS);
    const places = new Map(scene?.avatars.map(({ seat, x, y }) => [seat, { x, y }]));
    if (scene) page.frames.push({ atMs: performance.now(), shown, places });
    setTimeout(draw, began + (shown + 1) * FRAME_MS + 1 - performance.now()).unref();
  };
  draw();
  return page;
}

const placeOf = (page, seat) => page.frames.at(-1).places.get(seat);

/** The frames since then, each with how far that seat's dog is from where it was. */
function progress({ frames }, seat, sinceMs) {
  const first = frames.findIndex(({ atMs }) => atMs > sinceMs);
  const from = frames[first - 1].places.get(seat);
  return frames
    .slice(first)
    .map((frame) => ({ ...frame, m: distance(frame.places.get(seat), from) }));
}

function reaching(frames, m) {
  const first = frames.find((frame) => frame.m >= m);
  assert.ok(first, `a dog was not drawn ${m} m on`);
  return first.atMs;
}

/** A dog at rest is sent 12 m, and reaches its top speed within the first 3. */
async function run(mover, other, direction) {
  const { seat } = mover.client;
  const { x, y } = placeOf(mover, seat);
  assert.ok(distance(placeOf(other, seat), { x, y }) < 0.25, "the pages differ on a dog at rest");
  const movedMs = performance.now();
  mover.client.setCursor({ x: x + 100 * direction, y });
  await sleep(1200);
  mover.client.setCursor(null);
  const [own, seen] = [mover, other].map((page) => progress(page, seat, movedMs));
  figures.first_seen_ms.push(reaching(seen, VISIBLE_M) - movedMs);
  figures.behind_own_ms.push(reaching(seen, 3) - reaching(own, 3));
  const steady = seen.filter(({ m }) => m > 3);
  const pace = (a, b) => (b.m - a.m) / (b.shown - a.shown);
  for (let i = 1; i < steady.length; i++) {
    const share = pace(steady[i - 1], steady[i]) / pace(steady[0], steady.at(-1));
    if (Number.isFinite(share)) figures.speed_error_percent.push(100 * Math.abs(share - 1));
  }
}

/** Dogs may start too far apart to see each other, so the other page turns its camera to this one. */
async function runToAndFro(mover, other) {
  other.client.keepInSight(mover.client.seat);
  other.client.setView(placeOf(mover, mover.client.seat), 64, 48);
  await sleep(2000);
  for (let i = 0; i < RUNS; i++) {
    await sleep(700 + 100 * chance());
    await run(mover, other, i % 2 ? -1 : 1);
  }
}

function summary(values) {
  values.sort((a, b) => a - b);
  const at = (share) => Math.round(values[Math.floor(values.length * share)]);
  return { p50: at(0.5), p90: at(0.9) };
}

async function main() {
  globalThis.WebSocket = WebSocket;
  const pages = [await openPage({ x: 300, y: 300 }), await openPage({ x: 300, y: 305 })];
  await sleep(5000);
  await Promise.all([runToAndFro(pages[0], pages[1]), runToAndFro(pages[1], pages[0])]);
  const summaries = Object.entries(figures).map(([name, values]) => [name, summary(values)]);
  console.log(JSON.stringify(Object.fromEntries(summaries)));
  for (const { client } of pages) client.leave();
}

main();
