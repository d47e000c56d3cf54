// A host makes a pass on the admin page, and a moderator uses it on a phone, with a player looking on.
// SHOTS names a folder for pictures of it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PADDOCK, startCluster } from "./support/servers.mjs";
import { DESK, PHONE, Visitor, launch } from "./support/visitor.mjs";

const { SHOTS } = process.env;
const NAME = "<b>Meg</b>";
const sharp = (device) => (SHOTS ? { ...device, deviceScaleFactor: 1 } : device);
const [browser, cluster] = await Promise.all([
  launch(),
  startCluster("--valley", PADDOCK, "--max-players", 1, "--idle", "1s"),
]);
const [host, player] = await Promise.all([
  Visitor.arrive(browser, cluster.command("admin").trim(), sharp(DESK)),
  Visitor.arrive(browser, cluster.url, sharp(DESK)),
]);
let moderator;
const refused = [];
const shoot = ({ page }, name) =>
  SHOTS && page.screenshot({ path: `${SHOTS}/${name}.png`, fullPage: true });
after(async () => {
  await Promise.all([browser.close(), cluster.stop()]);
  assert.deepEqual([host.faults, moderator.faults, player.faults].flat(), []);
});

test("the host's link shows a moderator only what they may do", async () => {
  await host.page.getByLabel("A moderator’s name").fill(NAME);
  await host.press("Make a pass");
  await host.reads("granted", NAME);
  const link = await host.page.locator("#granted-link").inputValue();
  await player.join("Ada");
  moderator = await Visitor.arrive(browser, link, sharp(PHONE));
  moderator.page.on("response", (answer) => answer.status() === 403 && refused.push(answer.url()));
  await moderator.reads("signed-in", `Moderating as ${NAME}`);
  await moderator.reads("players", "Ada");
  const offered = await moderator.page.getByRole("button").allTextContents();
  assert.deepEqual(offered, ["Pause", "Announce", "Rename", "Kick", "Ban", "Add ban", "Block"]);
  const overflow = () => document.documentElement.scrollWidth - innerWidth;
  assert.equal(await moderator.page.evaluate(overflow), 0);
});

test("a pause is shown to the player, also after a reload, until the day goes on", async () => {
  await moderator.press("Pause");
  await player.reads("holding", "The day is paused");
  await player.page.reload();
  await player.reads("day-name", "day 1 is paused");
  await host.reads("day-state", "Day 1 is paused");
  const reader = await Visitor.arrive(browser, `${cluster.url}results`);
  await reader.reads("now", "Day 1 is paused");
  await reader.depart();
  await shoot(player, "paused");
  await shoot(moderator, "moderator-paused");
  await moderator.press("Resume");
  await player.reads("day-name", "left of day 1");
});

test("a forgotten tab is listed as idle, gives way, and is told why", async () => {
  await moderator.reads("players", "idle");
  const newcomer = await Visitor.arrive(browser, cluster.url);
  await newcomer.join("Bo");
  await player.reads("notice-text", "you had stopped playing");
  await shoot(player, "idle");
  await newcomer.depart();
  await player.press("Join again");
  await player.playing();
});

test("a banned player is told for how long, and the log says who did it", async () => {
  const row = moderator.page.locator("#players tr", { hasText: "Ada" }).filter({ hasText: "Kick" });
  await moderator.tap(row.getByRole("button", { name: "Ban" }));
  await moderator.page.locator("#answer").fill("Barking");
  await moderator.page.locator("#question-length").selectOption("for 10 minutes");
  await shoot(moderator, "moderator-ban");
  await moderator.press("Ban this player");
  await player.reads("notice-text", "Barking (ends in 10 min)");
  await moderator.reads("bans", "Barking, until");
  await host.reads("audit", `${NAME}: Ada is banned for 10 min`);
  await shoot(host, "host");
  await shoot(moderator, "moderator");
  assert.deepEqual(refused, []);
});

test("a revoked pass locks the moderator's page", async () => {
  await host.press("Revoke");
  await host.press("Revoke it");
  await moderator.reads("warnings", "revoked");
  await moderator.page.locator("main").waitFor({ state: "hidden" });
  await moderator.page.locator("#signed-in").waitFor({ state: "hidden" });
  await host.page.locator("#granted").waitFor({ state: "hidden" });
});
