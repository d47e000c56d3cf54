// No control or card covers another, at any size of window.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  faultsAt,
  faultsOfGame,
  faultsOfPractice,
  faultsOfSheets,
  measureGame,
} from "./support/layout_checks.mjs";
import { PADDOCK, startCluster } from "./support/servers.mjs";
import { PHONE, Visitor, launch } from "./support/visitor.mjs";

const [browser, cluster] = await Promise.all([launch(), startCluster("--valley", PADDOCK)]);
after(() => Promise.all([browser.close(), cluster.stop()]));

async function visit(context, address) {
  const device = { ...PHONE, isMobile: false, deviceScaleFactor: 0.1 };
  const visitor = await Visitor.arrive(browser, cluster.url + address, device);
  context.after(() => visitor.depart());
  return visitor;
}

test("playing", async (context) => {
  const player = await visit(context, "");
  await player.enter("Moss");
  assert.deepEqual(await faultsOfGame(player), {});

  await context.test("a button that is out of place is found", async () => {
    await player.page.locator("#bark").evaluate(({ style }) => {
      style.cssText = "position: fixed; top: 0; right: 0";
    });
    const faults = await faultsAt([[640, 280]], player, measureGame);
    assert.equal(faults["help-button meets bark"], "at 640x280");
  });
});

test("watching", async (context) => {
  assert.deepEqual(await faultsOfGame(await visit(context, "?watch")), {});
});

test("the pasture", async (context) => {
  assert.deepEqual(await faultsOfGame(await visit(context, "?local=pasture")), {});
});

test("the start card and the dialogs", async (context) => {
  assert.deepEqual(await faultsOfSheets(await visit(context, "")), {});
});

for (const field of ["paper", "tossing"]) {
  test(`practice: ${field}`, async (context) => {
    assert.deepEqual(await faultsOfPractice(await visit(context, `practice.html#${field}`)), {});
  });
}
