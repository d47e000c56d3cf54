// The game as a player meets it: real Chromium, and a real cluster of two shards.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PADDOCK, seed, startCluster, startProxy, startStaticHost } from "./support/servers.mjs";
import { DESK, PHONE, PLAIN_HOST, Visitor, distance, launch } from "./support/visitor.mjs";

console.log(`seed ${seed}`);
let browser;
let cluster;

before(async () => {
  [browser, cluster] = await Promise.all([launch(), startCluster("--valley", PADDOCK)]);
});

after(() => Promise.all([browser?.close(), cluster?.stop()]));

/** A visitor who leaves when the test ends, and fails it if the page threw anything. */
async function visit(context, ...where) {
  const visitor = await Visitor.arrive(browser, ...where);
  context.after(() => visitor.depart());
  return visitor;
}

const marks = ({ flocks, seat }) => flocks.filter(({ owner }) => owner === seat);
const ownDogBarked = ({ dog }) => dog.barkAge < 1000;
const sees = (name) => (seen) => seen.dogs.find((dog) => dog.name === name);

test("a newcomer with a mouse plays a day's first flock", async (context) => {
  const moss = await visit(context, cluster.url);
  const { page } = moss;
  const { seat } = await moss.join("Moss");
  assert.equal(cluster.status().shards.length, 2);

  await context.test("the guide leads from running to marking a flock and barking", async () => {
    await moss.reads("guide-count", "1 of 4");
    // A page that stalls just as a flock takes its mark shows no event, so it may take a second.
    const taughtToBark = () => page.evaluate(() => passingTexts["guide-count"].includes("3 of 4"));
    await moss.until(taughtToBark, (seen) => moss.herd(seen));
    await page.mouse.click(DESK.viewport.width / 2, DESK.viewport.height / 2);
    await moss.until(ownDogBarked);
    await moss.reads("guide-count", "4 of 4");
  });

  /** Leaves the dog standing with a flock of its own, upsets the page, and finds both again. */
  async function keepsTheDog(upset) {
    let earlier;
    do {
      await moss.markAFlock();
      await page.hover("#help-button");
      earlier = await moss.standing();
    } while (marks(earlier).length === 0);
    await upset();
    await moss.playing();
    // A flock that has strayed into the fold meanwhile shows its mark by scoring.
    const later = await moss.until((seen) => marks(seen).length > 0 || seen.score > earlier.score);
    assert.equal(later.seat, seat);
    assert.ok(distance(later.dog, earlier.dog) < 1);
  }

  await context.test("a refresh keeps the dog and its marks", () =>
    keepsTheDog(() => page.reload()),
  );

  await context.test("so does a gateway that is killed and started again", () =>
    keepsTheDog(async () => {
      await page.evaluate(() => {
        window.hirsel.showing.client.listen(({ type, resumed }) => {
          if (type === "welcome") window.resumed = resumed;
        });
      });
      process.kill(cluster.status().gateways[0].pid, "SIGKILL");
      await moss.until(() => page.evaluate(() => window.resumed));
    }),
  );

  await context.test("so does a tab that the browser puts to sleep", () =>
    keepsTheDog(async () => {
      const tab = await page.context().newCDPSession(page);
      await tab.send("Page.setWebLifecycleState", { state: "frozen" });
      // Long enough for the gateway to stop sending to it.
      const wakesAt = cluster.status().tick + 60;
      while (cluster.status().tick < wakesAt) await sleep(200);
      await tab.send("Page.setWebLifecycleState", { state: "active" });
    }),
  );

  await context.test("sheep driven into the fold score, and the guide is over", async () => {
    await moss.score();
    await moss.reads("leaders", "Moss");
    // The guide never hears of a flock that went in while the page was away.
    await moss.until(
      () => page.isHidden("#guide"),
      (seen) => moss.herd(seen, 4),
    );
  });

  await context.test("a lost WebGL context is explained, and the picture returns", async () => {
    await page.evaluate(() => {
      const gl = document.querySelector("#valley").getContext("webgl2");
      window.loser = gl.getExtension("WEBGL_lose_context");
      window.loser.loseContext();
    });
    await moss.reads("notice", "taken the picture away");
    await page.evaluate(() => window.loser.restoreContext());
    await page.locator("#notice").waitFor({ state: "hidden" });
    assert.ok((await moss.coloursInThePicture()) > 50);
  });

  await context.test("there is sound until it is muted", async () => {
    await page.evaluate(() => {
      const { start } = OscillatorNode.prototype;
      OscillatorNode.prototype.start = function (at) {
        window.speakers = this.context;
        start.call(this, at);
      };
    });
    const speakersAre = (state) => () => page.evaluate((s) => window.speakers?.state === s, state);
    await moss.until(speakersAre("running"), () => page.keyboard.press("Space"));
    await moss.press("Mute");
    await moss.until(speakersAre("suspended"));
  });

  await context.test("the keys steer, and take the dog back from the AI", async () => {
    await moss.press("Run it for me");
    await moss.reads("caption", "Click to take over");
    const { dog, layout } = await moss.until(({ autopilot }) => autopilot);
    const [key, sign] = dog.x > layout.centre.x ? ["ArrowLeft", -1] : ["d", 1];
    await page.keyboard.down(key);
    await moss.until((seen) => !seen.autopilot && sign * (seen.dog.x - dog.x) > 10);
    await page.keyboard.up(key);
    await moss.standing();
  });

  await context.test(
    "a watcher has no seat, follows the leader, and can look away",
    async (inner) => {
      const watcher = await visit(inner, `${cluster.url}?watch`);
      await watcher.reads("caption", "Following Moss");
      const following = await watcher.until(
        ({ dogs: [dog], camera }) => dog && distance(dog, camera) < 2,
      );
      assert.equal(following.seat, 0);
      assert.equal(cluster.status().players, 1);
      await watcher.page.click("#map");
      await watcher.until(({ camera, layout }) => distance(camera, layout.centre) < 5);
      await watcher.press(/Moss/);
      await watcher.until(({ camera }) => distance(camera, following.camera) < 5);
    },
  );
});

test("touch alone steers, barks, scores and zooms", async (context) => {
  const fly = await visit(context, cluster.url, PHONE);
  await fly.join("Fly");
  // On iOS, a finger held on anything that can be selected raises the loupe.
  const selection = (canvas) => getComputedStyle(canvas).userSelect;
  assert.equal(await fly.page.locator("#valley").evaluate(selection), "none");
  await fly.markAFlock();
  await fly.touch();
  await fly.press("Bark");
  await fly.until(ownDogBarked);
  await fly.score();

  await fly.touch();
  const { camera } = await fly.playing();
  const apart = (px) => [-px, px].map((offPx) => ({ x: 180, y: 400 + offPx }));
  await fly.touch(...apart(120));
  await fly.touch(...apart(30));
  await fly.until((seen) => seen.camera.pxPerM < camera.pxPerM / 2);
});

test("under a path prefix, over plain HTTP, with storage blocked", async (context) => {
  const proxy = await startProxy("/games/sheep/", cluster.port);
  const url = `http://${PLAIN_HOST}:${proxy.port}/games/sheep/`;
  const blockStorage = () => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  };
  const markup = "<img src=x> & Nell";
  const nell = await visit(context, url, DESK, blockStorage);
  const { seat } = await nell.join(markup);
  assert.equal(await nell.page.evaluate(() => isSecureContext || "clipboard" in navigator), false);

  await context.test(
    "a friend's link starts them nearby, and each sees the other",
    async (inner) => {
      await nell.press("Invite");
      await nell.press("Copy");
      await nell.reads("invite-note", "Copied");
      const link = await nell.page.inputValue("#invite-link");
      const { dog } = await nell.playing();
      assert.ok(link.startsWith(url));
      await nell.page.keyboard.press("Escape");

      const cap = await visit(inner, link);
      const arrival = await cap.join("Cap");
      // A newcomer is put down clear of any marked flock.
      assert.ok(distance(arrival.dog, dog) < 35);
      await cap.until(sees(markup));
      await nell.until(sees("Cap"));
      // Along the ring of grass: it may have started right against the fold's fence.
      const [{ x, y }, { centre }] = [arrival.dog, arrival.layout];
      const share = 12 / distance(arrival.dog, centre);
      const ahead = { x: x + share * (centre.y - y), y: y + share * (x - centre.x) };
      await cap.until(
        (seen) => distance(seen.dog, arrival.dog) > 9,
        (seen) => cap.pointAt(ahead, seen),
      );
      await nell.until((seen) => sees("Cap")(seen) && distance(sees("Cap")(seen), arrival.dog) > 8);
    },
  );

  await context.test("a dropped connection resumes, and a newer version is announced", async () => {
    proxy.cut();
    await nell.reads("toast", "waiting for you");
    assert.equal((await nell.playing()).seat, seat);
    proxy.version = "0123456789ab";
    proxy.cut();
    await nell.reads("notice", "newer version");
    assert.deepEqual(proxy.strays, []);
  });
});

test("?local needs only a static host, and the mouse marks a flock and scores", async (context) => {
  const alone = await visit(context, `${await startStaticHost()}?local`);
  await alone.playing();
  await alone.until(({ dogs }) => dogs.length > 1);
  await alone.markAFlock();
  await alone.score();
});

test("a full valley says so, lets the next in when it can, and ends its day", async (context) => {
  const small = await startCluster("--valley", PADDOCK, "--max-players", 1, "--day", "10s");
  context.after(() => small.stop());
  const first = await visit(context, small.url);
  await first.join("First");
  const second = await visit(context, small.url);
  await second.enter("Second");
  await second.reads("notice", "The valley is full");
  assert.ok(await second.page.isVisible("#notice-ways"));
  await first.press("How to play");
  await first.press("Leave");
  await first.reads("start", "Hirsel");
  assert.equal(await first.page.inputValue("#name"), "First");
  await first.page.goto("about:blank");
  await second.playing();
  await second.reads("tables", "The day is done");
  // This valley records nothing, so the page has no recording to ask for.
  assert.equal(await second.page.getAttribute("#tables-recording", "href"), null);

  // With the server gone, a link would lead only to the browser's own error page.
  await small.stop();
  await second.reads("notice", "Trying again");
  assert.equal(await second.page.locator("#notice a:visible").count(), 0);
});

test("an identity is copied, and carried to another browser", async (context) => {
  const identityAt = ({ seat }) =>
    JSON.parse(cluster.command("players", "--json")).players.find((row) => row.seat === seat)
      .identity;
  const home = await visit(context, cluster.url);
  const identity = identityAt(await home.join("Gyp"));
  await home.press("How to play");
  await home.press("Your identity");
  await home.press("Copy");
  await home.reads("identity-note", "Copied");
  await home.page.context().grantPermissions(["clipboard-read"]);
  const code = await home.page.evaluate(() => navigator.clipboard.readText());
  await home.page.goto("about:blank");

  const away = await visit(context, cluster.url);
  await away.press("Played before?");
  const former = await away.page.inputValue("#identity-code");
  const offer = async (text, answer) => {
    await away.page.getByLabel("A saved identity").fill(text);
    await away.page.keyboard.press("Enter");
    await away.reads("identity-note", answer);
    return away.page.inputValue("#identity-code");
  };
  const mistyped = (code[0] === "0" ? "1" : "0") + code.slice(1);
  for (const wrong of [mistyped, code.slice(0, -1), `${code}0`, identity]) {
    assert.equal(await offer(wrong, "has a mistake"), former);
  }
  assert.equal(await offer(` ${code.toUpperCase().replaceAll("-", " ")} `, former), code);
  await away.page.reload();
  assert.equal(identityAt(await away.join("Gyp")), identity);
});

test("a page whose files are refused during an upgrade says so", async (context) => {
  const visitor = await visit(context, "about:blank");
  const { page } = visitor;
  await page.route("**/version.txt", (route) => route.fulfill({ body: "0123456789ab" }));
  for (const [name, id, text] of [
    ["main.js", "unloaded", "being upgraded"],
    ["style.css", "unloaded", "being upgraded"],
    ["play.wasm", "notice", "newer version"],
  ]) {
    const url = `${cluster.url}${name}?v=0123456789ab`;
    await page.route(`**/${name}?*`, (route) => route.continue({ url }));
    await page.goto(`${cluster.url}?watch`);
    await visitor.reads(id, text);
    await page.unroute(`**/${name}?*`);
  }
  assert.equal(await page.locator("#unloaded").evaluate((note) => note.checkVisibility()), false);
});

test("a browser without WebGL2 is told so", async (context) => {
  const visitor = await visit(context, cluster.url, DESK, () => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await visitor.reads("notice", "needs WebGL2");
});
