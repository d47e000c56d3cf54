// What a player's and a watcher's pages say of a day, against a real cluster.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { seed, startCluster } from "./support/servers.mjs";
import { DESK, Visitor, distance, launch } from "./support/visitor.mjs";

const DAY_END_MS = 10_000;

console.log(`seed ${seed}`);
const [browser, cluster] = await Promise.all([launch(), startCluster("--valley", "pasture")]);
after(() => Promise.all([browser.close(), cluster.stop()]));

const ask = (...words) => JSON.parse(cluster.command(...words, "--json"));

/** Runs in the page, and lets a test skip the wait for the sheet to close. */
function movableClock() {
  const now = performance.now.bind(performance);
  window.skippedMs = 0;
  performance.now = () => now() + window.skippedMs;
}

test("a day's result, from its first score to the next day", async (day) => {
  const player = await Visitor.arrive(browser, cluster.url);
  let [watcher, winner] = [];

  await day.test("a nameless dog has a name, and a place once it scores", async () => {
    await player.join("");
    await player.press("Run it for me");
    await player.reads("place", "1st");
    await player.reads("leaders", /Dog \d{4}/);
  });

  await day.test("a reopened tab gets the dog back, under the name that is typed", async () => {
    await player.page.evaluate(() => sessionStorage.clear());
    await player.page.reload();
    await player.join("Meg");
    await player.reads("toast", "was waiting for you");
    await player.reads("leaders", "Meg");
    assert.equal(ask("players").players.length, 1);
  });

  await day.test("a watcher's camera does not go to whoever gets the seat", async () => {
    watcher = await Visitor.arrive(browser, `${cluster.url}?watch`, DESK, movableClock);
    await watcher.press(/Meg/);
    const { seat } = await player.playing();
    const { camera } = await watcher.until(
      ({ dogs: [dog], camera }) => dog && distance(dog, camera) < 1,
    );
    await player.press("How to play");
    await player.press("Leave");
    await player.page.getByLabel("Your dog’s name").waitFor();
    await player.page.evaluate(() => localStorage.removeItem("hirsel.identity"));
    await watcher.until(() => ask("players").players.length === 0);
    assert.equal((await player.join("Tam")).seat, seat);
    await watcher.page.locator("#leaders div.row").waitFor();
    await watcher.page.locator("#caption:empty").waitFor({ state: "attached" });
    await watcher.page.keyboard.press("l");
    await watcher.reads("toast", "no leader");
    await watcher.page.evaluate(() => new Promise(requestAnimationFrame));
    assert.equal(await watcher.page.textContent("#caption"), "");
    await watcher.until((seen) => distance(seen.camera, camera) < 2);
  });

  await day.test("the one who left wins, and the table stays through the hold", async () => {
    cluster.command("end", "--hold");
    [winner] = ask("export").days[0].standings;
    const verdict = new RegExp(`^Meg .autopilot. won, with ${winner.score} sheep home.$`);
    await Promise.all([player, watcher].map((each) => each.reads("tables-text", verdict)));
    await watcher.reads("clock", "Waiting");
    await watcher.page.evaluate(async (ms) => {
      window.skippedMs = ms;
      await new Promise(requestAnimationFrame);
    }, DAY_END_MS);
    assert.ok(await watcher.page.isVisible("#tables"));
  });

  await day.test("a screen opened later has it too, and follows a rename", async () => {
    await player.page.goto(`${cluster.url}?watch`);
    await player.reads("tables-text", "Meg (autopilot) won");
    cluster.command("rename", winner.identity, "Fly");
    await player.reads("tables-text", "Fly (autopilot) won");
  });

  await day.test("the next day closes it, and it can be opened again", async () => {
    cluster.command("start", "--countdown", "0");
    await watcher.page.locator("#tables").waitFor({ state: "hidden" });
    await watcher.reads("day-name", "left of day 2");
    await watcher.page.keyboard.press("t");
    await watcher.press("Show day 1");
    await watcher.reads("tables-text", "Fly (autopilot) won");
    cluster.command("strike", winner.identity, "--from-day", "1");
    await watcher.reads("tables-text", "Nobody scored");
    await watcher.depart();
  });

  await day.test("the camera marks a row of today's table, and none of a result", async () => {
    const marked = player.page.locator(".row.chosen");
    const rival = await Visitor.arrive(browser, cluster.url);
    await rival.join("Nell");
    await rival.press("Run it for me");
    await player.page.locator("#leaders .chosen").waitFor();
    cluster.command("end", "--hold");
    await Promise.all([player, rival].map((each) => each.reads("tables-text", " won")));
    await player.reads("clock", "Waiting");
    await player.page.locator("#day-table button.row").click();
    await player.page.locator("#caption", { hasText: "Nell" }).waitFor({ state: "attached" });
    await player.page.evaluate(() => new Promise(requestAnimationFrame));
    assert.equal(await marked.count(), 0);
    assert.equal(await rival.page.locator("#day-table .chosen").count(), 1);
    await rival.depart();
  });

  await day.test("playing alone keeps a name that was typed", async () => {
    await player.page.evaluate(() => sessionStorage.clear());
    await player.page.goto(cluster.url);
    await player.page.locator('body[data-avatar="hand"]').waitFor({ state: "attached" });
    await player.page.getByLabel("Your dog’s name").fill("Wisp");
    await player.page.getByRole("link", { name: "Play alone" }).click();
    await player.until(({ dog }) => dog?.name === "Wisp");
    await player.depart();
  });
});
