// A lobby and its valleys, each on a port of its own as `hirsel up --valleys` starts them.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { LOOPBACK, PADDOCK, freePort } from "./support/servers.mjs";
import { DESK, PHONE, PLAIN_HOST, Visitor, launch } from "./support/visitor.mjs";
import { eventually, passes } from "./support/waiting.mjs";

const MARKUP = "<img src=x> &amp; <b>Tups</b>";
const FAKE_ANSWERS = {
  "/slow/info": () => {},
  "/nonsense/info": (answer) => answer.end('{"title": 7}'),
  "/endless/info": (answer) => answer.write(" ".repeat(100_000)),
};
const data = mkdtempSync(`${tmpdir()}/hirsel-`);
const config = `${data}/valleys.ini`;
const fakes = createServer(({ url }, answer) => FAKE_ANSWERS[url](answer));
const addresses = {};
let [up, browser] = [];

const json = async (url) => (await fetch(url)).json();
const publicly = (url) => url.replace(LOOPBACK, PLAIN_HOST);
const arrive = (url, device = DESK) => Visitor.arrive(browser, publicly(url), device);

function command(valley, ...words) {
  const flags = ["--json", "--config", config, "--only", valley, ...addresses.paddock.admin];
  return JSON.parse(execFileSync(process.env.HIRSEL, [...words, ...flags], { stdio: "pipe" }));
}

before(async () => {
  await once(fakes.listen(0, LOOPBACK), "listening");
  const fake = `http://${LOOPBACK}:${fakes.address().port}`;
  const bad = [`${fake}/slow/`, `${fake}/nonsense/`, `${fake}/endless`];
  writeFileSync(
    config,
    `valleys = ${PADDOCK} ${PADDOCK} class ${bad.join(" ")} http://${LOOPBACK}:${await freePort()}/
    data = ${data}
    title = "The club ${MARKUP}"
    [valley paddock]
    max-players = 1
    title = "${MARKUP}"
    welcome = "${MARKUP}\\nBe kind."
    contact = "${MARKUP}"
    [valley class]
    valley = ${PADDOCK}
    join-code = brown owl
    guard-watchers = true
    trusted-proxy = ${LOOPBACK}
    path = /school/class`,
  );
  const anyPorts = ["listen", "admin", "cluster"].map((flag) => `--${flag}=${LOOPBACK}:0`);
  up = spawn(process.env.HIRSEL, ["up", "--config", config, "--log-level=error", ...anyPorts], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  for await (const line of createInterface(up.stdout)) {
    const [name, url, ...flags] = line.trim().split(/ +/);
    addresses[name] = { url, admin: flags.slice(0, 2) };
    if (name === "class") break;
  }
  addresses.lobby = addresses["Address:"].url;
  browser = await launch();
});

after(async () => {
  await browser?.close();
  fakes.closeAllConnections();
  fakes.close();
  if (up.kill()) assert.deepEqual(await once(up, "exit"), [0, null]);
  rmSync(data, { recursive: true });
});

test("those that are slow, gone or talk nonsense are down, and a private one unlisted", async () => {
  // What the lobby has of a valley may be from before its first tick.
  await passes(async () => {
    const { valleys } = await json(`${addresses.lobby}valleys`);
    assert.deepEqual(
      valleys.map(({ up }) => up),
      [true, true, false, false, false, false],
    );
    assert.deepEqual(valleys[2], { up: false }, "it has never answered, so it may be private");
    const { lobby, autopilot, seconds_left, ...info } = await json(`${addresses.paddock.url}info`);
    assert.deepEqual(valleys[0], { ...valleys[0], ...info, url: addresses.paddock.url });
    assert.deepEqual([lobby, info.welcome], [addresses.lobby, `${MARKUP}\nBe kind.`]);
  });
  assert.equal((await json(`${addresses.class.url}info`)).needs_code, true);
  assert.equal((await fetch(`${addresses.lobby}play?game=piano`)).status, 503);
});

test("Play seats one; a friend waits in line, is offered another, and is the same there", async () => {
  const moss = await arrive(addresses.lobby);
  await moss.reads("title", `The club ${MARKUP}`);
  await moss.reads("valleys h2", MARKUP);
  await moss.page.getByLabel("Your name").fill("Moss");
  await moss.press("Play");
  await moss.page.waitForURL(publicly(addresses.paddock.url));
  await moss.playing();
  await moss.reads("greeting", `${MARKUP} Be kind.`);
  const [{ name, identity }] = command("paddock", "players").players;
  assert.equal(name, "Moss");
  await eventually(async () => (await json(`${addresses.paddock.url}info`)).players === 1);
  await moss.press("Invite");
  await moss.reads("invite", "your friend will wait in line");

  const tam = await arrive(await moss.page.inputValue("#invite-link"), PHONE);
  await tam.reads("start h1", MARKUP);
  await tam.reads("start", `Contact: ${MARKUP}`);
  assert.equal(await tam.page.locator("img").count(), 0);
  await tam.enter("Tam");
  await tam.reads("notice-text", "You are next in line.");
  await tam.reads("notice .offers", "0 of 2,000 players");

  await moss.page.keyboard.press("Escape");
  await moss.press("How to play");
  await moss.press("Leave");
  await tam.playing();
  await moss.enter("Moss II");
  await moss.page.locator(".offers a", { hasText: "players" }).click();
  await moss.page.waitForURL(publicly(addresses["paddock-2"].url));
  await moss.playing();
  const [there] = command("paddock-2", "players").players;
  assert.deepEqual([there.name, there.identity], ["Moss II", identity]);
  await Promise.all([moss.depart(), tam.depart()]);
});

test("a card leads to its valley's results", async () => {
  const reader = await arrive(addresses.lobby);
  await reader.page.getByRole("link", { name: `Results: ${MARKUP}` }).click();
  await reader.reads("valley", MARKUP);
  await reader.page.locator("#seasons a").waitFor();
  await reader.depart();
});

test("a guarded valley, under its --path, asks a watcher for its code", async () => {
  const teacher = await arrive(`${addresses.class.url}school/class?watch`);
  assert.equal(teacher.page.url(), publicly(`${addresses.class.url}school/class/?watch`));
  await teacher.page.getByLabel("Join code").fill("Brown Owl");
  await teacher.press("Join");
  await teacher.until(({ state }) => state === "playing");
  await teacher.depart();
});

test("over HTTP, its names need the code, an address with no ban, and few wrong guesses", async () => {
  const [pupil, stranger] = ["192.0.2.1", "192.0.2.2"];
  const refusal = async (target, from = pupil) => {
    const asking = { headers: { "X-Forwarded-For": from } };
    const { status, headers } = await fetch(addresses.class.url + target, asking);
    return status === 403 ? headers.get("Hirsel-Refusal") : status;
  };
  const rightly = () => refusal("results.json?code=Brown+Owl");
  for (const route of ["results.json", "recordings/1.hirsel", "school/class/results.json"]) {
    assert.equal(await refusal(route), "code_needed", route);
  }
  assert.equal(await refusal("results.json?code=grey+owl"), "code_wrong");
  assert.equal(await rightly(), 200);

  command("class", "ban", pupil);
  await eventually(async () => (await rightly()) === "banned");
  command("class", "unban", pupil);
  await eventually(async () => (await rightly()) === 200);

  await eventually(
    async () => (await refusal("results.json?code=barn+owl", stranger)) === "guessing",
  );
  assert.deepEqual([await rightly(), await refusal("info", stranger)], [200, 200]);
});

test("a valley whose supervisor is killed comes back, and the others never notice", async () => {
  const leadOf = (valley) => command(valley, "status").shards[0].pid;
  const [killed, other] = [leadOf("paddock-2"), leadOf("paddock")];
  const [, parent] = `${readFileSync(`/proc/${killed}/status`)}`.match(/^PPid:\s*(\d+)/m);
  process.kill(Number(parent), "SIGKILL");
  await eventually(() => leadOf("paddock-2") !== killed);
  await eventually(async () => (await json(`${addresses.lobby}valleys`)).valleys[1].up);
  assert.equal(leadOf("paddock"), other);
});
