// How the camera moves: it trails a dog, glides to a subject, or is dragged, and it zooms smoothly
// between a close view and the whole valley.

import type { Camera } from "../picture/camera";
import type { Layout, Point } from "../scene";
import { reducedMotion } from "./dom";
import { between, clamp, distance } from "./places";

/** The usual view holds as much ground as a square of this side, whatever the screen's shape. */
const USUAL_VIEW_M = 60;
const ZOOM_PER_S = 7;
const GLIDE_PER_S = 2;

// The cursor is a place on the screen, so a camera fixed to the dog would turn the least offset into
// a sprint. With slack the dog can reach the cursor and stop, and with lag a walk is easy to hold.
const SLACK_M = 3;
const TRAIL_PER_S = 1.1;
/** The most that it lags and that it leans, as shares of the screen's shorter side. */
const LEASH = 0.24;
const LEAN = 0.13;
const LEAN_WITHIN_M = 36;

export class Lens {
  /** The scale wanted, as a multiple of the usual one. */
  private zoom = 1;
  private centre: Point | null = null;
  private settled = false;
  /** While it is set, the whole valley is shown; `zoom` waits for the return. */
  wide = false;

  constructor(readonly camera: Camera) {}

  private get usualPxPerM(): number {
    return Math.sqrt(this.camera.widthPx * this.camera.heightPx) / USUAL_VIEW_M;
  }

  zoomBy(factor: number): void {
    if (this.wide) this.zoom = this.camera.pxPerM / this.usualPxPerM;
    this.wide = false;
    this.zoom *= factor;
  }

  jumpTo({ x, y }: Point): void {
    this.centre = { x, y };
  }

  panBy(xPx: number, yPx: number): void {
    const { x, y, pxPerM } = this.camera;
    this.centre = { x: x + xPx / pxPerM, y: y + yPx / pxPerM };
    Object.assign(this.camera, this.centre);
  }

  /** Leans toward the dog's flock, if that is close, since the lag would hide the way ahead. */
  trail(dog: Point, flock: Point | null, elapsedS: number): void {
    const sideM = Math.min(this.camera.widthM, this.camera.heightM);
    const leashM = LEASH * sideM;
    const apartM = flock ? distance(flock, dog) : 0;
    const leanM = clamp(Math.min(apartM, LEAN_WITHIN_M - apartM) / 2, 0, LEAN * sideM);
    const subject = flock && leanM > 0 ? between(dog, flock, leanM / apartM) : dog;
    const gapM = this.centre ? distance(this.centre, subject) : 0;
    const easedM = SLACK_M + (gapM - SLACK_M) * Math.exp(-TRAIL_PER_S * elapsedS);
    const leftM = gapM > 3 * leashM ? 0 : Math.min(gapM, easedM, leashM);
    this.approach(subject, gapM > 0 ? leftM / gapM : 0);
  }

  glide(subject: Point, elapsedS: number): void {
    const cut = reducedMotion() && !this.camera.sees(subject.x, subject.y);
    this.approach(subject, cut ? 0 : Math.exp(-GLIDE_PER_S * elapsedS));
  }

  /** Sets the camera for this frame. The wider the view, the nearer it is held to the middle. */
  focus(layout: Layout, elapsedS: number): void {
    const { camera, usualPxPerM } = this;
    const widest = camera.fitting(layout.radius);
    this.zoom = camera.allowed(this.zoom * usualPxPerM, layout.radius) / usualPxPerM;
    const wanted = this.wide ? widest : this.zoom * usualPxPerM;
    const left = this.settled && !reducedMotion() ? Math.exp(-ZOOM_PER_S * elapsedS) : 0;
    camera.pxPerM = wanted * (camera.pxPerM / wanted) ** left;
    this.settled = true;

    const rangeM = layout.radius * Math.min(1, 1.15 * (1 - widest / camera.pxPerM));
    const { x, y } = layout.centre;
    const centre = this.centre ?? layout.centre;
    camera.x = clamp(centre.x, x - rangeM, x + rangeM);
    camera.y = clamp(centre.y, y - rangeM, y + rangeM);
  }

  /** Leaves this share of the way still to go. */
  private approach(to: Point, left: number): void {
    this.centre = between(to, this.centre ?? to, left);
  }
}
