// What the pages make of the valley's tables: the verdict on a day, and whom a camera follows.

import assert from "node:assert/strict";
import { test } from "node:test";
import { TENANCY_UNKNOWN } from "../../../../gateway/web/src/base/scene";
import { ordinal } from "../../../../gateway/web/src/base/words";
import { Following } from "../../../../gateway/web/src/page/following";
import { LeaderCamera } from "../../../../gateway/web/src/page/leader_camera";
import { verdictOn } from "../../../../gateway/web/src/widgets/verdict";

const row = (name, seat, rank, score) => ({ name, seat, tenancy: 1, rank, score });

test("the verdict names the winners, and says 'you' only to one of them", () => {
  const alone = { best: [row("Meg", 0, 1, 40), row("Ann", 2, 2, 32)], leaders: 1, scorers: 25 };
  const tied = {
    best: ["Ann", "Meg", "Tam"].map((name, i) => row(name, i + 1, 1, 6)),
    scorers: 12,
  };
  const two = { ...tied, best: tied.best.slice(0, 2), leaders: 2 };
  const first = { rank: 1, score: 6 };
  const each = "shared first place, with 6 sheep home each.";
  const won = "won, with 40 sheep home.";
  for (const [standings, seat, own, wanted] of [
    [alone, 0, null, `Meg ${won}`],
    [alone, 9, null, `Meg ${won}`],
    [alone, 9, { rank: 18, score: 3 }, `Meg ${won} You came 18th of 25, with 3.`],
    [{ ...alone, best: [row("Meg", 1, 1, 40)] }, 1, { rank: 1, score: 40 }, `You ${won}`],
    [two, 0, null, `Ann and Meg ${each}`],
    [two, 2, first, `You and Ann ${each}`],
    [{ ...tied, leaders: 3 }, 0, null, `Ann, Meg and Tam ${each}`],
    [{ ...tied, leaders: 12 }, 12, first, `You and 11 others ${each}`],
    [{ best: [] }, 0, null, "Nobody scored."],
    [alone, 9, { rank: 0, score: 50 }, `Meg ${won} You were not ranked, with 50.`],
    [{ best: [row("Meg", 1, 0, 9)], leaders: 0 }, 0, null, "Nobody scored without the autopilot."],
  ]) {
    assert.equal(verdictOn({ ...standings, own }, seat, "sheep home"), wanted);
  }
  assert.equal([1, 2, 3, 11, 22, 1013].map(ordinal).join(" "), "1st 2nd 3rd 11th 22nd 1,013th");
});

const dog = (seat, tenancy, x) => ({ seat, tenancy, name: "", x, y: 0 });
const sceneOf = (...avatars) => ({ avatars, summaries: [], layout: { centre: { x: 0, y: 0 } } });

/** A client that knows who has each seat only once `answer` says so. */
function clientWith(best = []) {
  const known = new Map();
  return {
    standings: { best },
    overview: null,
    player: (seat) => known.get(seat) ?? null,
    forgetPlayer: (seat) => known.delete(seat),
    keepInSight: () => {},
    answer: (player) => known.set(player.seat, player),
  };
}

test("a dog is followed out of sight, but not when its seat has changed hands", () => {
  for (const [tenancy, wanted] of [
    [1, { x: 500, y: 0 }],
    [2, null],
  ]) {
    const client = clientWith();
    client.answer(dog(7, 1));
    const following = new Following(client, dog(7, 1));
    following.update(sceneOf(dog(7, 1, 10)));
    const distant = sceneOf(dog(7, TENANCY_UNKNOWN, 500));
    following.update(distant);
    assert.equal(following.place.x, 10);
    client.answer(dog(7, tenancy));
    following.update(distant);
    assert.deepEqual([following.place, following.left], [wanted, wanted === null]);
  }
});

test("the leader is the best scorer who is still here, or else nobody", () => {
  const everyone = sceneOf(dog(1, 2, 10), dog(2, 1, 20));
  const aimedAt = (best, acceptsAnyone = true) => {
    const places = [];
    const leaderCamera = new LeaderCamera(clientWith(best), { glide: ({ x }) => places.push(x) });
    leaderCamera.acceptsAnyone = acceptsAnyone;
    leaderCamera.aim(everyone, 0.1);
    return places;
  };
  assert.deepEqual(aimedAt([row("Meg", 0, 1, 9), row("Ann", 2, 2, 5)]), [20]);
  assert.deepEqual(aimedAt([row("Meg", 0, 1, 9)]), []);
  assert.deepEqual(aimedAt([row("Meg, whose seat has just been taken", 1, 1, 9)]), []);
  assert.deepEqual(aimedAt([], false), []);
  assert.deepEqual(aimedAt([]), [10]);
});
