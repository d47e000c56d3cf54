// The practice page in real Chromium, from a static host with no server behind it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startStaticHost } from "./support/servers.mjs";
import { Visitor, launch } from "./support/visitor.mjs";

const [browser, site] = await Promise.all([launch(), startStaticHost()]);
const pupil = await Visitor.arrive(browser, `${site}?local`);
const { page } = pupil;
after(async () => {
  await pupil.depart();
  await browser.close();
});

const TIME = /\d:\d\d\.\d/;
const textOf = (id) => page.locator(`#${id}`).textContent();
const slider = page.getByRole("slider", { name: "Standoff" });

/** The page gives the unwatched run a few milliseconds of each frame, and here frames are few. */
async function dogsTime() {
  await page.evaluate(() => {
    const { reference } = window.hirsel.exercise;
    while (!reference.done && reference.seconds < 540) reference.advance(250);
  });
  await pupil.reads("dog-time", /\d|Stuck/);
  return textOf("dog-time");
}

/** Whatever `act` does must start another run. */
async function restart(act) {
  const old = await page.evaluateHandle(() => window.hirsel.exercise.run);
  await act();
  await page.waitForFunction((old) => (window.hirsel.exercise.run ?? old) !== old, old);
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** Runs in the page. */
function readField() {
  const { camera, exercise, canvas } = window.hirsel;
  const { avatar: dog } = exercise.run.scene;
  const { left, top } = canvas.getBoundingClientRect();
  const { x, y } = camera.toScreen(dog.x, dog.y);
  return {
    dog: { x: left + x, y: top + y },
    sheep: [...exercise.run.client.knownSheep().values()],
  };
}

function chalked() {
  const canvas = document.querySelector("#overlay");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.some((value) => value > 0);
}

test("the game links to the practice page", async () => {
  await pupil.playing();
  await pupil.press("How to play");
  await page.getByRole("link", { name: "Practise on a trial field" }).click();
  await pupil.reads("home", "0 of 30 home");
});

test("on every field the dog shows its rule and its target, and has a time", async () => {
  const fields = await page.locator("#fields a:not([href='#tossing'])").all();
  assert.equal(fields.length, 8);
  for (const link of fields.reverse()) {
    await restart(() => link.click());
    await pupil.reads("rule", /\w/);
    await page.waitForFunction(chalked);
    assert.match(await dogsTime(), TIME, await link.textContent());
  }
  assert.ok((await pupil.coloursInThePicture()) > 100);
});

test("a watched run ends in the very time that was given for it", async () => {
  await restart(() => page.goto(`${site}practice.html#get-out/7`));
  await page.getByLabel("Pace").selectOption("8");
  await page.evaluate(() => window.hirsel.exercise.run.advance(50_000));
  await pupil.reads("verdict", `All home in ${await dogsTime()}.`);
  await pupil.reads("home", "20 of 20 home");
});

test("a dog that stands at the rim of the flight zone pens nothing", async () => {
  await restart(() => slider.fill("1"));
  assert.equal(await dogsTime(), "Stuck");
  await restart(() => page.locator("#method").selectOption("own"));
  await pupil.reads("standoff-shown", "auto");
  assert.match(await dogsTime(), TIME);
});

test("you drive the same flock until you ask for a new one", async () => {
  const flockAfter = async (button) => {
    await restart(() => pupil.press(button));
    return (await page.evaluate(readField)).sheep;
  };
  const first = await flockAfter("You drive");
  await pupil.reads("verdict", "Point at the field");
  assert.deepEqual(await flockAfter("You drive"), first);
  assert.notDeepEqual(await flockAfter("New flock"), first);
});

test("a tap that falls between two frames still sends the dog", async () => {
  await page.evaluate(() => {
    for (const type of ["pointerdown", "pointerleave"]) {
      window.hirsel.canvas.dispatchEvent(new PointerEvent(type, { clientX: 200, clientY: 200 }));
    }
  });
  await page.waitForFunction(() => window.hirsel.exercise.run.seconds > 0);
});

test("the dog runs to the pointer, and your time stands beside the dog's", async () => {
  await restart(() => page.goto(`${site}practice.html#get-out/7`));
  await restart(() => pupil.press("You drive"));
  const { dog } = await page.evaluate(readField);
  await page.mouse.move(dog.x + 5, dog.y - 30);
  await page.waitForFunction(`(${readField})().dog.y < ${dog.y - 25}`);

  // A good run would take a minute by mouse, so a pilot drives. It takes a fresh run, which is the
  // same every time: from wherever the mouse left off, it may get stuck.
  await restart(() => pupil.press("You drive"));
  const [before, done] = await page.evaluate(() => {
    const { run } = window.hirsel.exercise;
    const { seconds } = run;
    run.client.fly({ method: "standoff", standoff: 0.55 });
    while (!run.done && run.seconds < 500) run.advance(1000);
    return [seconds, run.done];
  });
  assert.deepEqual([before, done], [0, true]);
  const time = await dogsTime();
  await pupil.reads("your-time", time);
  await pupil.reads("verdict", `All home in ${time}. A dead heat with the dog.`);
});

test("a flock and your best on it outlast the field's own link, another field and a reload", async () => {
  const best = await textOf("your-time");
  const link = (name) => page.getByRole("link", { name });
  await link("Get out").click();
  assert.equal(await page.evaluate(() => window.hirsel.exercise.run.done), true);
  await restart(() => link("Fjord").click());
  assert.equal(await textOf("your-time"), "–");
  await restart(() => link("Get out").click());
  assert.deepEqual([new URL(page.url()).hash, await textOf("your-time")], ["#get-out/7", best]);
  await page.reload();
  await pupil.reads("your-time", best);
});

test("a slow field shows nothing of the last, and one that fails is tried again", async () => {
  for (const [name, file, home] of [
    ["Merino", "merino.valley", "0 of 14 home"],
    ["Tossing", "tossing.valley", "0 home"],
  ]) {
    const asked = new Promise((hold) => page.route(`**/${file}*`, hold, { times: 1 }));
    await page.getByRole("link", { name }).click();
    await pupil.reads("verdict", "Fetching the field.");
    assert.deepEqual(await Promise.all(["home", "clock", "doing"].map(textOf)), ["", "", ""]);
    const failing = (route) => route.abort();
    await page.route(`**/${file}*`, failing);
    await failing(await asked);
    await pupil.reads("verdict", `(${file}) could not be downloaded. Trying again.`);
    await page.unroute(`**/${file}*`);
    await pupil.reads("home", home);
    assert.equal(await textOf("verdict"), "");
  }
});

test("without WebGL2 every field says so", async () => {
  await page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.reload();
  await pupil.reads("verdict", "needs WebGL2");
  await page.getByRole("button", { name: "Average" }).click();
  assert.match(await textOf("verdict"), /needs WebGL2/);
  await page.getByRole("link", { name: "Fjord" }).click();
  await pupil.reads("field-name", "Fjord");
  assert.match(await textOf("verdict"), /needs WebGL2/);
});

test("Play on a static host leads on to the games that need no server", async () => {
  const guest = await Visitor.arrive(browser, site);
  await guest.enter();
  const ways = guest.page.locator("#notice a:visible");
  for (const arrive of [() => {}, () => guest.page.reload()]) {
    await arrive();
    await guest.reads("notice", "cannot be reached");
    await ways.first().waitFor();
    assert.deepEqual(await ways.allTextContents(), ["play alone", "toss sheep", "practise"]);
  }
  await ways.first().click();
  await guest.playing();
  await guest.depart();
});
