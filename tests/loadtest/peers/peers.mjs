// usage: node peers.mjs FOLDER, which holds the floor, the crowd and the bundled arithmetic.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";

const folder = resolve(process.argv[2]);
const { fewerPlayers, ratiosOf, rowOf } = await import(`${folder}/figures.mjs`);

const usages = (...pairs) => pairs.map(([cpu_s, mb]) => ({ cpu_s, resident_bytes: mb * 1e6 }));
const findings = {
  idle: usages([0, 10], [0, 20]),
  before: usages([1, 12], [5, 21]),
  after: usages([3, 15], [6, 25]),
  players: 500,
  playing: 500,
  seconds: 10,
  snapshots: 75000,
  messages_up: 150000,
  bytes_down: 37500000,
  mismatches: 0,
  crowd_cores: 0.2,
};

function rowsCountOnlyTheMeasuredTimeAndTheirOwnProcesses() {
  const figures = (row) => [
    Math.round(row.cpu_us_per_player_s),
    row.resident_mb,
    row.added_kb_per_player,
    row.kbps,
    row.shortfall,
  ];
  assert.deepEqual(figures(rowOf("gateway", findings, 1)), [400, 15, 10, 60, null]);
  assert.deepEqual(figures(rowOf("cluster", findings)), [600, 40, 20, 60, null]);
}

function eachWayOfFallingShortIsNamed() {
  const shortfall = (change) => rowOf("bun", { ...findings, ...change }).shortfall;
  assert.match(shortfall({ snapshots: 70000 }), /14.0 snapshots/);
  assert.match(shortfall({ messages_up: 75000 }), /15.0 inputs/);
  assert.match(shortfall({ playing: 499, trouble: "reset" }), /499 of 500.*reset/);
  assert.match(shortfall({ after: [null] }), /died/);
  assert.match(shortfall({ mismatches: 1 }), /checksums/);
  assert.match(shortfall({ crowd_cores: 0.95 }), /saturated/);
}

function aRatioIsOfTheLargestSizeThatBothHeld() {
  const row = (server, players, cores, shortfall = null) => ({ server, players, cores, shortfall });
  const ratios = ratiosOf([
    ...[row("gateway", 1000, 0.25), row("floor", 1000, 0.2), row("bun", 1000, 1, "behind")],
    ...[row("cluster", 50, 0.05), row("colyseus", 50, 0.1)],
    ...[row("cluster", 1000, 0.4), row("colyseus", 1000, 1, "behind")],
    ...[row("cluster", 200, 0.1), row("colyseus", 200, 0.8)],
  ]);
  assert.deepEqual(
    ratios.map(({ players, cpu }) => [players, cpu]),
    [
      [1000, 1.25],
      [null, null],
      [200, 0.125],
    ],
  );
  const next = (snapshots_per_s) => fewerPlayers({ players: 1000, snapshots_per_s });
  assert.deepEqual([0, 3.75, 15].map(next), [200, 400, 600]);
}

async function theFloorAnswersEveryPlayerAndAcknowledgesItsInputs() {
  const floor = spawn(`${folder}/floor`, ["300"], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const urls = Array(5).fill(`${await once(floor.stdout, "data")}`.trim());
    // A loaded machine gets longer.
    for (let ms = 300; ms < 20000; ms *= 2) {
      const times = { ramp_ms: 1, settle_ms: ms, measure_ms: 2 * ms };
      const options = { protocol: "plain", urls, pids: [floor.pid], input_bytes: 14, ...times };
      const found = JSON.parse(execFileSync(`${folder}/crowd`, { input: JSON.stringify(options) }));
      assert.equal(found.trouble, undefined);
      assert.equal(found.bytes_down % 300, 0);
      assert.equal(found.bytes_up, 14 * found.messages_up);
      const twoInputsEach = Math.round(found.messages_up / (found.bytes_down / 300)) === 2;
      // Were no input acknowledged, the slowest would have waited for the whole run.
      if (found.playing === 5 && twoInputsEach && found.latency_ms.p99 < 2 * ms) {
        assert(found.after[0].cpu_s > found.before[0].cpu_s && found.after[0].resident_bytes > 0);
        return;
      }
    }
    assert.fail("the floor never served its players");
  } finally {
    floor.kill();
  }
}

rowsCountOnlyTheMeasuredTimeAndTheirOwnProcesses();
eachWayOfFallingShortIsNamed();
aRatioIsOfTheLargestSizeThatBothHeld();
await theFloorAnswersEveryPlayerAndAcknowledgesItsInputs();
