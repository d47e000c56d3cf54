// Fingers and invitations on a phone, in real Chromium against a real cluster.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startCluster } from "./support/servers.mjs";
import { PHONE, Visitor, distance, launch } from "./support/visitor.mjs";

const [browser, cluster] = await Promise.all([launch(), startCluster("--house-dogs", 0)]);
after(() => Promise.all([browser.close(), cluster.stop()]));

const arrive = (url) => Visitor.arrive(browser, url, PHONE);
const friendPin = ({ page }) => page.locator(".pointer.friend");
const THUMB = { x: 195, y: 560 };

const moss = await arrive(`${cluster.url}?near=300,300`);
const { dog: start } = await moss.join("Moss, the 2nd");
await moss.press("Invite");
const link = await moss.page.inputValue("#invite-link");
await moss.page.keyboard.press("Escape");
const cap = await arrive(link);

test("a friend starts beside the inviter, and not on top", async () => {
  const { dog } = await cap.join("Cap");
  assert.equal(Math.round(distance(dog, start)), 6);
  assert.equal(await friendPin(cap).isVisible(), false);
});

test("a finger that is held still takes the dog back", async () => {
  await moss.page.tap("#autopilot");
  await moss.until(({ autopilot }) => autopilot);
  await moss.touch(THUMB);
  await moss.until(({ autopilot }) => !autopilot);
});

test("it steers on when a stray finger has lifted", async () => {
  const stray = { x: 60, y: 400 };
  await moss.touch(THUMB, stray);
  const stopped = await moss.until(({ dog }) => dog.speed === 0);
  const touchPoints = [{ ...stray, id: 1 }];
  await moss.fingers.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints });
  await moss.until(({ dog }) => dog.y > stopped.dog.y + 25);
});

test("a pin leads to an inviter who is off the screen", async () => {
  const pin = friendPin(cap).filter({ hasText: /Friend \d+ m/ });
  await cap.until(async () => (await pin.boundingBox())?.y > PHONE.viewport.height / 2);
  await moss.touch();
});

test("a tab that has a dog says why the link has not moved it, and has the pin", async () => {
  await cap.page.goto(link);
  await cap.reads("toast", "You already have a dog here");
  await friendPin(cap).waitFor();
});

test("the pin does not lead to a stranger in the inviter's seat", async () => {
  await cap.page.goto(link.replace("Moss", "Meg"));
  const { seat } = await moss.playing();
  await cap.page.waitForFunction((seat) => window.hirsel?.showing?.client.player(seat), seat);
  await cap.until(({ dogs }) => dogs.length === 2);
  await cap.page.evaluate(() => new Promise(requestAnimationFrame));
  assert.equal(await friendPin(cap).isVisible(), false);
  await Promise.all([moss.depart(), cap.depart()]);
});
