// Questions about where things are.

import { type Flock, type Layout, type Point, type Scene, type Seat, foldNear } from "../scene";

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

export function nearest<Item extends Point>(
  items: readonly Item[],
  to: Point,
  wanted: (item: Item) => boolean = () => true,
): Item | null {
  let best: Item | null = null;
  for (const item of items) {
    if (wanted(item) && (!best || distance(item, to) < distance(best, to))) best = item;
  }
  return best;
}

/** A few strays are not worth a journey. */
const FLOCK_LEAST = 5;

export function nearestFlock({ flocks }: Scene, to: Point, owner: Seat): Flock | null {
  return nearest(flocks, to, (flock) => flock.owner === owner && flock.count >= FLOCK_LEAST);
}

/** The nearest opening in the next ring on a flock's way home. `gate` says that it is the fold's. */
export function nextOpening(layout: Layout, flock: Point): (Point & { gate: boolean }) | null {
  const fold = foldNear(layout, flock);
  const out = distance(flock, fold);
  const ring = fold.rings.filter(({ radius }) => radius < out).pop();
  const opening = ring && nearest(ring.openings, flock);
  return opening ? { ...opening, gate: ring === fold.rings[0] } : null;
}
