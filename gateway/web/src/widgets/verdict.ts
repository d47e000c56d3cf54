// How a day came out, in a sentence or two.

import type { Seat } from "../base/scene";
import { grouped, ordinal } from "../base/words";
import type { Standings } from "../client/types";

const NAMED_MOST = 3;

interface Scorer {
  rank: number | null;
  name: string;
  score: number;
  assisted?: boolean;
}

/** `unit` follows a number of points, and `leaders` share the first rank. */
export function firstPlace(best: Scorer[], leaders: number, unit: string, isOver = true): string {
  if (!leaders) return best.length ? "Nobody scored without the autopilot." : "Nobody scored.";
  const names = best
    .filter(({ rank }) => rank === 1)
    .map(({ name, assisted }) => (assisted ? `${name} (autopilot)` : name));
  const points = `${grouped(best[0].score)} ${unit}`;
  if (leaders === 1) return `${names[0]} ${isOver ? "won" : "leads"}, with ${points}.`;
  const [named, last] =
    leaders > NAMED_MOST
      ? [names[0], `${grouped(leaders - 1)} others`]
      : [names.slice(0, -1).join(", "), names[names.length - 1]];
  return `${named} and ${last} ${isOver ? "shared" : "share"} first place, with ${points} each.`;
}

export function verdictOn(
  { best, leaders, own, scorers }: Standings,
  seat: Seat,
  unit: string,
): string {
  if (own?.rank === 1) {
    const others = best.filter((row) => row.seat !== seat);
    return firstPlace([{ ...own, name: "You" }, ...others], leaders, unit);
  }
  const first = firstPlace(best, leaders, unit);
  if (!own) return first;
  const place = own.rank ? `came ${ordinal(own.rank)} of ${grouped(scorers)}` : "were not ranked";
  return `${first} You ${place}, with ${grouped(own.score)}.`;
}
