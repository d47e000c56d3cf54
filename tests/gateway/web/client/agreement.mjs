// WebAssembly against native. The client plays in the native LocalCluster, whose shards' own state is the
// truth, and everything that it sends also goes to the WebAssembly LocalCluster.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import {
  SNAPSHOT,
  TICK_MS,
  built,
  distance,
  openLocalCluster,
  rng,
  seed,
  startClient,
} from "./support.mjs";

const hex = (bytes) => Buffer.from(bytes).toString("hex");

/** Calls `each(game, scene, truth, said)` after every tick that brings a snapshot. */
async function play(t, { snapshots, near, tamper = () => {} }, each) {
  const settings = { shards: 2, houseDogs: 40 };
  const native = spawn(
    `${process.env.BUILD}/tests/gateway/web/client/native_cluster`,
    [hex(built("dale.valley")), seed, settings.shards, settings.houseDogs],
    { stdio: ["pipe", "pipe", "inherit"] },
  );
  const lines = createInterface(native.stdout)[Symbol.asyncIterator]();
  const said = { native: [], wasm: [] };
  const cluster = await openLocalCluster(settings, (message) => said.wasm.push(hex(message)));
  cluster.connect();

  let now = 0;
  let listener;
  const send = (message) => {
    native.stdin.write(`${hex(message)}\n`);
    cluster.receive(message);
  };
  const dial = (_, given) => {
    listener = given;
    return { sure: true, send, close: () => {} };
  };
  const client = await startClient({ dial, clock: () => now }, { near });
  t.after(() => [client.leave(), native.stdin.end()]);
  listener.opened();

  for (let seen = 0; seen < snapshots; now += TICK_MS) {
    assert.ok(now < (2 * snapshots + 300) * TICK_MS, `only ${seen} snapshots came`);
    native.stdin.write("\n");
    cluster.tick();
    let fresh = false;
    let line = (await lines.next()).value;
    for (; !line.startsWith("["); line = (await lines.next()).value) {
      const message = Buffer.from(line, "hex");
      said.native.push(line);
      fresh ||= message[0] === SNAPSHOT;
      if (message[0] === SNAPSHOT) tamper(message, seen++);
      listener.message(message);
    }
    const scene = client.frame(now);
    if (fresh) each(client, scene, () => JSON.parse(line), said);
  }
  return client;
}

test("the predicted dog is the native one, bit for bit, for over 600 steps", async (t) => {
  const chance = rng();
  let path = 0;
  let last;
  let atRim = 0;
  const client = await play(t, { snapshots: 320, near: { x: 885, y: 448 } }, (client, scene) => {
    const { avatar: dog, layout } = scene;
    const reach = 60 * chance() ** 2;
    if (atRim < 10) {
      client.setCursor({ x: dog.x + 50, y: dog.y + 20 });
    } else if (chance() < 0.3) {
      client.setCursor({
        x: dog.x + reach * (chance() - 0.4),
        y: dog.y + reach * (chance() - 0.5),
      });
    }
    path += last ? distance(dog, last) : 0;
    last = { x: dog.x, y: dog.y };
    atRim += distance(dog, layout.centre) > layout.radius - 1.01;
  });
  assert.equal(client.play.play_corrections(), 0);
  assert.ok(path > 40 && atRim > 0, `it ran ${path} m, and was at the rim ${atRim} times`);
});

test("a difference in the dog's last bit is noticed", async (t) => {
  const tamper = (message, index) => {
    const lowestOfX = 4; // after the type, and one byte each of tick, parts and applied
    if (index === 10) message[lowestOfX] ^= 1;
  };
  const client = await play(t, { snapshots: 20, tamper }, () => {});
  assert.ok(client.play.play_corrections() > 0);
});

test("600 snapshots give the shards' every position and mark", async (t) => {
  const cell = (metres) => Math.floor(Math.fround(metres) * 16);
  const counts = { compared: 0, marked: 0, snapshots: 0 };
  await play(t, { snapshots: 600 }, (client, { avatar: dog }, truth) => {
    client.autopilot = true;
    client.setView(dog, 300, 300);
    const known = client.knownSheep();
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

test("the WebAssembly LocalCluster says the same bytes as the native one", async (t) => {
  let compared = 0;
  await play(t, { snapshots: 600 }, (client, { avatar: dog }, _, { native, wasm }) => {
    client.autopilot = true;
    client.setView(dog, 300, 300);
    compared += native.length;
    assert.deepEqual(wasm.splice(0), native.splice(0));
  });
  assert.ok(compared > 600);
});
