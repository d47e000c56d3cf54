// Tossing in real Chromium: on the practice field, and online through a proxy that delays and bunches.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { startCluster, startSlowProxy } from "./support/servers.mjs";
import { Tosser } from "./support/tosser.mjs";
import { DESK, PHONE, Visitor, distance, launch } from "./support/visitor.mjs";

const RANGE = fileURLToPath(new URL("support/range.ini", import.meta.url));
/** The pasture's minimum is 14 m/s. */
const SLOW = [20, 140, 260].map((degrees) => ({ speed: 13, degrees }));
const BRISK = [
  ...[70, 190, 310].map((degrees) => ({ speed: 14.3, degrees })),
  { speed: 35, degrees: 165 },
  { speed: 60, degrees: 5, pauseMs: 700 },
];

const [browser, cluster] = await Promise.all([
  launch(),
  startCluster("--valley", RANGE, "--house-dogs", 0),
]);
const url = await startSlowProxy(cluster.port);
after(() => Promise.all([browser.close(), cluster.stop()]));

/** Runs in the page. Notes what the valley's own snapshots say became of each sheep that was lifted. */
function watchTheValley() {
  const [HELD, DAZED, SPAN_TICKS] = [1, 2, 22];
  const open = new Map();
  window.fates = [];
  const look = () => {
    for (const [id, { x, y, look }] of window.hirsel.showing?.client.knownSheep() ?? []) {
      const lift = look >> 9;
      if (lift <= HELD) open.delete(id);
      if (lift <= HELD) continue;
      if (!open.has(id)) open.set(id, { x, y, lift, at: fates.push({ flew: lift > DAZED }) - 1 });
      const first = open.get(id);
      const seconds = (first.lift - lift) / 30;
      // A page that stalls is sent nothing for a while, and may next see the sheep where it landed.
      if (first.lift - lift < (lift === DAZED ? 1 : SPAN_TICKS)) continue;
      fates[first.at].launch ??= { x: (x - first.x) / seconds, y: (y - first.y) / seconds };
    }
  };
  window.WebSocket = class extends WebSocket {
    constructor(...address) {
      super(...address);
      this.addEventListener("message", look);
    }
  };
}

/** Runs in the page. Keeps every frame from just before the release. */
function film() {
  window.recorded = [];
  let released = false;
  addEventListener("pointerup", () => {
    released = true;
  });
  const keep = () => {
    const { scene, camera } = window.hirsel;
    const [x, y, held] = [0, 1, 14].map((field) => scene.lifted[field]);
    const dust = scene.effects.filter(({ kind }) => kind === "landing");
    if (!released) recorded.length = 0;
    const view = { x: camera.x, y: camera.y };
    const frame = { time: scene.time, sheep: { x, y }, held, hand: scene.avatar, view, dust };
    recorded.push(structuredClone(frame));
    requestAnimationFrame(keep);
  };
  requestAnimationFrame(keep);
}

const practised = [];

test("the practice field tosses from the minimum, or from nothing, and draws a graph", async () => {
  const pupil = await Visitor.arrive(browser, `${cluster.url}practice.html#tossing`);
  const { page } = pupil;
  const tosser = await Tosser.at(pupil);
  const attempt = async (swing, outcome) => {
    await tosser.lift();
    await page.locator("#doing").evaluate((words) => words.replaceChildren());
    await tosser.swing(swing);
    await pupil.reads("doing", outcome);
    return page.evaluate(() => window.hirsel.exercise.run.client.launch);
  };
  await attempt(SLOW[0], /^Set down, from a swing of 13\.\d m/);
  for (const swing of BRISK) practised.push(await attempt(swing, /^Tossed/));
  const speeds = practised.map((launch) => Math.hypot(launch.x, launch.y));
  assert.ok(speeds[0] < speeds[3] && speeds[3] < speeds[4], `${speeds}`);
  await page.waitForFunction(
    (speed) => window.hirsel.exercise.graph.shown.some(({ sheep }) => Math.abs(sheep - speed) < 3),
    speeds[4],
  );

  assert.match(await page.textContent("#doing"), /from a swing of 6[01]\.\d m/);

  assert.equal(await page.locator("#toss-rules button").count(), 5);
  await pupil.press("No minimum");
  await pupil.reads("toss-about", "every movement is a toss");
  await attempt(SLOW[0], /^Tossed/);

  for (const [rule, swing] of [
    ["No minimum", "42.0"],
    ["Average", "14.0"],
    ["Catapult", "10.0"],
  ]) {
    await pupil.press(rule);
    await tosser.pointAtASheep();
    const startMs = Date.now();
    await tosser.key("keyDown", " ", startMs);
    await tosser.key("keyDown", "ArrowUp", startMs);
    // The focus may move in mid-carry.
    await page.locator("#toss-rules button[aria-pressed=true]").focus();
    await tosser.key("keyUp", " ", startMs + 100);
    await pupil.reads("doing", `m/s, from a swing of ${swing} m/s.`);
    await tosser.key("keyUp", "ArrowUp", startMs + 100);
    const { x, y } = await page.evaluate(() => window.hirsel.exercise.run.client.launch);
    assert.ok(x === 0 && y < 0);
  }
  await pupil.depart();
});

test("alone, on a phone, a flick tosses a sheep", async () => {
  const player = await Visitor.arrive(browser, `${cluster.url}?local=pasture`, PHONE);
  const { page } = player;
  await player.until(({ dogs }) => dogs.length > 1);
  await page.evaluate(() => {
    const { client } = window.hirsel.showing;
    client.listen(({ type, seat }) => {
      if (type === "toss" && seat === client.seat) window.launch = client.launch;
    });
  });
  const tosser = await Tosser.at(player);
  // A house hand may get to the same sheep first.
  await player.until(
    () => page.evaluate(() => window.launch),
    () => tosser.lift().then(() => tosser.swing({ speed: 30, degrees: 90 })),
  );
  const { x, y } = await page.evaluate(() => window.launch);
  assert.ok(Math.abs(x) < 0.2 && y > 12, `${x}, ${y}`);
  assert.equal(await page.locator("#bark").isVisible(), false);
  await player.depart();
});

test("online", async (t) => {
  const player = await Visitor.arrive(browser, url, DESK, watchTheValley);
  const { page } = player;
  t.after(() => player.depart());
  await page.locator("#name").waitFor();
  await page.locator("#name").press("Enter");
  await player.playing();
  const tosser = await Tosser.at(player);

  await t.test("a sheep let go at full speed has left by the next frame", async () => {
    await player.reads("guide-title", "Lift a sheep");
    await tosser.lift();
    await page.evaluate(film);
    // The page shows it held at once, but can let go only of a sheep that the hand has reached.
    await page.waitForFunction(() => {
      const known = [...window.hirsel.showing.client.knownSheep().values()];
      return recorded[0]?.held && known.some(({ look }) => look >> 9 === 1);
    });
    // To the very edge, where the view would follow.
    const moves = 4;
    const speed = (DESK.viewport.width - 5 - tosser.grip.x) / tosser.grip.pxPerM / (moves * 0.016);
    await tosser.swing({ speed, degrees: 0 }, moves);
    await page.waitForFunction(() => recorded.at(-1).view.x > recorded[0].view.x + 1);
    await page.mouse.move(DESK.viewport.width / 2, DESK.viewport.height / 2);
    const [before, ...frames] = await page.evaluate(() => recorded);

    const [first] = frames;
    const gone = first.sheep.x - before.sheep.x;
    assert.ok(!first.held && gone > 20 * Math.min(first.time - before.time, 1), `${gone} m`);
    const second = frames.filter(({ time }) => time < before.time + 1);
    second.forEach(({ hand, view, dust }, at) => {
      assert.ok(hand.x >= (second[at - 1] ?? before).hand.x - 0.02, "the hand went backwards");
      assert.deepEqual([view, dust], [before.view, []]);
    });

    await page.waitForFunction(() => recorded.some(({ dust }) => dust.length > 0));
    const { dust } = await page.evaluate(() => recorded.find(({ dust }) => dust.length > 0));
    assert.ok(dust.length === 1 && distance(dust[0], before.hand) > 25);
  });

  await t.test("the valley judges and flies each swing as the practice field does", async (t) => {
    const earlier = await page.evaluate(() => fates.length);
    for (const [at, swing] of [...BRISK, ...SLOW].entries()) {
      await tosser.lift();
      await tosser.swing(swing);
      await page.waitForFunction((count) => fates.length > count, earlier + at);
    }
    await page.waitForFunction(() => fates.every(({ flew, launch }) => !flew || launch));
    const seen = (await page.evaluate(() => fates)).slice(earlier);
    assert.deepEqual(
      seen.map(({ flew }) => flew),
      [...BRISK.map(() => true), ...SLOW.map(() => false)],
    );
    BRISK.forEach(({ speed }, at) => {
      const [a, b] = [seen[at].launch, practised[at]];
      const faster = Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y);
      const degrees = (Math.atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y) * 180) / Math.PI;
      t.diagnostic(`${speed} m/s: off by ${faster.toFixed(3)} m/s, ${degrees.toFixed(2)} degrees`);
      assert.ok(Math.abs(faster) < 0.2 && Math.abs(degrees) < 1);
    });
  });

  await t.test("in a small window, the cards keep clear of the middle", async () => {
    await page.setViewportSize({ width: 800, height: 500 });
    const bottoms = await page.evaluate(() => {
      document.querySelector("#announcement-text").textContent = "Supper is ready. ".repeat(5);
      return Array.from(document.querySelectorAll("#announcement, #guide"), (card) => {
        card.hidden = false;
        return card.getBoundingClientRect().bottom;
      });
    });
    assert.ok(bottoms[0] > 0 && Math.max(...bottoms) < 200, `${bottoms}`);
  });
});
