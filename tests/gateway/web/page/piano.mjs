// Piano Movers, in real Chromium: against a real cluster, and alone from a static host.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { faultsOfGame } from "./support/layout_checks.mjs";
import { startCluster, startStaticHost } from "./support/servers.mjs";
import { DESK, PHONE, Visitor, distance, launch } from "./support/visitor.mjs";

const ERRAND = fileURLToPath(new URL("support/errand.ini", import.meta.url));
const [browser, cluster] = await Promise.all([
  launch(),
  startCluster("--valley", ERRAND, "--house-dogs", 0),
]);
after(() => Promise.all([browser.close(), cluster.stop()]));

async function visit(context, url, device) {
  const visitor = await Visitor.arrive(browser, url, device);
  context.after(() => visitor.depart());
  return visitor;
}

const fetched = ({ page }) =>
  page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .map(({ name }) => name)
      .join(),
  );
const onScreen = ({ camera }, { x, y }) => ({
  x: camera.widthPx / 2 + (x - camera.x) * camera.pxPerM,
  y: camera.heightPx / 2 + (y - camera.y) * camera.pxPerM,
});

test("a newcomer with a mouse ties on, keeps the rope through a refresh, and delivers", async (context) => {
  const ada = await visit(context, cluster.url, DESK);
  const { page } = ada;
  await page.getByLabel("Your name").fill("Ada");
  await ada.press("Play");
  await ada.reads("guide", "Tie on");
  await ada.until(
    ({ dog, load }) => distance(dog, load) < 0.5,
    (seen) => ada.pointAt(seen.load, seen),
  );
  await page.mouse.down();
  await page.mouse.up();
  await ada.reads("job-crew", "1 on the ropes");
  await page.reload();
  await ada.until(({ dog }) => dog?.knot);
  assert.doesNotMatch(await fetched(ada), /main\.js|play\.wasm/);

  // Far beyond where a rope would slip.
  const pull = (seen) => page.mouse.move(DESK.viewport.width - 5, onScreen(seen, seen.load).y);
  await ada.until(({ round }) => round.phase === "delivered", pull);
  await ada.reads("delivery", "The settle took 0:");
  await ada.reads("score", /^[1-9]/);
  assert.equal(cluster.status().deliveries, 1);
  assert.equal(await page.evaluate(() => hirsel.showing.client.play.play_corrections()), 0);
});

test("the foreman chalks by thumb and by keys, and a watcher sees it", async (context) => {
  // Painting is slow, so it is over before the foreman's half minute starts.
  const watcher = await visit(context, `${cluster.url}?watch`, DESK);
  await watcher.until(({ layout }) => layout.number === 1);
  assert.ok((await watcher.coloursInThePicture()) > 500);

  const bo = await visit(context, cluster.url, PHONE);
  await bo.press("Play");
  await bo.until(({ dog, layout }) => dog && layout.number === 1);
  await bo.press("Chalk");
  /** The camera follows the load, so a drag is sent all at once, and again if it has missed. */
  const dragUntil = (holds, from, to) =>
    bo.until(holds, (seen) => {
      const [start, end] = [from, to].map((place) => onScreen(seen, place(seen)));
      return Promise.all([bo.touch(start), bo.touch(end), bo.touch()]);
    });
  const { chalk: first } = await bo.until(({ chalk }) => chalk?.by === "foreman");
  await dragUntil(
    ({ chalk }) => chalk.x > first.x + 0.5,
    ({ chalk }) => chalk,
    ({ chalk }) => ({ x: chalk.x + 1, y: chalk.y }),
  );
  const beside =
    (turn) =>
    ({ chalk: { x, y, angle }, layout }) => ({
      x: x + (layout.loadRadius + 0.5) * Math.cos(angle + turn),
      y: y + (layout.loadRadius + 0.5) * Math.sin(angle + turn),
    });
  const hasTurned = ({ chalk }) => chalk.angle !== first.angle;
  const { chalk: turned } = await dragUntil(hasTurned, beside(0), beside(0.6));
  assert.ok(Math.abs(turned.angle - first.angle - 0.6) < 0.2, `${turned.angle - first.angle}`);

  await bo.page.keyboard.press("q");
  await bo.page.keyboard.down("ArrowDown");
  await bo.until(({ chalk }) => chalk.y > turned.y + 0.2 && chalk.angle < turned.angle);
  await bo.page.keyboard.up("ArrowDown");

  const { chalk: drawn } = await bo.until(({ chalk }) => chalk);
  await watcher.until(({ chalk }) => chalk && distance(chalk, drawn) < 0.05);
  await watcher.reads("job-crew", /Mover \d+. has the chalk/);
  await bo.press("Done");
  await watcher.until(({ round }) => round.foreman === 0);
});

test("the admin page speaks of movers, and its map shows the load", async (context) => {
  const host = await visit(context, cluster.command("admin").match(/http\S+/)[0], DESK);
  await host.reads("figures", "deliveries");
  await host.reads("avatars", "movers");
  await host.page.waitForFunction(() => {
    const map = document.querySelector("#map");
    if (map.width * map.height === 0) return false; // until it has been laid out
    const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
    return new Uint32Array(data.buffer).includes(0xff1c32a8);
  });
  await host.page.locator("body:not(.unheard)").waitFor();
});

test("the sheep's page says that this valley plays another game, and leads to it", async (context) => {
  const visitor = await visit(context, `${cluster.url}sheep.html?watch`, DESK);
  await visitor.reads("notice", "another game");
  assert.doesNotMatch(await fetched(visitor), /piano/);
  await visitor.press("Go to it");
  await visitor.until(({ load }) => load);
});

test("?local=piano needs only a static host, and nothing covers anything else", async (context) => {
  const device = { ...PHONE, isMobile: false, deviceScaleFactor: 0.1 };
  const visitor = await visit(context, `${await startStaticHost()}?local=piano`, device);
  await visitor.page.waitForURL(/piano\.html/);
  await visitor.reads("job-crew", /^[1-9] on the ropes/);
  await visitor.press("Chalk");
  await visitor.reads("job-crew", "you have the chalk");
  assert.deepEqual(await faultsOfGame(visitor), {});
});

test("a hold rubs out the foreman's own outline too", async (context) => {
  cluster.command("end");
  const cy = await visit(context, cluster.url, DESK);
  await cy.press("Play");
  await cy.playing();
  await cy.press("Chalk");
  await cy.until(({ round, chalk }) => round.phase === "moving" && chalk);
  cluster.command("hold");
  await cy.until(({ round, chalk, seat }) => round.foreman === seat && !chalk);
});
