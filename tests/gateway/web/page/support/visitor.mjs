// Somebody at a browser. They act only through the mouse, fingers and keys, and they see what the
// page has drawn.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { LOOPBACK } from "./servers.mjs";

// Only require() looks in NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core");

/** It leads to loopback, but the browser trusts it no more than an address on a local network. */
export const PLAIN_HOST = "valley.test";
const PATIENCE_MS = 60_000;
const DOUBLE_TAP_MS = 550;
const GLANCE_MS = 80;
/** What these say may be gone before a busy machine has looked. */
const PASSING_IDS = ["toast", "outcome", "delivery", "day-name", "guide-count"];
/** Without a graphics card every pixel is drawn by the processor, so there are few of them. */
export const DESK = { viewport: { width: 960, height: 600 }, deviceScaleFactor: 0.2 };
export const PHONE = {
  viewport: { width: 390, height: 760 },
  deviceScaleFactor: 0.25,
  reducedMotion: "reduce",
  hasTouch: true,
  isMobile: true,
};

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [
      "--enable-unsafe-swiftshader",
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${PLAIN_HOST} ${LOOPBACK}`,
    ],
  });
}

/** Runs in the page. Left alone, drawing takes all the processor that there is. */
function drawSeldom() {
  const nextFrame = requestAnimationFrame;
  const waiting = [];
  const run = (nowMs) => waiting.splice(0).map((draw) => draw(nowMs));
  window.requestAnimationFrame = (draw) => {
    if (waiting.push(draw) === 1) setTimeout(() => nextFrame(run), 100);
  };
}

/** Runs in the page. Painting costs more than all the rest, so it waits until somebody looks. */
function paintOnlyWhenSeen() {
  const { drawArraysInstanced } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.drawArraysInstanced = function (...given) {
    if (window.isSeen) drawArraysInstanced.apply(this, given);
  };
}

/** Runs in the page, and keeps each text that is shown in those elements. */
function keepPassingTexts(ids) {
  window.passingTexts = Object.fromEntries(ids.map((id) => [id, []]));
  new MutationObserver(() => {
    for (const [id, texts] of Object.entries(window.passingTexts)) {
      const element = document.getElementById(id);
      const text = element?.textContent;
      if (text && text !== texts.at(-1) && element.checkVisibility()) texts.push(text);
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["hidden"] });
}

/** Runs in the page. It forgets the texts before the one that it finds. */
function findPassingText([id, wanted]) {
  const texts = window.passingTexts[id];
  const at = texts.findIndex((text) => (wanted.test ? wanted.test(text) : text.includes(wanted)));
  return at >= 0 && Boolean(texts.splice(0, at));
}

/** Runs in the page. Playwright is far quicker with text than with objects. */
function readScreen() {
  const { scene, camera, showing } = window.hirsel ?? {};
  if (!scene || !showing.hud) return null;
  const { avatar: dog, avatars: dogs, flocks, layout, load, chalk, round } = scene;
  const { state, seat, score, autopilot, day } = showing.client;
  if (seat && !dog) return null; // between a welcome and its first snapshot
  const drawn = { dog, dogs, flocks, layout, load, chalk, round, camera };
  return JSON.stringify({ ...drawn, state, seat, score, autopilot, day });
}

export class Visitor {
  /** Whatever the page threw, and whatever its content policy refused. */
  faults = [];

  /** `prepare` runs in the page before its own script does. */
  static async arrive(browser, url, device = DESK, prepare = undefined) {
    const visitor = new Visitor();
    const page = await browser.newPage(device);
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => visitor.faults.push(error.stack));
    page.on("console", (message) => {
      if (/Content.Security.Policy/.test(message.text())) visitor.faults.push(message.text());
    });
    await page.addInitScript(drawSeldom);
    await page.addInitScript(keepPassingTexts, PASSING_IDS);
    if (!process.env.SHOTS) await page.addInitScript(paintOnlyWhenSeen);
    if (prepare) await page.addInitScript(prepare);
    await page.goto(url);
    const fingers = device.hasTouch ? await page.context().newCDPSession(page) : null;
    return Object.assign(visitor, { page, fingers });
  }

  async depart() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  press(name) {
    const button = this.page.getByRole("button", { name }).first();
    return this.fingers ? this.tap(button) : button.click();
  }

  /** Slowly enough that a page does not take it and the one before for a double tap. */
  async tap(button) {
    await sleep(Math.max((this.tappedAtMs ?? 0) + DOUBLE_TAP_MS - Date.now(), 0));
    await button.tap();
    this.tappedAtMs = Date.now();
  }

  async enter(name = "") {
    await this.page.getByLabel("Your dog’s name").fill(name);
    await this.press("Play");
  }

  async join(name) {
    await this.enter(name);
    return this.playing();
  }

  playing() {
    return this.until(({ state, dog }) => state === "playing" && dog);
  }

  /** A dog is also drawn still while the valley stalls, so the valley's clock has to move on. */
  async standing() {
    const { day } = await this.until(({ dog }) => dog.speed === 0);
    return this.until(
      (seen) => seen.dog.speed === 0 && seen.day.secondsLeft < day.secondsLeft - 0.3,
    );
  }

  /** A passing text counts if it has been shown since the last that was read there. */
  async reads(id, text) {
    if (!PASSING_IDS.includes(id)) {
      return this.page.locator(`#${id}`).filter({ hasText: text }).waitFor();
    }
    await this.page
      .waitForFunction(findPassingText, [id, text], { polling: GLANCE_MS })
      .catch(async (error) => {
        const shown = await this.page.evaluate((id) => window.passingTexts[id], id);
        assert.fail(`#${id} never read ${text}, but ${JSON.stringify(shown)}\n${error}`);
      });
  }

  /** Null until something is drawn, and while one page gives way to the next. */
  async glance() {
    try {
      return JSON.parse(await this.page.evaluate(readScreen));
    } catch (error) {
      if (/context was destroyed/.test(error.message)) return null;
      throw error;
    }
  }

  /** Looks until `holds`, doing `meanwhile` after each glance, and gives what was last seen. */
  async until(holds, meanwhile = () => {}, patienceMs = PATIENCE_MS) {
    let seen = null;
    for (const endMs = Date.now() + patienceMs; Date.now() < endMs; await sleep(GLANCE_MS)) {
      seen = await this.glance();
      if (seen && (await holds(seen))) return seen;
      if (seen) await meanwhile(seen);
    }
    const last = JSON.stringify({ ...seen, layout: undefined });
    assert.fail(`never came true: ${holds}\n${this.faults.join("\n")}\nlast seen: ${last}`);
  }

  /** A blank canvas has one. The pixels last only until the end of the frame that drew them. */
  coloursInThePicture() {
    return this.page.evaluate(async () => {
      window.isSeen = true;
      await new Promise(requestAnimationFrame);
      window.isSeen = false;
      const { width, height } = document.querySelector("#valley");
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      pen.drawImage(document.querySelector("#valley"), 0, 0);
      return new Set(new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer)).size;
    });
  }

  /** The fingers that are down from now on, as points on the screen. */
  async touch(...points) {
    const type = points.length > (this.down ?? 0) ? "touchStart" : "touchMove";
    const touchPoints = points.map(({ x, y }, id) => ({ x, y, id }));
    if (!points.length && !this.down) return;
    this.down = points.length;
    const event = { type: points.length ? type : "touchEnd", touchPoints };
    await this.fingers.send("Input.dispatchTouchEvent", event);
  }

  /** Points at a place in the valley, or toward it from the middle of the screen. */
  async pointAt(place, { camera }) {
    const { widthPx, heightPx, pxPerM } = camera;
    const scale = Math.min(pxPerM, (0.4 * Math.min(widthPx, heightPx)) / distance(place, camera));
    const x = widthPx / 2 + (place.x - camera.x) * scale;
    const y = heightPx / 2 + (place.y - camera.y) * scale;
    await (this.fingers ? this.touch({ x, y }) : this.page.mouse.move(x, y));
  }

  /**
   * Gets behind a flock that is nobody else's, and walks it to the nearest gate. In choosing one, a
   * metre of driving counts as `drivingCost` metres of running.
   */
  herd(seen, drivingCost = 0) {
    const { dog, seat, layout } = seen;
    const cheapest = (items, cost) => [...items].sort((a, b) => cost(a) - cost(b))[0];
    const work = (flock) => distance(flock, dog) + drivingCost * distance(flock, layout.centre);
    const worth = seen.flocks.filter(({ count, opacity }) => count > 2 && opacity > 0.5);
    const free = worth.filter(({ owner }) => owner === seat || owner === 0);
    const flock = cheapest(free, work) ?? cheapest(worth, work);
    if (!flock) return;

    const gate = cheapest(layout.folds[0].rings[0].openings, (each) => distance(each, flock));
    const inside = {
      x: 0.9 * gate.x + 0.1 * layout.centre.x,
      y: 0.9 * gate.y + 0.1 * layout.centre.y,
    };
    const behind = Math.atan2(flock.y - inside.y, flock.x - inside.x);
    const bearing = Math.atan2(dog.y - flock.y, dog.x - flock.x);
    const off = Math.atan2(Math.sin(behind - bearing), Math.cos(behind - bearing));
    const flanking = Math.abs(off) > 0.8;
    const angle = flanking ? bearing + 0.7 * Math.sign(off) : behind;
    const reach = flanking ? 14 : 3.5;
    const station = { x: flock.x + reach * Math.cos(angle), y: flock.y + reach * Math.sin(angle) };
    // A walk, once it is near enough to frighten them.
    const strideM = flanking || distance(dog, flock) > 18 ? 5 : 1.8;
    const share = Math.min(1, strideM / distance(dog, station));
    const x = dog.x + (station.x - dog.x) * share;
    return this.pointAt({ x, y: dog.y + (station.y - dog.y) * share }, seen);
  }

  markAFlock() {
    const marked = ({ flocks, seat }) => flocks.some(({ owner }) => owner === seat);
    return this.until(marked, (seen) => this.herd(seen));
  }

  /** With a mouse. In the paddock the autopilot may circle a flock for minutes, so none waits for it. */
  async takeOverAndScore() {
    const { width, height } = this.page.viewportSize();
    await this.page.mouse.click(width / 2, height / 2);
    await this.until(({ autopilot }) => !autopilot);
    await this.score();
  }

  /** A dog that always took the nearest flock would keep leaving one that was almost home. */
  async score() {
    await this.until(
      ({ score }) => score > 0,
      (seen) => this.herd(seen, 4),
      2 * PATIENCE_MS,
    );
    await this.reads("score", /^[1-9]/);
  }
}
