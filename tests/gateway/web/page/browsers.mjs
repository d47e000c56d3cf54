// The game in Firefox and WebKit, played by mouse and keys against a real cluster, and measured as
// it is in Chromium. `make browser-test` runs it, and leaves screenshots in build/.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { openFirefox, openWebKit } from "./support/drivers.mjs";
import { faultsOfGame, faultsOfPractice, faultsOfSheets } from "./support/layout_checks.mjs";
import { PADDOCK, startCluster } from "./support/servers.mjs";
import { Visitor } from "./support/visitor.mjs";
import { eventually } from "./support/waiting.mjs";

const WINDOW = { width: 568, height: 400 };

class DrivenVisitor extends Visitor {
  reads(id, text) {
    const read = (id) => {
      const element = document.getElementById(id);
      return element.checkVisibility({ visibilityProperty: true }) ? element.textContent : "";
    };
    return eventually(async () => (await this.page.evaluate(read, id)).match(text));
  }

  boxOf(id) {
    return this.page.evaluate((id) => document.getElementById(id).getBoundingClientRect(), id);
  }

  async click(id) {
    const { x, y, width, height } = await this.boxOf(id);
    await this.page.mouse.move(x + width / 2, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }
}

for (const [name, open] of Object.entries({ firefox: openFirefox, webkit: openWebKit })) {
  describe(name, () => {
    const moss = new DrivenVisitor();
    let [page, cluster] = [];

    before(async () => {
      [page, cluster] = await Promise.all([open(), startCluster("--valley", PADDOCK)]);
      moss.page = page;
      console.log(`${name} ${page.version}`);
      await page.setViewportSize(WINDOW);
    });
    after(() => Promise.all([page?.close(), cluster?.stop()]));

    const photograph = async (what) =>
      writeFileSync(`${process.env.BUILD}/${name}-${what}.png`, await page.screenshot(), "base64");

    test("the start card and the dialogs fit", async () => {
      await page.goto(cluster.url, { anySize: true });
      assert.deepEqual(await faultsOfSheets(moss), {});
    });

    test("a newcomer joins, marks a flock, barks and scores", async () => {
      await page.goto(cluster.url);
      await page.setViewportSize(WINDOW);
      await moss.reads("start", "Hirsel");
      await moss.click("name");
      await page.keyboard.type("Moss");
      await moss.click("play");
      await moss.playing();
      await moss.markAFlock();
      await page.keyboard.type(" ");
      await moss.until(({ dog }) => dog.barkAge < 1000);
      await moss.score();
      assert.match(cluster.command("standings"), /Moss/);
      assert.ok((await moss.coloursInThePicture()) > 100);
      await photograph("playing");
    });

    test("a refresh keeps the dog and its score", async () => {
      const { seat, score } = await moss.playing();
      await page.goto(cluster.url);
      await moss.until((seen) => seen.seat === seat && seen.score >= score);
    });

    test("the notice card is no taller than its words", async () => {
      cluster.command("kick", `${(await moss.playing()).seat}`);
      await moss.reads("notice", "sent you home");
      await photograph("notice");
      assert.ok((await moss.boxOf("notice")).height < 250);
    });

    for (const query of ["", "?watch", "?local=pasture"]) {
      test(`nothing covers anything at /${query}`, async () => {
        await page.goto(cluster.url + query, { anySize: true });
        assert.deepEqual(await faultsOfGame(moss), {});
      });
    }

    for (const field of ["paper", "tossing"]) {
      test(`nor in practice: ${field}`, async () => {
        await page.goto(`${cluster.url}practice.html?${field}#${field}`, { anySize: true });
        assert.deepEqual(await faultsOfPractice(moss), {});
      });
    }
  });
}
