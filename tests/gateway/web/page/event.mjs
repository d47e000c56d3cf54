// The evening of docs/event.md, run from a phone's browser alone: from a scheduled start to a public
// result. The valley is under a path, and the host and the guests are in different time zones.
// SHOTS names a folder for pictures of it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { LOOPBACK, PADDOCK, seed, startCluster, startProxy } from "./support/servers.mjs";
import { DESK, PHONE, Visitor, launch } from "./support/visitor.mjs";
import { eventually } from "./support/waiting.mjs";

const { SHOTS } = process.env;
const EVENT = "=Cup <b>&amp;</b> 🐑";
const NAME = "<img src=x>";
const [HOST_ZONE, HOST_OFFSET_MS] = ["Asia/Kathmandu", 5.75 * 3_600_000];

console.log(`seed ${seed}`);
const settings = ["--valley", PADDOCK, "--start-held", "--autopilot", "marked", "--guard-watchers"];
const [browser, cluster] = await Promise.all([launch(), startCluster(...settings)]);
const proxy = await startProxy("/dale/", cluster.port);
const url = `http://${LOOPBACK}:${proxy.port}/dale/`;
after(() => Promise.all([browser.close(), cluster.stop()]));

const arrive = (address, device, timezoneId) =>
  Visitor.arrive(browser, address, {
    ...device,
    timezoneId,
    ...(SHOTS && { deviceScaleFactor: 1 }),
  });
const shoot = ({ page }, name) =>
  SHOTS && page.screenshot({ path: `${SHOTS}/${name}.png`, fullPage: true });
const fits = async ({ page }) =>
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.screen.width));

test("an evening, from a scheduled start to a public result", async (evening) => {
  const host = await arrive(cluster.command("admin").trim(), PHONE, HOST_ZONE);
  const reader = await arrive(`${url}results`, DESK, "UTC");
  let [moss, fly] = [];
  const tap = (name, within = "main") =>
    host.tap(host.page.locator(within).getByRole("button", { name, exact: true }).first());
  /** Gives whether the lead took it. */
  const schedule = async (atMs) => {
    const typed = new Date(atMs + HOST_OFFSET_MS).toISOString().slice(0, 19);
    await host.page.fill("#schedule-at", typed.replace(/:00$/, ""));
    const [answer] = await Promise.all([
      host.page.waitForResponse("**/start"),
      tap("Schedule a day"),
    ]);
    return answer.ok();
  };
  const read = async (query, id, text) => {
    await reader.page.goto(`${url}results${query}`);
    await comesToRead(reader, id, text);
  };
  /** As if they kept coming back to the tab, so that no test waits for its timer. */
  const comesToRead = async ({ page }, id, text) => {
    const wanted = page.locator(`#${id}`).filter({ hasText: text });
    // Each return drops the answer to the one before, so a slow page needs longer between them.
    for (let timeout = 500; timeout < 60_000 && !(await wanted.isVisible()); timeout *= 2) {
      await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
      await wanted.waitFor({ timeout }).catch(() => {});
    }
    assert.ok(await wanted.isVisible(), `#${id} never read ${text}`);
  };
  const endDay = async () => {
    await tap("End the day");
    await tap("End it", "#question");
    await host.reads("day-state", "held");
  };

  await evening.test("the host names the event and sets its time", async () => {
    await reader.reads("trouble", "No day has finished yet.");
    await host.page.fill("#series-name", EVENT);
    await tap("Start an event");
    await host.reads("which-series", EVENT);
    await host.page.fill("#code", "clover");
    await tap("Set code");
    await host.reads("code-state", "clover");
    await schedule(Date.now() - 60_000);
    await host.reads("outcome", /cannot start then: that was \d+ s ago/);
    await schedule(Math.ceil(Date.now() / 3_600_000 + 2) * 3_600_000);
    await host.reads("scheduled", /:45 GMT\+5:45/);
    await host.reads("day-state", /Day 1 starts in [12]:\d\d:\d\d/);
    await fits(host);
    await shoot(host, "host-phone");
  });

  await evening.test(
    "those who wait see a countdown, and the time by their own clocks",
    async () => {
      await read("", "trouble", "need its join code");
      await reader.page.fill("#code", "thistle");
      await reader.press("Show");
      await reader.reads("trouble", "not this valley’s join code");
      await reader.page.fill("#code", "Clover");
      await reader.press("Show");
      await reader.reads("events", EVENT);
      await reader.reads("now", /Day 1 starts in [12]:\d\d:\d\d, on .*:00 UTC/);
      [moss, fly] = await Promise.all(
        [PHONE, DESK].map((device) => arrive(`${url}?code=clover`, device, "Asia/Kolkata")),
      );
      await Promise.all([moss.join("Moss"), fly.join("Fly")]);
      await moss.reads("clock", /^[12]:\d\d:\d\d$/);
      await fly.reads("holding", /:30 GMT\+5:30/);
      await shoot(moss, "waiting-phone");
    },
  );

  await evening.test(
    "the day starts when it is moved to, and the autopilot asks first",
    async () => {
      // On a busy machine the time may have passed before it is sent.
      let aheadS = 2;
      const atMs = await eventually(async () => {
        const soonMs = 1_000 * Math.ceil(Date.now() / 1_000 + ++aheadS);
        return (await schedule(soonMs)) && soonMs;
      });
      await fly.reads("day-name", "left of day 1");
      assert.ok(Date.now() >= atMs);
      await fly.page.keyboard.press("r");
      await fly.reads("toast", "out of the ranks");
      assert.equal((await fly.playing()).autopilot, false);
      await fly.page.keyboard.press("r");
      await host.reads("players", "Fly autopilot");
      await Promise.all([fly.takeOverAndScore(), moss.score().then(() => moss.touch())]);
      await fly.reads("place", "unranked");
      await fly.reads("leaders", /1Moss\d+–Fly autopilot\d+/);
      await shoot(fly, "autopilot");
    },
  );

  await evening.test("the result is public, and follows a rename", async () => {
    await endDay();
    await fly.reads("tables-text", /^Moss won, .* You were not ranked/);
    await shoot(fly, "day-end");
    await comesToRead(reader, "verdict", "Moss won");
    await reader.reads("unranked", /not ranked–Fly autopilot/);
    await host.reads("standings", /–Fly autopilot/);
    await tap("Rename", "#standings");
    await host.page.fill("#answer", NAME);
    await host.page.keyboard.press("Enter");
    await comesToRead(reader, "verdict", `${NAME} won`);
    await fly.depart();
    await moss.page.goto(`${url}results?day=1`);
    await moss.reads("ranked", NAME);
    await fits(moss);
    await Promise.all([shoot(reader, "result"), shoot(moss, "result-phone")]);
  });

  await evening.test("an empty day has a page, and the event adds both up", async () => {
    await host.page.fill("#countdown", "0");
    await tap("Start the day");
    await endDay();
    await tap("End the event");
    await host.reads("series-facts", "Days 1 to 2 · 2 days finished");
    await host.reads("audit", `The event ${EVENT} ends with day 2.`);
    await read("?day=2", "verdict", "Nobody scored.");
    await reader.page.getByRole("link", { name: `Totals of ${EVENT}` }).click();
    await reader.reads("title", EVENT);
    await reader.reads("verdict", `${NAME} won`);
    assert.doesNotMatch(await reader.page.textContent("table"), /Fly/);
    const [download] = await Promise.all([
      host.page.waitForEvent("download"),
      tap("Totals as CSV"),
    ]);
    assert.ok(readFileSync(await download.path(), "utf8").includes(`\r\n"'${EVENT}",1,"${NAME}",`));
    await read("?day=3", "trouble", "has not finished");
  });

  await evening.test(
    "a season restarts the table, and a removed score leaves every one",
    async () => {
      await host.page.fill("#series-name", "Spring");
      await tap("Start a season");
      await tap("Start it", "#question");
      await host.reads("which-series", "Spring");
      await read("?season=3", "verdict", "None of its days");
      await reader.page.getByRole("link", { name: "First season" }).click();
      await reader.reads("ranked", NAME);
      await host.page.selectOption("#which-day", "1");
      await tap("Remove", "#standings");
      await tap("Remove it", "#question");
      await comesToRead(moss, "verdict", "Nobody scored without the autopilot.");
      await comesToRead(reader, "verdict", "Nobody scored.");
      await read("?event=1", "verdict", "Nobody scored.");
    },
  );

  await Promise.all([host, reader, moss].map((each) => each.depart()));
  assert.deepEqual(proxy.strays, []);
});
