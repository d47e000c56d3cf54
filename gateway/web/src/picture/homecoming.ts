// homecoming.ts: a sheep leaves the simulation at the fold's gate, but is shown trotting on into
// the straw.

import { type Effect, type Point, SHEEP_STRIDE, type Scene, Sheep } from "../scene";
import { ease } from "./chance";
import type { Batch } from "./layer";

const TROTTING_MOST = 500;
const TROT_S = 4.5;
const FADE_S = 1.5;
const SPEED = 2.4;
const STRIDES_PER_S = 1.9;
/** A sheep further than this from a homecoming is not the one that came home. */
const SAME_SHEEP_M = 1;

interface Trotter {
  /** One sheep of Scene.sheep. */
  sheep: Float32Array;
  ageS: number;
}

function sheepAt({ x, y }: Point, { sheep, sheepCount }: Scene): Float32Array | null {
  let nearest = -1;
  let least = SAME_SHEEP_M ** 2;
  for (let at = 0; at < sheepCount * SHEEP_STRIDE; at += SHEEP_STRIDE) {
    const squared = (sheep[at + Sheep.x] - x) ** 2 + (sheep[at + Sheep.y] - y) ** 2;
    if (squared > least) continue;
    nearest = at;
    least = squared;
  }
  return nearest < 0 ? null : sheep.slice(nearest, nearest + SHEEP_STRIDE);
}

/** Each sheep bears a little to its own side of the fold's centre, so a flock fans out. */
function trot({ sheep, ageS }: Trotter, centre: Point, elapsedS: number): void {
  const inward = Math.atan2(centre.y - sheep[Sheep.y], centre.x - sheep[Sheep.x]);
  const wanted = inward + (sheep[Sheep.seed] - 0.5) * 0.9;
  const heading = Math.atan2(
    sheep[Sheep.headingY] + 2 * elapsedS * Math.sin(wanted),
    sheep[Sheep.headingX] + 2 * elapsedS * Math.cos(wanted),
  );
  sheep[Sheep.headingX] = Math.cos(heading);
  sheep[Sheep.headingY] = Math.sin(heading);
  sheep[Sheep.speed] += (SPEED - sheep[Sheep.speed]) * Math.min(1, elapsedS);
  sheep[Sheep.x] += sheep[Sheep.headingX] * sheep[Sheep.speed] * elapsedS;
  sheep[Sheep.y] += sheep[Sheep.headingY] * sheep[Sheep.speed] * elapsedS;
  sheep[Sheep.gait] = (sheep[Sheep.gait] + STRIDES_PER_S * elapsedS) % 1;
  sheep[Sheep.markAge] += elapsedS;
  sheep[Sheep.opacity] = ease(TROT_S, TROT_S - FADE_S, ageS);
}

export class Homecoming {
  private readonly welcomed: WeakSet<Effect> = new WeakSet();
  private trotters: Trotter[] = [];

  /** In the form of Scene.sheep. */
  gather(batch: Batch, scene: Scene, elapsedS: number): Float32Array {
    for (const trotter of this.trotters) {
      trotter.ageS += elapsedS;
      trot(trotter, scene.layout.centre, elapsedS);
    }
    this.trotters = this.trotters.filter(({ ageS }) => ageS < TROT_S);
    for (const effect of scene.effects) {
      if (effect.kind !== "home" || this.welcomed.has(effect)) continue;
      this.welcomed.add(effect);
      const sheep = this.trotters.length < TROTTING_MOST ? sheepAt(effect, scene) : null;
      if (sheep) this.trotters.push({ sheep, ageS: 0 });
    }

    batch.clear();
    for (const { sheep } of this.trotters)
      for (let at = 0; at < SHEEP_STRIDE; at += 4)
        batch.add(sheep[at], sheep[at + 1], sheep[at + 2], sheep[at + 3]);
    return batch.filled;
  }
}
