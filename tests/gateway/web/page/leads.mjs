// What a host sees of two leads on a real etcd, as first one and then everything else is lost.
// SHOTS names a folder for pictures of it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { LOOPBACK, PADDOCK, freeAddress, startEtcd, startHirsel } from "./support/servers.mjs";
import { DESK, Visitor, launch } from "./support/visitor.mjs";
import { eventually, passes, settledRoles } from "./support/waiting.mjs";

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
const statusSays = (pattern) => passes(() => assert.match(command(admins, "status"), pattern));
const roles = () => settledRoles(admins, () => JSON.parse(command(admins, "status", "--json")));

const leads = [startLead(0)];
const browser = await launch();
const host = await Visitor.arrive(browser, "about:blank", WINDOW);
const shoot = (name) => SHOTS && host.page.screenshot({ path: `${SHOTS}/${name}.png` });
after(async () => {
  etcd.stop();
  await Promise.all([browser.close(), ...leads.map((lead) => lead.stop("SIGKILL"))]);
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  assert.deepEqual(host.faults, []);
});

/** Once the page has come to the lead, and shows its standby in sync. */
const rolesOnThePage = () =>
  eventually(async () => {
    await host.reads("standbys", "is in sync");
    const now = await roles();
    return new URL(host.page.url()).host === admins[now.lead] && now;
  });

test("the status and the metrics show the term and the standby", async () => {
  await statusSays(/Lead +term 1; NO STANDBY/);
  assert.match(await get(admins[0], "metrics"), /^hirsel_standbys_in_sync 0$/m);
  leads.push(startLead(1));
  await statusSays(/Standby .*; in sync/);
  await passes(async () => {
    const { term, lead, standby } = await roles();
    const metrics = await get(admins[lead], "metrics");
    const figures = { term, standbys: 1, standbys_in_sync: 1, record_reachable: 1 };
    for (const [name, value] of Object.entries(figures)) {
      assert.match(metrics, new RegExp(`^hirsel_${name} ${value}$`, "m"));
    }
    const listed = JSON.parse(await get(admins[lead], "targets")).map(({ labels }) => labels.role);
    assert.deepEqual(listed, ["lead", "lead"]);
    assert.deepEqual(JSON.parse(await get(admins[standby], "targets")), []);
  });
});

test("a standby's page goes to the lead's, but only links to it under another name", async () => {
  const { pass } = await eventually(async () => {
    const { lead, standby } = await roles();
    const page = JSON.parse(command([admins[standby], admins[lead]], "admin", "--json", ...secret));
    return new URL(page.url).host === admins[lead] && page;
  });
  await eventually(async () => {
    const { lead, standby } = await roles();
    const tunnel = `http://${admins[standby].replace(LOOPBACK, "localhost")}/`;
    if (host.page.url() !== tunnel) await host.page.goto(`${tunnel}#pass=${pass}`);
    return host.page.getByText(`Go to the lead at ${admins[lead]}`).isVisible();
  });
  await shoot("tunnel");
  const { standby } = await roles();
  await host.page.goto(`http://${admins[standby]}/#pass=${pass}`, { waitUntil: "commit" });
  await rolesOnThePage();
  await shoot("in-sync");
});

test("a lost lead's page links to its successor, with the pass", async () => {
  const { term, lead, standby } = await rolesOnThePage();
  await leads[lead].stop("SIGKILL");
  await host.reads("warnings", "does not answer");
  await shoot("lost");
  await host.page.getByRole("link", { name: admins[standby] }).click();
  await host.reads("standbys", "There is no standby");
  await host.reads("figures", `term${term + 1}`);
  await shoot("successor");
  leads[lead] = startLead(lead);
});

test("without the record and the standby the page says why, until the host goes on alone", async () => {
  const goAlone = (to) => command(to, "alone", ...secret);
  await passes(async () => {
    const { lead } = await roles();
    assert.throws(() => goAlone(admins[lead]), /not waiting for a standby/);
  });
  assert.throws(() => goAlone(admins), /one address/);
  const { lead, standby } = await rolesOnThePage();
  etcd.stop();
  await statusSays(/CANNOT REACH THE RECORD/);
  await leads[standby].stop("SIGKILL");
  await host.reads("warnings", "hirsel alone");
  await shoot("awaiting");
  goAlone(admins[lead]);
  await host.page.locator("body:not(.unheard)").waitFor();
  await statusSays(/a second; /);
});
