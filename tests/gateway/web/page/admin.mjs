// The admin page against a real lead: each action does what was meant, once, and Results stays true.
// SHOTS names a folder for pictures of it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { LOOPBACK, PADDOCK, seed, startCluster, startHirsel } from "./support/servers.mjs";
import { DESK, Visitor, launch } from "./support/visitor.mjs";
import { eventually } from "./support/waiting.mjs";

const WINDOW = {
  viewport: { width: 1280, height: 900 },
  deviceScaleFactor: process.env.SHOTS ? 1 : DESK.deviceScaleFactor,
};
const SCREENS = [
  [320, 480],
  [390, 844],
  [520, 640],
  [768, 1024],
  [700, 1100],
  [1080, 1920],
];
const DAYS = 23;
const BOTS = 8;

console.log(`seed ${seed}`);
const [browser, cluster] = await Promise.all([launch(), startCluster("--valley", PADDOCK)]);
const socketUrl = `ws://${LOOPBACK}:${cluster.port}/ws`;
const swarm = startHirsel(
  "loadtest",
  socketUrl,
  "--bots",
  BOTS,
  "--ramp",
  "1s",
  "--duration",
  "5m",
);
const address = cluster.command("admin").match(/http\S+/)[0];
const host = await Visitor.arrive(browser, address.split("#")[0], WINDOW);
const { page } = host;
after(async () => {
  await Promise.all([browser.close(), swarm.stop()]);
  await cluster.stop();
  assert.deepEqual(host.faults, []);
});

const ask = (...words) => JSON.parse(cluster.command(...words, "--json"));
const button = (name, within = "main") =>
  page.locator(within).getByRole("button", { name, exact: true }).first();
const choose = (name) => button(name, "#question").click();
const shoot = (name) =>
  process.env.SHOTS &&
  page.screenshot({ path: `${process.env.SHOTS}/${name}.png`, fullPage: true });
const posted = [];
page.on("request", (request) => {
  if (request.method() === "POST") posted.push(new URL(request.url()).pathname);
});

/** As if the host had just come back to the tab, so that no test waits for a panel's timer. */
const refresh = () => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));

/** Clicks, and clicks the same spot again once the page has `changed` under the pointer. */
async function slowDoubleClick(target, changed) {
  await target.click();
  await changed();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await changed();
}

/** Answers a route in the lead's place, with what cannot be arranged in play. */
async function whileAnswering(route, json, act) {
  await page.route(`**/${route}`, (request) => request.fulfill({ json }));
  await refresh();
  await act();
  await page.unroute(`**/${route}`);
}

test("a wrong pass is called wrong, and the right one opens the page", async () => {
  await host.reads("unlock", "needs the valley’s pass");
  assert.equal(await page.locator("#warnings").textContent(), "");
  for (const pass of ["letmein", "0".repeat(64)]) {
    await page.getByLabel("Pass").fill(pass);
    await page.keyboard.press("Enter");
    await host.reads("warnings", "not this valley’s pass");
  }
  await shoot("pass");
  await page.getByLabel("Pass").fill(address);
  await page.keyboard.press("Enter");
  await host.reads("day-state", "Day 1 has");
});

test("Rehearse names the gateway's port, until another address is typed", async () => {
  await host.reads("rehearsal", `loadtest ${socketUrl} `);
  await page.locator("#rehearsal-url").fill("wss://valley.test/ws");
  await page.waitForResponse("**/status");
  await host.reads("rehearsal", "loadtest wss://valley.test/ws ");
});

test("a double click on Unban lifts one ban", async () => {
  for (const last of [1, 2, 3]) cluster.command("ban", `192.0.2.${last}`);
  await refresh();
  await host.reads("bans", "192.0.2.3");
  posted.length = 0;
  const gone = page.locator("#bans tr", { hasText: "192.0.2.1" });
  await slowDoubleClick(button("Unban"), () => gone.waitFor({ state: "detached" }));
  await page.waitForResponse("**/status");
  assert.deepEqual(posted, ["/unban"]);
  assert.equal(ask("bans").bans.length, 2);
});

test("so does a double tap, in a browser that does not number taps", async () => {
  posted.length = 0;
  await page.locator("#bans button").evaluateAll((buttons) => {
    const spot = { bubbles: true, cancelable: true, clientX: 100, clientY: 100 };
    const taps = buttons.map(() => new MouseEvent("click", { ...spot, detail: 1 }));
    buttons.forEach((unban, at) => {
      unban.dispatchEvent(new PointerEvent("pointerdown", { ...spot, pointerType: "touch" }));
      unban.dispatchEvent(taps[at]);
    });
  });
  await page.locator("#bans tr", { hasText: "192.0.2.2" }).waitFor({ state: "detached" });
  assert.deepEqual([posted, ask("bans").bans.length], [["/unban"], 1]);
});

test("a held Enter key does not answer the question that it opened", async () => {
  posted.length = 0;
  await button("End the day").focus();
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await choose("Cancel");
  assert.deepEqual(posted, []);
});

test("a hold after this day can be undone", async () => {
  await button("Hold after this day").click();
  await host.reads("day-state", "and then the valley is held");
  await button("Play on after this day").press("Enter");
  await host.reads("outcome", "will play on when day 1 ends");
  assert.equal(cluster.status().day.then_hold, false);
});

test("a code of spaces removes nothing, and a refused code does not look like the code", async () => {
  await eventually(() => cluster.status().bots === BOTS); // before a code keeps them out
  const entry = page.getByLabel("Join code");
  for (const [code, outcome] of [
    ["clover", "now need the code"],
    ["     ", "more than spaces"],
    ["a  b", "at least 4 bytes"],
  ]) {
    await entry.fill(code);
    await entry.press("Enter");
    await host.reads("outcome", outcome);
    await host.reads("code-state", /is clover$/);
    await host.reads("rehearsal", /--code clover$/);
    assert.deepEqual([await entry.inputValue(), ask("code").code], ["", "clover"]);
  }
  await shoot("code");
  await button("Remove code").click();
  await host.reads("code-state", "No join code");
});

test("a field takes just what the lead takes, and keeps what is too long", async () => {
  await page.getByLabel("bots too").check();
  const [{ identity }] = ask("players").players;
  const fields = [
    { id: "announcement", letters: 120, command: ["announce"], done: "is announced" },
    { id: "code", letters: 16, command: ["code"], done: "need the code" },
    { opener: "Rename", letters: 24, command: ["rename", identity], done: "is now called" },
    { opener: "Kick", letters: 40, command: ["kick", identity, "--reason"], done: "been kicked" },
  ];
  for (const { id = "answer", opener, letters, command, done } of fields) {
    const [longest, entry] = ["ж".repeat(letters), page.locator(`#${id}`)];
    assert.throws(() => cluster.command(...command, `${longest}x`), /at most \d+ bytes/);
    if (opener) await button(opener, "#players").press("Enter");
    posted.length = 0;
    await entry.fill(`${longest}x`);
    await entry.press("Enter");
    await page.getByText("That is 1 character too long.").waitFor();
    await shoot("too-long");
    assert.deepEqual([await entry.inputValue(), posted], [`${longest}x`, []]);
    await entry.fill(longest);
    await entry.press("Enter");
    await host.reads("outcome", done);
    // That replaces the row's buttons, and a key would miss the one that had the focus.
    if (opener === "Rename") await host.reads("players", longest);
  }
});

test("a ban of the address is offered only where there is one", async () => {
  const player = { seat: 1, name: "Moss", kind: "player", score: 0, identity: "a".repeat(32) };
  await whileAnswering(
    "players",
    { players: [{ ...player, address: "", gateway: 0 }] },
    async () => {
      await host.reads("players", "Moss");
      await button("Ban", "#players").click();
      const choices = await page.locator("#question button").allTextContents();
      assert.deepEqual(choices, ["Ban this player", "Cancel"]);
      await choose("Cancel");
    },
  );
});

test("somebody who left without scoring can still be renamed and banned", async () => {
  await refresh();
  await host.reads("players", "Moss left");
  await button("Rename", "#players tr:last-child").click();
  await page.getByLabel("New name").fill("Fly");
  await choose("Rename");
  await host.reads("players", "Fly left");
  await button("Ban", "#players tr:last-child").click();
  await choose("Ban this player");
  await host.reads("bans", `Fly${"a".repeat(32)}`);
});

test("equal scores are shown as a shared rank", async () => {
  const standings = [1, 1, 3, 4, 4].map((rank, at) => {
    return { rank, name: `Dog ${at}`, kind: "player", score: 9 - rank, identity: `${at}` };
  });
  await whileAnswering("standings", { day: 1, standings }, async () => {
    await host.reads("standings", "Dog 4");
    const ranks = await page.locator("#standings td:first-child").allTextContents();
    assert.deepEqual(ranks, ["1", "1", "3", "4", "4"]);
    const notes = await page.locator("#standings small").allTextContents();
    assert.deepEqual(notes, [" tied", " tied", "", " tied", " tied"]);
  });
});

test("a question answered after a dawn leaves the new day alone", async () => {
  await eventually(() => ask("standings").standings.length >= 3);
  await swarm.stop();
  await button("End the day").click();
  cluster.command("end");
  await host.reads("day-state", "Day 2 has");
  await choose("End it");
  await host.reads("question-refusal", "meant for day 1, and would affect day 2");
  await shoot("dawn");
  await choose("Cancel");
  assert.equal(cluster.status().day.number, 2);
});

test("a double click on Start the day only starts it", async () => {
  cluster.command("hold");
  await page.getByLabel("Countdown in seconds").fill("0");
  await page.getByLabel("then hold").uncheck();
  posted.length = 0;
  await slowDoubleClick(button("Start the day"), () => host.reads("day-state", "Day 3 has"));
  assert.deepEqual([await page.locator("#question").isVisible(), posted], [false, ["/start"]]);
});

test("every day is listed, and the chosen one is saved", async () => {
  for (let day = 3; day < DAYS; day++) cluster.command("end");
  await host.reads("day-state", `Day ${DAYS} has`);
  assert.equal(await page.locator("#which-day option").count(), DAYS);
  const saved = async () => {
    const saving = page.waitForEvent("download");
    await button("Days").press("Enter");
    const file = await saving;
    const days = readFileSync(await file.path(), "utf8").match(/^\d+/gm);
    return [file.suggestedFilename(), days.length, days[0]];
  };
  await page.locator("#which-day").selectOption("Day 2");
  assert.deepEqual(await saved(), ["hirsel-day-2-days.csv", 1, "2"]);
  await page.getByLabel("Days to save").selectOption("All finished days");
  assert.deepEqual(await saved(), ["hirsel-days.csv", DAYS - 1, "1"]);
});

test("a finished day follows renames, strikes and blocked words, whoever makes them", async () => {
  const stored = () => ask("export", "--only-day", "1").days[0].standings;
  const agrees = async () => {
    const names = `${stored().map(({ name }) => name)}`;
    await refresh();
    await eventually(
      async () => `${await page.locator("#standings bdi").allTextContents()}` === names,
    );
    return names;
  };
  await page.locator("#which-day").selectOption("Day 1");
  await agrees();
  const [winner, second, third] = stored();
  cluster.command("rename", winner.identity, "Champion");
  assert.match(await agrees(), /Champion/);
  cluster.command("strike", winner.identity, "--from-day", "1");
  assert.doesNotMatch(await agrees(), /Champion/);
  cluster.command("block", "bot");
  assert.doesNotMatch(await agrees(), /bot/);
  cluster.command("unblock", "bot");
  assert.match(await agrees(), /bot/);

  await button("Rename", `#standings [data-subject*="${second.identity}"]`).click();
  await page.getByLabel("New name").fill("Runner");
  await choose("Rename");
  await host.reads("standings", "Runner");
  await button("Ban", `#standings [data-subject*="${third.identity}"]`).click();
  await choose("Ban this player");
  await host.reads("bans", third.name + third.identity);
});

/** Runs in the page. Each control is brought into view, and must be what a finger there would hit. */
function controlsOutOfReach() {
  const within = document.querySelector("dialog[open]") ?? document.body;
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page"] : [];
  for (const control of within.querySelectorAll("button, input, select")) {
    if (!control.checkVisibility()) continue;
    control.scrollIntoView({ block: "center" });
    const { left, top, width, height, right } = control.getBoundingClientRect();
    const hits = (share) =>
      document.elementFromPoint(left + share * width, top + share * height) === control;
    const panel = control.closest(".paper").getBoundingClientRect();
    if (![0.2, 0.5, 0.8].every(hits) || left < panel.left || right > panel.right) {
      faults.push(control.id || control.textContent);
    }
  }
  const scrollers = [...document.querySelectorAll(".scroller")];
  return [
    ...faults,
    ...scrollers.filter((box) => box.scrollWidth > box.clientWidth).map(() => "a table"),
  ];
}

test("no control covers another, from 320×480 to 1920×1080, either way up", async () => {
  cluster.command("block", "W".repeat(48), "wolf");
  cluster.command("code", "W".repeat(32));
  await refresh();
  await host.reads("words", "wolf");
  const check = async (state) => {
    for (const [width, height] of SCREENS.flatMap(([a, b]) => [
      [a, b],
      [b, a],
    ])) {
      await page.setViewportSize({ width, height });
      assert.deepEqual(await page.evaluate(controlsOutOfReach), [], `${state}, ${width}×${height}`);
      if (width === 320 || width === 1920) await shoot(`${state}-${width}`);
    }
  };
  await check("playing");
  cluster.command("hold");
  cluster.command("start", "--countdown", "1h");
  await host.reads("day-state", "starts in");
  await check("countdown");
  await button("Ban", "#players").click();
  await check("question");
});
