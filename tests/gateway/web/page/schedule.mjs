// A scheduled day and the public results, through a takeover and a restart of real leads.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { PADDOCK, freeAddress, startEtcd, startHirsel } from "./support/servers.mjs";
import { passes, settledRoles } from "./support/waiting.mjs";

const folder = mkdtempSync(`${tmpdir()}/hirsel-`);
const secret = ["--secret-file", `${folder}/secret`];
writeFileSync(secret[1], "a secret that is long enough");
const etcd = await startEtcd(folder);
const pair = async () => [await freeAddress(), await freeAddress()];
const [admins, clusters, [open, closed]] = [await pair(), await pair(), await pair()];
const startLead = (index) =>
  startHirsel(
    ...["shard", "--lead", "--valley", PADDOCK, "--etcd", etcd.url, ...secret, "--start-held"],
    ...["--data", `${folder}/${index}`, "--admin", admins[index], "--cluster", clusters[index]],
  );
const startGateway = (...more) =>
  startHirsel("gateway", "--join", `${clusters}`, ...secret, ...more);
const leads = [startLead(0)];
const gateways = [
  startGateway("--listen", open),
  startGateway("--listen", closed, "--max-watchers", 0),
];
after(async () => {
  etcd.stop();
  await Promise.all([...leads, ...gateways].map((each) => each.stop("SIGKILL")));
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** The host is in New York, and the leads are wherever the test runs. */
function command(...words) {
  const options = { stdio: "pipe", env: { ...process.env, TZ: "EST5EDT,M3.2.0,M11.1.0" } };
  return `${execFileSync(process.env.HIRSEL, [...words, "--admin", `${admins}`, ...(words[0] === "status" ? [] : secret)], options)}`;
}
const status = () => JSON.parse(command("status", "--json"));
const results = (query, gateway = open) => fetch(`http://${gateway}/results.json?${query}`);
const roles = () => settledRoles(admins, status);

function expectCountdownTo(starts_at) {
  const beforeMs = Date.now();
  const { day } = status();
  assert.deepEqual([day.phase, day.starts_at], ["countdown", starts_at]);
  const impliedMs = Date.parse(starts_at) - 1_000 * day.remaining_s;
  assert.ok(impliedMs > beforeMs - 500 && impliedMs < Date.now() + 500);
}

/** In New York's summer time, and well within the year ahead that a start may be. */
const thisYear = new Date().getUTCFullYear();
const month = new Date().getUTCMonth() < 6 ? `${thisYear}-08` : `${thisYear + 1}-05`;
const secondsFromNow = (seconds) =>
  `${new Date(Date.now() + 1_000 * seconds).toISOString().slice(0, 19)}Z`;

test("a time is read in the host's zone, and outlasts a takeover and a restart", async () => {
  await passes(status);
  leads.push(startLead(1));
  await roles();
  assert.throws(() => command("start", "--at", "teatime"), /expected a time such as/);
  assert.throws(() => command("event", "--end"), /There has been no event/);
  command("event", "Friday", "Cup");
  const done = await passes(() => command("start", "--at", `${month}-01 20:00`));
  assert.match(done, new RegExp(`${month}-02 00:00:00 UTC`));
  const meant = secondsFromNow(600);
  await passes(() => command("start", "--at", meant));
  await passes(() => expectCountdownTo(meant));
  const { term, lead, standby } = await roles();
  await leads[lead].stop("SIGKILL");
  await passes(() => expectCountdownTo(meant));
  assert.equal(status().term, term + 1);
  await leads[standby].stop("SIGKILL");
  await passes(async () => assert.equal((await results("day=1")).status, 503));
  leads[standby] = startLead(standby);
  await passes(() => expectCountdownTo(meant));
  leads[lead] = startLead(lead);
});

test("a lead that takes over just before the time starts the day, once", async () => {
  await roles();
  const atMs = await passes(() => {
    const soon = secondsFromNow(3);
    command("start", "--at", soon, "--length", "1s", "--then-hold");
    return Date.parse(soon);
  });
  await leads[(await roles()).lead].stop("SIGKILL");
  const { day } = await passes(async () => (await results("day=1")).json());
  assert.ok(Date.parse(day.ended_at) >= atMs);
  assert.deepEqual([day.length_s, day.standings], [1, []]);
  await passes(() => assert.equal(status().day.phase, "held"));
  assert.equal(status().day.starts_at, undefined);
  assert.match(command("event"), /^The event from day 1, 1 finished: Friday Cup/);
});

test("a crowd is answered, and a bad request is told why not", async () => {
  const crowd = await Promise.all(
    Array.from({ length: 60 }, (_, at) => results(`event=${at % 2}`)),
  );
  for (const answer of crowd) assert.equal((await answer.json()).event.name, "Friday Cup");
  const wanted = { "day=2": 404, "day=-1": 400, "day=1x": 400, "day=99999999999": 400, "": 200 };
  for (const [query, code] of Object.entries(wanted))
    assert.equal((await results(query)).status, code, query);
  assert.equal((await results("day=1", closed)).status, 403);
});
