// Where in a recording the viewer is, and the clock that the page's client runs on.
// The client takes this for a live valley whose time speeds up, stops and leaps. Its ticks only
// ever rise: a seek is a leap ahead, which the client takes as a cut.

import { clamp } from "../base/geometry";
import type { Camera } from "../render/camera";
import type { Box, Recording } from "./recording";

const LEAP_TICKS = 120;
/** Played unseen before the frame that is sought, so that everything faces the way it is going. */
const RUN_UP_FRAMES = 5;
const PREFETCH_S = 2;
const LONGEST_STEP_MS = 500;
/** The view is this much wider than the camera's on each side, and moves by the same steps. */
const MARGIN_M = 16;

export class Playhead {
  /** In frames. It stands still while bytes are awaited. */
  position = 0;
  playing = true;
  speed = 1;
  /** Whether the picture is not yet that of `position`. */
  seeking = true;
  waiting = false;
  clockMs = 0;
  private sent = { frame: 0, tick: 0, view: "" };
  private lastMs = 0;

  constructor(
    private readonly recording: Recording,
    private readonly camera: Camera,
  ) {}

  get last(): number {
    return this.recording.about.frames - 1;
  }

  seek(frame: number): void {
    this.position = clamp(Math.round(frame), 0, this.last);
    this.seeking = true;
  }

  step(frames: number): void {
    this.playing = false;
    this.seek(Math.floor(this.position) + frames);
  }

  toggle(): void {
    this.playing = !this.playing;
    if (this.playing && this.position >= this.last) this.seek(0);
  }

  /** Once for each picture. `runClient` moves the client on to a time, without drawing. */
  advance(nowMs: number, runClient: (clockMs: number) => void): void {
    const { framesPerS } = this.recording.about;
    const passed = (Math.min(nowMs - this.lastMs, LONGEST_STEP_MS) / 1000) * framesPerS;
    this.lastMs = nowMs;
    const { view } = this;
    if (this.seeking || (!this.playing && `${view}` !== this.sent.view)) {
      this.waiting = !this.cut(view, runClient);
      this.seeking &&= this.waiting;
    } else if (this.playing) {
      this.waiting = !this.playTo(Math.min(this.position + passed * this.speed, this.last), view);
      this.playing = this.position < this.last;
      this.recording.prefetch(this.position + PREFETCH_S * framesPerS * this.speed, view);
    }
    this.recording.answerClient();
  }

  private get view(): Box {
    const { x, y, widthM, heightM } = this.camera;
    const below = (metres: number): number => (Math.floor(metres / MARGIN_M) - 1) * MARGIN_M;
    const above = (metres: number): number => -below(-metres);
    const [across, down] = [widthM / 2, heightM / 2];
    return [below(x - across), below(y - down), above(x + across), above(y + down)];
  }

  private get msPerTick(): number {
    const { framesPerS, ticksPerFrame } = this.recording.about;
    return 1000 / (framesPerS * ticksPerFrame);
  }

  /** A snapshot always comes at its own tick's time, so the client sees no jitter. */
  private send(frame: number, tick: number, view: Box): boolean {
    const before = this.clockMs;
    this.clockMs = tick * this.msPerTick;
    const shown = this.recording.show(frame, tick, view);
    if (shown) this.sent = { frame, tick, view: `${view}` };
    else this.clockMs = before;
    return shown;
  }

  private playTo(position: number, view: Box): boolean {
    const { frame, tick } = this.sent;
    const tickAt = (at: number): number => tick + (at - frame) * this.recording.about.ticksPerFrame;
    const due = Math.floor(position);
    if (due > frame && !this.send(due, tickAt(due), view)) return false;
    this.position = position;
    this.clockMs = tickAt(position) * this.msPerTick;
    return true;
  }

  private cut(view: Box, runClient: (clockMs: number) => void): boolean {
    const sought = Math.floor(this.position);
    const first = sought - Math.min(RUN_UP_FRAMES, sought % this.recording.about.segmentFrames);
    if (!this.send(first, this.sent.tick + LEAP_TICKS, view)) return false;
    for (let frame = first; frame <= sought && this.playTo(frame, view); frame++) {
      runClient(this.clockMs);
    }
    return true;
  }
}
