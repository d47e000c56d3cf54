// Measures a swing from every pointer event, by the events' own times. It adds up movements across
// the screen, in metres at the scale of the moment, so neither zoom nor a moving camera counts.

import type { Point } from "../scene";

/** A swing may ease off for this long before the release, and still count in full. */
const SWING_MS = 125;
/** Over less than this, whole pixels and events that come in bunches would pass for speed. */
const LEAST_SPAN_MS = 40;
const KEPT_MS = 1000;

interface Sample extends Point {
  ms: number;
}

type Sighting = Pick<PointerEvent, "clientX" | "clientY" | "timeStamp">;

export const STILL: Point = { x: 0, y: 0 };

export const speedOf = ({ x, y }: Point): number => Math.hypot(x, y);

function velocity(from: Sample, to: Sample): Point {
  const seconds = Math.max(to.ms - from.ms, LEAST_SPAN_MS) / 1000;
  return { x: (to.x - from.x) / seconds, y: (to.y - from.y) / seconds };
}

/** The pointer's path since it was pressed. Velocities are in metres a second. */
export class Trail {
  private readonly samples: Sample[];

  constructor(private lastEvent: Sighting) {
    this.samples = [{ ...STILL, ms: lastEvent.timeStamp }];
  }

  private get last(): Sample {
    return this.samples[this.samples.length - 1];
  }

  /** Over plain HTTP, a browser keeps the events between frames to itself. */
  follow(event: PointerEvent, pxPerM: number): void {
    const between = event.getCoalescedEvents?.() ?? [];
    for (const one of between.length ? between : [event]) this.add(one, pxPerM);
  }

  private add(event: Sighting, pxPerM: number): void {
    const { last, lastEvent, samples } = this;
    samples.push({
      x: last.x + (event.clientX - lastEvent.clientX) / pxPerM,
      y: last.y + (event.clientY - lastEvent.clientY) / pxPerM,
      ms: Math.max(event.timeStamp, last.ms),
    });
    this.lastEvent = event;
    while (samples[1].ms < event.timeStamp - KEPT_MS) samples.shift();
  }

  /** A pointer that has stopped says nothing. */
  speedAt(ms: number): number {
    return ms - this.last.ms > LEAST_SPAN_MS ? 0 : speedOf(this.latest());
  }

  /** The game's measure. */
  fastest(): Point {
    let best = STILL;
    this.samples.forEach((sample, index) => {
      if (sample.ms < this.last.ms - SWING_MS) return;
      const one = velocity(this.before(index, LEAST_SPAN_MS), sample);
      if (speedOf(one) > speedOf(best)) best = one;
    });
    return best;
  }

  /** Over at least `spanMs`, up to the last event. */
  latest(spanMs = LEAST_SPAN_MS): Point {
    return velocity(this.before(this.samples.length - 1, spanMs), this.last);
  }

  /** The latest sample that is that long before another, or else the first. */
  private before(index: number, spanMs: number): Sample {
    const { samples } = this;
    let earlier = index;
    while (earlier > 0 && samples[earlier].ms > samples[index].ms - spanMs) earlier--;
    return samples[earlier];
  }
}
