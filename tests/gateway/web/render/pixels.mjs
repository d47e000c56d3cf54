import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { Camera } from "../../../../gateway/web/src/render/camera";
import { DYES } from "../../../../gateway/web/src/render/dyes";

let browser;
let page;

before(async () => {
  const executablePath = process.env.CHROMIUM;
  browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
  page = await browser.newPage({ deviceScaleFactor: 3 });
  await page.addScriptTag({ path: process.env.HARNESS });
});
after(() => browser?.close());

const paint = (scene) => page.evaluate((scene) => harness.paint(scene), scene);
const change = (...scenes) => page.evaluate((scenes) => harness.change(...scenes), scenes);

test("a dense screen gets two pixels to one, and no more", async () => {
  await paint({});
  assert.equal(await page.evaluate(() => harness.canvas.width), 2 * 96);
});

test("everything in a scene shows", async () => {
  const casts = [
    { sheep: {} },
    { dog: {} },
    { flock: { summary: 1 } },
    { flock: { radius: 1, taker: 1, ring: 0.5 } },
    ...["bark", "mark", "home"].map((kind) => ({ effect: { kind } })),
  ];
  for (const cast of casts) assert.ok((await change({}, cast)) > 10, JSON.stringify(cast));
  // A name fades in, so time must pass.
  const named = (name, time) => ({ dog: { name }, time, zoom: 10, still: true });
  assert.ok((await change(named("", 1), named("Fly", 2))) > 10);
});

test("a player's sheep differ in grey from another's of the same dye", async () => {
  for (const [index, { name }] of DYES.entries()) {
    const seat = index + 1;
    const marked = (mark) => ({ seat, sheep: { mark } });
    const wholeSheep = await change({}, marked(0));
    const difference = await change(marked(seat), marked(seat + DYES.length));
    assert.ok(difference > 0.3 * wholeSheep, `${name}: ${difference} of ${wholeSheep}`);
  }
});

test("an arriving sheep comes by degrees", async () => {
  const at = (opacity) => ({ sheep: { opacity } });
  const whole = await change({}, at(1));
  assert.equal(await change({}, at(0)), 0);
  for (let step = 0; step < 10; step++)
    assert.ok((await change(at(step / 10), at((step + 1) / 10))) < 0.45 * whole, `step ${step}`);
});

test("a flock neither vanishes nor jumps as the view widens", async () => {
  let last = null;
  for (let zoom = 3.4; zoom > 2; zoom *= 0.97) {
    const weight = await change({ zoom }, { zoom, flock: { summary: 1 } });
    assert.ok(weight > 30, `${weight} at ${zoom}`);
    if (last) assert.ok(Math.abs(weight / last - 1) < 0.25, `${last} to ${weight} at ${zoom}`);
    last = weight;
  }
});

test("a sheep that is home trots on toward the middle of the fold, and then is gone", async () => {
  const gate = { x: 19, still: true };
  await paint({ ...gate, sheep: { headingX: -1 }, effect: { kind: "home" } });
  const sightings = [];
  for (let time = 1.5; time < 7; time += 0.5)
    sightings.push(await paint({ ...gate, time, zoom: 8 }));
  const empty = sightings.at(-1);
  const columns = sightings[3].flatMap((grey, index) => (grey === empty[index] ? [] : index % 192));
  assert.ok(columns.length > 50, `${columns.length} pixels`);
  assert.ok(Math.min(...columns) < 192 / 2 - 16);
  assert.deepEqual(sightings.at(-2), empty);
});

test("with reduced motion, nothing at rest moves", async () => {
  for (const scene of [{ sheep: {} }, { dog: {} }, { x: 5, y: -60, zoom: 5 }]) {
    const overTime = (still) => change({ ...scene, still }, { ...scene, still, time: 3 });
    assert.ok((await overTime(false)) > 1);
    assert.equal(await overTime(true), 0);
  }
});

test("the same picture comes back after a lost context", async () => {
  const scene = { x: 20, zoom: 6, sheep: { mark: 1 }, dog: { x: 24 } };
  const picture = await paint(scene);
  assert.ok(await page.evaluate(() => harness.interrupt()));
  assert.deepEqual(await paint(scene), picture);
});

test("each new context takes the first vertex, where the browser offers that", async () => {
  const chosen = await page.evaluate(async () => {
    const gl = harness.canvas.getContext("webgl2");
    const modes = [];
    const offered = {
      FIRST_VERTEX_CONVENTION_WEBGL: 0x8e4d,
      provokingVertexWEBGL: (mode) => modes.push(mode),
    };
    const getExtension = gl.getExtension.bind(gl);
    gl.getExtension = (name) => (name === "WEBGL_provoking_vertex" ? offered : getExtension(name));
    await harness.interrupt();
    harness.paint({});
    return modes;
  });
  assert.deepEqual(chosen, [0x8e4d]);
});

test("a place is drawn where it was pointed at", () => {
  const camera = Object.assign(new Camera(), { x: 300, y: 200 });
  camera.resize(800, 600);
  camera.pxPerM = 4;
  const place = camera.toValley(100, 450);
  assert.equal(camera.widthM, 200);
  assert.deepEqual(camera.toScreen(place.x, place.y), { x: 100, y: 450 });
});
