// The viewer, in real Chromium: from `hirsel watch` and from a static host.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { LOOPBACK, PADDOCK, startCluster, startStaticHost } from "./support/servers.mjs";
import { DESK, PHONE, Visitor, distance, launch } from "./support/visitor.mjs";

const fixture = (game) =>
  fileURLToPath(new URL(`../../../fixtures/recording-1-${game}.hirsel`, import.meta.url));
const sheep = readFileSync(fixture("sheep"));
const damaged = Buffer.from(sheep).fill(0, 100, 104);
const served = { bytes: 0 };
const [browser, host] = await Promise.all([
  launch(),
  startStaticHost(
    {
      "sheep.hirsel": sheep,
      "piano.whole": readFileSync(fixture("piano")),
      "long.hirsel": readFileSync(process.env.RECORDING ?? fixture("sheep")),
      "cut.hirsel": sheep.subarray(0, -9),
      "damaged.hirsel": damaged,
    },
    served,
  ),
]);
after(() => browser.close());

async function startWatch(context, file) {
  const child = spawn(process.env.HIRSEL, ["watch", file, "--listen", `${LOOPBACK}:0`]);
  context.after(() => child.kill());
  for await (const line of createInterface(child.stdout)) return line.match(/http\S+/)[0];
  assert.fail("it printed no address");
}

async function visit(context, url, device = DESK) {
  const visitor = await Visitor.arrive(browser, url, device);
  context.after(() => visitor.depart());
  return visitor;
}

const known = ({ page }) => page.evaluate(() => [...window.hirsel.showing.client.knownSheep()]);
const addressed = ({ page }, part) => page.waitForURL((url) => url.search.includes(part));

/** Presses the seek bar at that share of its length. */
async function seek({ page, fingers }, share) {
  const { x, y, width, height } = await page.getByRole("slider").boundingBox();
  const at = [x + 1 + (width - 2) * share, y + height / 2];
  await (fingers ? page.touchscreen.tap(...at) : page.mouse.click(...at));
}

test("with a mouse: it plays, steps, seeks, ends on the result, and a link comes back", async (context) => {
  const ada = await visit(context, await startWatch(context, fixture("sheep")));
  const { page } = ada;
  await ada.reads("playback-time", /0:0[1-9] \/ 0:25/);
  await page.getByLabel("Speed").selectOption("16");
  await ada.reads("tables-title", "The day is done");
  await ada.reads("playback-time", "0:25 / 0:25");
  await ada.press("Close");

  await seek(ada, 0);
  await addressed(ada, "at=0&");
  await page.locator("#leaders:empty").waitFor({ state: "attached" });
  await page.keyboard.press("]");
  await page.keyboard.press("]");
  await addressed(ada, "at=20&");
  const row = page.locator("#leaders button").last();
  const seat = Number(await row.getAttribute("data-seat"));
  await row.click();
  await addressed(ada, `dog=${seat}&`);
  const onTheDog = ({ dogs, camera }) =>
    dogs.some((dog) => dog.seat === seat && dog.tenancy >= 0 && distance(dog, camera) < 0.5);
  await ada.until(onTheDog);
  const before = await known(ada);
  assert.ok(before.length > 0);

  await page.getByRole("button", { name: "Step back" }).dblclick();
  await addressed(ada, "at=19.87&");
  assert.notDeepEqual(await known(ada), before);
  await page.keyboard.press(".");
  await page.keyboard.press(".");
  await addressed(ada, "at=20&");
  await ada.press("Link");
  const grace = await visit(context, await page.getByLabel("The link").last().inputValue());
  await grace.until(onTheDog);
  const again = new Map(await known(grace));
  const common = before.filter(([id]) => again.has(id));
  assert.ok(common.length > before.length / 2);
  for (const [id, sheep] of common) assert.deepEqual(again.get(id), sheep);
});

test("by touch: a player finds their own moment, and the bar fits a phone", async (context) => {
  const ada = await visit(context, `${host}?recording=sheep.hirsel&paused`, PHONE);
  const { page } = ada;
  await seek(ada, 1);
  await ada.reads("tables-title", "The day is done");
  const winner = await page.locator("#day-table bdi").first().textContent();
  await ada.press("Moments");
  await page.getByLabel("Find a player").fill(winner.toUpperCase());
  await page.locator(".moments button", { hasText: `${winner} brings` }).tap();
  await ada.reads("caption", `Following ${winner}`);
  await ada.press("Pause");
  await addressed(ada, "paused");
  for (const control of await page.locator("#playback > *").all()) {
    const { x, y, width, height } = await control.boundingBox();
    assert.ok(x >= 0 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height);
  }

  await page.goto(`${host}?recording=sheep.hirsel&name=${encodeURIComponent(winner)}`);
  await ada.reads("toast", `${winner} brings`);
  await ada.reads("caption", `Following ${winner}`);
});

test("another game's recording goes to its page, even from a host that knows no ranges", async (context) => {
  const ada = await visit(context, `${host}?recording=piano.whole&paused`);
  await ada.press(/Level 1 is delivered/);
  assert.match(ada.page.url(), /piano\.html/);
  await ada.page.getByLabel("Speed").selectOption("4");
  await ada.reads("delivery", " took ");
});

test("a private valley's day is recorded from the admin page, and opens only with its code", async (context) => {
  const cluster = await startCluster(
    ...["--valley", PADDOCK, "--start-held", "--join-code", "bracken"],
    ...["--record-days", "--house-dogs", 2],
  );
  context.after(() => cluster.stop());
  const ada = await visit(context, `${cluster.url}?code=bracken`);
  await ada.join("Ada");
  // The page's first look finds nothing, as if the lead's disk were slow.
  await ada.page.route(/recordings\/1/, (route) => route.fulfill({ status: 404 }), { times: 1 });
  cluster.command("start", "--countdown", "0s", "--length", "2s", "--then-hold");
  await ada.until(() => cluster.command("keep").includes(" no "));
  const offer = ada.page.getByRole("link", { name: "Watch it again" });
  // The sheet may open by itself just as it is asked for, and the key then closes it.
  const open = async () => {
    if (await ada.page.locator("#tables").isHidden()) await ada.page.keyboard.press("t");
  };
  await ada.until(() => offer.isVisible(), open);
  const address = new URL(await offer.getAttribute("href"), cluster.url);

  await ada.page.goto(cluster.command("admin").trim());
  await ada.reads("recording-state", "Recorded, in");
  await ada.page.getByLabel("keep it").click();
  await ada.reads("outcome", "recording is kept");

  address.searchParams.set("code", "heather");
  await ada.page.goto(address.href);
  await ada.reads("notice-text", "That code did not open it.");
  await ada.page.getByLabel("Join code").fill("bracken");
  await ada.press("Watch");
  await ada.reads("caption", "Following Ada");
  assert.doesNotMatch(ada.page.url(), /code/);

  await ada.page.goto(`${cluster.url}results?day=1`);
  await ada.page.getByRole("link", { name: "Watch this day" }).click();
  await ada.reads("playback-time", "/ 0:02");

  await ada.page.goto(cluster.command("admin").trim());
  await ada.press("Record again");
  await ada.reads("outcome", "will be recorded");
});

test("a file that cannot be played is named for what it is", async (context) => {
  const ada = await visit(context, `${host}?recording=missing.hirsel`);
  await ada.reads("notice-text", "there is no such file");
  for (const [file, cause] of [
    ["style.css", "it is not a recording"],
    ["cut.hirsel", "it has been cut short"],
    ["damaged.hirsel", "it is damaged"],
  ]) {
    await ada.page.goto(`${host}?recording=${file}`);
    await ada.reads("notice-text", `This recording cannot be played: ${cause}.`);
  }
  const sheepOnly = await startStaticHost({
    "piano.html": undefined,
    "piano.hirsel": readFileSync(fixture("piano")),
  });
  await ada.page.goto(`${sheepOnly}?recording=piano.hirsel`);
  await ada.reads("notice-text", "this host lacks its game, piano.");
});

test("a recording that is replaced while it is watched is opened again at that moment", async (context) => {
  const files = { "day.hirsel": sheep };
  const site = await startStaticHost(files);
  const ada = await visit(context, `${site}?recording=day.hirsel&at=2&paused`);
  await ada.reads("playback-time", "0:02 /");
  files["day.hirsel"] = readFileSync(fixture("piano"));
  await ada.page.keyboard.press("]");
  await ada.page.waitForURL(/piano\.html.*at=2&/);
  await ada.reads("playback-time", "0:02 /");
});

test("the first picture, and each seek, is a download of at most 2 MB", async (context) => {
  served.bytes = 0;
  const ada = await visit(context, `${host}?recording=long.hirsel&paused`);
  const settle = async (what, at) => {
    // The address is written once a second, and only while no bytes are awaited.
    await ada.page.waitForURL(
      (url) => url.searchParams.has("at") && at(url.searchParams.get("at")),
    );
    const isCentred = (dog, camera) => dog.tenancy >= 0 && distance(dog, camera) < 1;
    await ada.until(({ dogs, camera }) => dogs.some((dog) => isCentred(dog, camera)));
    context.diagnostic(`${what}: ${served.bytes} bytes`);
    assert.ok(served.bytes <= 2_000_000);
    served.bytes = 0;
  };
  await settle("the first picture", () => true);
  for (const share of process.env.RECORDING ? [0.9, 0.3, 0.6, 1] : [0.6]) {
    const was = new URL(ada.page.url()).searchParams.get("at");
    await seek(ada, share);
    await settle(`a seek to ${share}`, (at) => at !== was);
  }
});
