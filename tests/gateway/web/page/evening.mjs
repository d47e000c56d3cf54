// A host's whole evening: real processes, the admin page and players' pages in Chromium, and bots.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { LOOPBACK, PADDOCK, seed, startCluster, startHirsel } from "./support/servers.mjs";
import { DESK, PHONE, Visitor, launch } from "./support/visitor.mjs";
import { eventually } from "./support/waiting.mjs";

const BOTS = 8;
const CODE = "clover";
const LONGEST_NAME = "ひつじかいのいぬ".repeat(2);
const FORMULA = "=1+<b>2</b>";

console.log(`seed ${seed}`);
const [browser, cluster] = await Promise.all([launch(), startCluster("--valley", PADDOCK)]);
const running = [];
after(async () => {
  await Promise.all([browser.close(), ...running.map((command) => command.stop())]);
  await cluster.stop();
});

const ask = (...words) => JSON.parse(cluster.command(...words, "--json"));

function rowsOf({ page }, selector, cells) {
  const read = (rows, cells) =>
    rows.map((row) => cells.map((cell) => row.querySelector(cell).textContent));
  return page.locator(selector).evaluateAll(read, cells);
}

test("an evening, from the hold to the export", async (evening) => {
  const address = cluster.command("admin").match(/http\S+/)[0];
  const host = await Visitor.arrive(browser, address.split("#")[0]);
  const rowOf = (name) => host.page.locator("#players tr", { hasText: name });
  const choose = (name) =>
    host.page.locator("#question").getByRole("button", { name, exact: true }).click();
  let [moss, rude, swarm] = [];

  await evening.test("the admin page opens only with its pass", async () => {
    await host.reads("unlock", "needs the valley’s pass");
    await host.page.goto(address);
    await host.reads("day-state", "Day 1 has");
    assert.ok(!host.page.url().includes("pass"));
  });

  await evening.test("the host holds the valley and sets a code", async () => {
    await host.press("Hold now");
    await choose("End and hold");
    await host.reads("day-state", "held");
    await host.page.getByLabel("Join code").fill(CODE);
    await host.press("Set code");
    await eventually(() => ask("code").code === CODE);
    await host.reads("rehearsal", `--code ${CODE}`);
  });

  await evening.test("bots and browsers come in with the code, and find no sheep", async () => {
    const url = `ws://${LOOPBACK}:${cluster.port}/ws`;
    const flags = ["--bots", BOTS, "--ramp", "1s", "--duration", "5m", "--code", CODE, "--json"];
    swarm = startHirsel("loadtest", url, ...flags);
    running.push(swarm);

    moss = await Visitor.arrive(browser, cluster.url);
    for (const [name, over] of [
      [`${LONGEST_NAME}ですよ`, "3 characters too long"],
      ["m".repeat(25), "1 character too long"],
    ]) {
      await moss.enter(name);
      await moss.reads("start", over);
    }
    await moss.page.getByLabel("Your dog’s name").fill(LONGEST_NAME);
    await moss.page.keyboard.press("Enter");
    for (const [notice, code] of [
      ["has a join code", "thistle"],
      ["not the join code", CODE.toUpperCase()],
    ]) {
      await moss.reads("notice", notice);
      assert.equal(await moss.page.getByLabel("Join code").inputValue(), "");
      await moss.page.getByLabel("Join code").fill(code);
      await moss.page.keyboard.press("Enter");
    }
    await moss.reads("holding", "until the host starts the day");
    rude = await Visitor.arrive(browser, `${cluster.url}?code=${CODE}`);
    await rude.join("Ｒｕｄｅ");
    await rude.reads("toast", "Your dog is called Rude.");

    await eventually(() => cluster.status().players === BOTS + 2);
    assert.equal(cluster.status().sheep.loose, 0);
    await host.reads("players", LONGEST_NAME);
    await host.reads("players-shown", `2 of ${BOTS + 2}`);
  });

  await evening.test("a countdown starts the day", async () => {
    await host.page.getByLabel("Countdown in seconds").fill("4");
    await host.press("Start the day");
    await moss.reads("day-name", "until day 2");
    await moss.reads("day-name", "left of day 2");
    await moss.until(({ flocks }) => flocks.length > 0);
    await moss.press("Run it for me");
  });

  await evening.test("a third shard is given ground, and shows on the page", async () => {
    const lead = cluster.status().shards[0].address;
    running.push(startHirsel("shard", "--join", lead, "--data", cluster.data));
    await eventually(() => cluster.status().shards[2]?.chunks > 0);
    await host.page.locator("#shards tr").nth(2).waitFor();
    await host.reads("incidents", `hard ${cluster.status().shards[2].id}`);
  });

  await evening.test("every button is within reach on a phone", async () => {
    await host.page.setViewportSize(PHONE.viewport);
    // Found and measured in one step, since the page replaces buttons as it refreshes.
    const overhanging = () =>
      [...document.querySelectorAll("main button")]
        .filter((button) => {
          const panel = button.closest("section").getBoundingClientRect();
          return button.getBoundingClientRect().right > panel.right;
        })
        .map((button) => button.textContent);
    assert.deepEqual(await host.page.evaluate(overhanging), []);
    await host.page.setViewportSize(DESK.viewport);
  });

  await evening.test("a player is renamed, and then banned", async () => {
    await rowOf("Rude").getByRole("button", { name: "Rename" }).click();
    await host.page.getByLabel("New name").fill("Polite");
    await choose("Rename");
    await rude.reads("toast", "Your dog is now called Polite.");

    await rowOf("Polite").getByRole("button", { name: "Ban" }).click();
    await host.reads("question-text", `would now remove ${BOTS + 1} others`);
    await host.page.getByLabel("A reason to show them").fill("Still rude");
    await choose("Ban this player");
    await rude.reads("notice", "Still rude");
    await rude.page.reload();
    await rude.reads("notice", "barred you");
    await host.reads("bans", "Polite");
    await rude.depart();
  });

  await evening.test("an announcement reaches the players as text", async () => {
    cluster.command("announce", "Last <i>minute</i>!");
    await moss.reads("announcement", "Last <i>minute</i>!");
    await host.page.getByLabel("Announcement").fill("Supper is ready");
    await host.page.getByLabel("Minutes to show it").fill("60");
    await host.press("Announce");
    await host.reads("outcome", "for 3600 s");
    await moss.reads("announcement", "Supper is ready");
  });

  await evening.test("the day ends, and the exports match what everyone was shown", async () => {
    const own = () => ask("players").players.find(({ kind }) => kind === "player");
    cluster.command("rename", `${own().seat}`, FORMULA);
    const scorers = () => ask("players").players.filter(({ score }) => score > 0);
    await moss.takeOverAndScore();
    await eventually(() => own().score > 0 && scorers().length >= 3);
    await host.press("End the day");
    await choose("End it");
    await moss.reads("tables-title", "The day is done");
    await moss.reads("day-table-title", "Day 2");
    const played = await rowsOf(moss, "#day-table .row", ["bdi", ":scope > :last-child"]);

    await eventually(() => ask("export").days.at(-1).number === 2);
    const day = ask("export").days.at(-1);
    const exported = day.standings.map(({ name, score }) => [name, `${score}`]);
    assert.equal(day.peak_players, BOTS + 2);
    assert.deepEqual(played, exported);
    assert.ok(exported.some(([name]) => name === FORMULA));

    await host.reads("day-facts", `${BOTS + 2} players at the peak`);
    assert.deepEqual(await rowsOf(host, "#standings tr", ["bdi", "td:nth-child(3)"]), exported);

    const saving = host.page.waitForEvent("download");
    await host.press("Standings as CSV");
    const sheet = readFileSync(await (await saving).path(), "utf8");
    assert.equal(sheet, cluster.command("export", "--table", "standings", "--only-day", "2"));
    const lines = sheet.trim().split("\r\n").slice(-exported.length);
    exported.forEach(([name, score], index) => {
      assert.ok(lines[index].includes(name === FORMULA ? `"'${name}"` : `"${name}"`), lines[index]);
      assert.ok(lines[index].split(",").includes(score), lines[index]);
    });
  });

  await evening.test("a score is removed, and the bots saw nothing amiss", async () => {
    const row = host.page.locator("#standings tr", { hasText: FORMULA });
    await row.getByRole("button", { name: "Remove" }).click();
    await choose("Remove it");
    await row.waitFor({ state: "detached" });
    assert.deepEqual(ask("scores").all_time, []);

    const { joined, disconnects, mismatches } = JSON.parse(await swarm.stop());
    assert.deepEqual([joined, disconnects, mismatches], [BOTS, 0, 0]);
    await Promise.all([moss.depart(), host.depart()]);
  });
});
