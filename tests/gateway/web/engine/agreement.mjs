// WebAssembly against native. The client plays in the native Room, whose shards' own state is the
// truth, and everything that it sends also goes to the WebAssembly Room.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { SNAPSHOT, TICK_MS, dice, distance, openRoom, seed, startEngine } from "./support.mjs";

const hex = (bytes) => Buffer.from(bytes).toString("hex");

/** Calls `each(game, scene, truth, said)` after every tick that brings a snapshot. */
async function play(t, { snapshots, near, tamper = () => {} }, each) {
  const settings = { shards: 2, houseDogs: 40 };
  const witness = spawn(
    `${process.env.BUILD}/tests/gateway/web/engine/witness`,
    ["dale", seed, settings.shards, settings.houseDogs],
    { stdio: ["pipe", "pipe", "inherit"] },
  );
  const lines = createInterface(witness.stdout)[Symbol.asyncIterator]();
  const said = { native: [], wasm: [] };
  const room = await openRoom(settings, (message) => said.wasm.push(hex(message)));
  room.connect();

  let now = 0;
  let listener;
  const send = (message) => {
    witness.stdin.write(`${hex(message)}\n`);
    room.receive(message);
  };
  const dial = (_, given) => {
    listener = given;
    return { send, close: () => {} };
  };
  const game = await startEngine({ dial, clock: () => now }, { near });
  t.after(() => [game.leave(), witness.stdin.end()]);
  listener.opened();

  for (let seen = 0; seen < snapshots; now += TICK_MS) {
    assert.ok(now < (2 * snapshots + 300) * TICK_MS, `only ${seen} snapshots came`);
    witness.stdin.write("\n");
    room.tick();
    let fresh = false;
    let line = (await lines.next()).value;
    for (; !line.startsWith("["); line = (await lines.next()).value) {
      const message = Buffer.from(line, "hex");
      said.native.push(line);
      fresh ||= message[0] === SNAPSHOT;
      if (message[0] === SNAPSHOT) tamper(message, seen++);
      listener.message(message);
    }
    const scene = game.frame(now);
    if (fresh) each(game, scene, () => JSON.parse(line), said);
  }
  return game;
}

test("the predicted dog is the native one, bit for bit, for over 600 steps", async (t) => {
  const chance = dice();
  let path = 0;
  let last;
  let atRim = 0;
  const game = await play(t, { snapshots: 320, near: { x: 885, y: 448 } }, (game, scene) => {
    const { dog, layout } = scene;
    const reach = 60 * chance() ** 2;
    if (atRim < 10) {
      game.setCursor({ x: dog.x + 50, y: dog.y + 20 });
    } else if (chance() < 0.3) {
      game.setCursor({ x: dog.x + reach * (chance() - 0.4), y: dog.y + reach * (chance() - 0.5) });
    }
    path += last ? distance(dog, last) : 0;
    last = { x: dog.x, y: dog.y };
    atRim += distance(dog, layout.centre) > layout.radius - 1.01;
  });
  assert.equal(game.corrections, 0);
  assert.ok(path > 40 && atRim > 0, `it ran ${path} m, and was at the rim ${atRim} times`);
});

test("a difference in the dog's last bit is noticed", async (t) => {
  const tamper = (message, index) => {
    const lowestOfX = 4; // after the type, and one byte each of tick, parts and applied
    if (index === 10) message[lowestOfX] ^= 1;
  };
  const game = await play(t, { snapshots: 20, tamper }, () => {});
  assert.ok(game.corrections > 0);
});

test("600 snapshots give the shards' every position and mark", async (t) => {
  const cell = (metres) => Math.floor(Math.fround(metres) * 16);
  const counts = { compared: 0, marked: 0, snapshots: 0 };
  await play(t, { snapshots: 600 }, (game, { dog }, truth) => {
    game.autopilot = true;
    game.setView(dog, 300, 300);
    const known = game.knownSheep();
    for (const [id, x, y, mark] of truth()) {
      const sheep = known.get(id);
      known.delete(id);
      if (!sheep) {
        assert.ok(counts.snapshots < 5 || distance({ x, y }, dog) > 100, `${id} is missing`);
        continue;
      }
      assert.deepEqual([cell(sheep.x), cell(sheep.y), sheep.mark], [cell(x), cell(y), mark]);
      counts.compared++;
      counts.marked += mark !== 0;
    }
    assert.deepEqual([...known.keys()], [], "the shards have no such sheep");
    counts.snapshots++;
  });
  t.diagnostic(JSON.stringify(counts));
  assert.ok(counts.compared > 10_000 && counts.marked > 1_000);
});

test("the WebAssembly Room says the same bytes as the native one", async (t) => {
  let compared = 0;
  await play(t, { snapshots: 600 }, (game, { dog }, _, { native, wasm }) => {
    game.autopilot = true;
    game.setView(dog, 300, 300);
    compared += native.length;
    assert.deepEqual(wasm.splice(0), native.splice(0));
  });
  assert.ok(compared > 600);
});
