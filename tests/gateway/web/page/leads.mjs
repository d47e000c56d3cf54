// What a host sees of two leads on a real etcd, as first one and then everything else is lost.
// SHOTS names a folder for pictures of it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { LOOPBACK, PADDOCK, freeAddress, startEtcd, startHirsel } from "./support/servers.mjs";
import { DESK, Visitor, launch } from "./support/visitor.mjs";

const { HIRSEL, SHOTS } = process.env;
const WINDOW = SHOTS ? { viewport: { width: 1280, height: 900 } } : DESK;

const folder = mkdtempSync(`${tmpdir()}/hirsel-`);
const secret = ["--secret-file", `${folder}/secret`];
writeFileSync(secret[1], "a secret that is long enough");
const etcd = await startEtcd(folder);

const admins = [await freeAddress(), await freeAddress()];
const startLead = (index) =>
  startHirsel(
    ...["shard", "--lead", "--valley", PADDOCK, "--etcd", etcd.url, ...secret],
    ...["--data", `${folder}/${index}`, "--admin", admins[index], "--cluster", `${LOOPBACK}:0`],
  );
const command = (to, ...words) =>
  `${execFileSync(HIRSEL, [...words, "--admin", `${to}`], { stdio: "pipe" })}`;
const get = async (address, route) => (await fetch(`http://${address}/${route}`)).text();

async function statusSays(pattern) {
  for (const endMs = Date.now() + 60_000; ; await sleep(100)) {
    try {
      return assert.match(command(admins, "status"), pattern);
    } catch (error) {
      if (Date.now() > endMs) throw error;
    }
  }
}

const leads = [startLead(0)];
const browser = await launch();
let host;
const shoot = (name) => SHOTS && host.page.screenshot({ path: `${SHOTS}/${name}.png` });
after(async () => {
  etcd.stop();
  await Promise.all([browser.close(), ...leads.map((lead) => lead.stop("SIGKILL"))]);
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  assert.deepEqual(host.faults, []);
});

test("the status and the metrics show the term and the standby", async () => {
  await statusSays(/Lead +term 1; NO STANDBY/);
  assert.match(await get(admins[0], "metrics"), /^hirsel_standbys_in_sync 0$/m);
  leads.push(startLead(1));
  await statusSays(/Standby .*; in sync/);
  const metrics = await get(admins[0], "metrics");
  for (const name of ["term", "standbys", "standbys_in_sync", "record_reachable"]) {
    assert.match(metrics, new RegExp(`^hirsel_${name} 1$`, "m"));
  }
  const roles = JSON.parse(await get(admins[0], "targets")).map(({ labels }) => labels.role);
  assert.deepEqual(roles, ["lead", "lead"]);
  assert.deepEqual(JSON.parse(await get(admins[1], "targets")), []);
});

test("a standby's page goes to the lead's, but only links to it under another name", async () => {
  const { url, pass } = JSON.parse(command([admins[1], admins[0]], "admin", "--json", ...secret));
  assert.equal(new URL(url).host, admins[0]);
  const tunnel = admins[1].replace(LOOPBACK, "localhost");
  host = await Visitor.arrive(browser, `http://${tunnel}/#pass=${pass}`, WINDOW);
  await host.reads("warnings", `Go to the lead at ${admins[0]}`);
  await shoot("tunnel");
  await host.page.goto(`http://${admins[1]}/#pass=${pass}`, { waitUntil: "commit" });
  await host.reads("standbys", "is in sync");
  assert.equal(new URL(host.page.url()).host, admins[0]);
  await shoot("in-sync");
});

test("a lost lead's page links to its successor, with the pass", async () => {
  await leads[0].stop("SIGKILL");
  await host.reads("warnings", "does not answer");
  await shoot("lost");
  await host.page.getByRole("link", { name: admins[1] }).click();
  await host.reads("standbys", "There is no standby");
  await host.reads("figures", "term2");
  await shoot("successor");
});

test("without the record and the standby the page says why, until the host goes on alone", async () => {
  leads[0] = startLead(0);
  await host.reads("standbys", "is in sync");
  assert.throws(() => command(admins[1], "alone", ...secret), /not waiting for a standby/);
  assert.throws(() => command(admins, "alone", ...secret), /one address/);
  etcd.stop();
  await statusSays(/CANNOT REACH THE RECORD/);
  await leads[0].stop("SIGKILL");
  await host.reads("warnings", "hirsel alone");
  await shoot("awaiting");
  command(admins[1], "alone", ...secret);
  await host.page.locator("body:not(.unheard)").waitFor();
  await statusSays(/a second; /);
});
