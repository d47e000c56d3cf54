// plot.ts: props that have been given their places, in the layers that draw them.

import type { Point } from "../scene";
import type { Camera } from "./camera";
import { Dice, TURN } from "./chance";
import type { Batch } from "./layer";
import { Prop } from "./shaders/props";

interface Placed extends Point {
  kind: number;
  radius: number;
  angle: number;
  seed: number;
  /** Its length over its width. */
  stretch: number;
  /** From dark to light. A tree's is over 1 if it has turned. */
  tone: number;
  /** Higher ones are drawn later. */
  height: number;
  /** It is left out below this many pixels to a metre. */
  leastZoom: number;
}

export type Manner = Partial<Omit<Placed, "kind" | "x" | "y" | "radius">>;

export const DETAIL_ZOOM = 3;

export function offset(from: Point, angle: number, distance: number): Point {
  return { x: from.x + Math.cos(angle) * distance, y: from.y + Math.sin(angle) * distance };
}

export class Plot {
  readonly tracks: Placed[] = [];
  readonly ponds: Placed[] = [];
  readonly built: Placed[] = [];
  readonly bushes: Placed[] = [];
  readonly trees: Placed[] = [];
  readonly dice: Dice = new Dice(7);

  put(into: Placed[], kind: number, at: Point, radius: number, manner: Manner): void {
    const { dice } = this;
    into.push({
      kind,
      x: at.x,
      y: at.y,
      radius,
      angle: manner.angle ?? dice.between(0, TURN),
      seed: manner.seed ?? dice.roll(),
      stretch: manner.stretch ?? 1,
      tone: manner.tone ?? dice.roll(),
      height: manner.height ?? 0,
      leastZoom: manner.leastZoom ?? 0,
    });
  }

  plantTree(at: Point, radius: number): void {
    const tone = this.dice.roll() < 0.04 ? 2 : this.dice.roll();
    this.put(this.trees, Prop.tree, at, radius, { tone });
  }
}

/** Refills a batch with those of the props that the camera can see. */
export function gatherProps(batch: Batch, props: readonly Placed[], camera: Camera): Float32Array {
  batch.clear();
  for (const prop of props) {
    const reach = prop.radius * (prop.stretch + 1.2);
    if (camera.pxPerM < prop.leastZoom || !camera.sees(prop.x, prop.y, reach)) continue;
    batch.add(prop.x, prop.y, prop.radius, prop.angle);
    batch.add(prop.kind, prop.seed, prop.stretch, prop.tone);
  }
  return batch.filled;
}
