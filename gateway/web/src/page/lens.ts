// How the camera moves: it trails a dog, glides to a subject, or is dragged, and it zooms smoothly
// between a close view and the whole valley.

import type { Camera } from "../picture/camera";
import type { Layout, Point } from "../scene";
import { reducedMotion } from "./dom";
import { clamp, distance } from "./places";

/** The usual view holds as much ground as a square of this side, whatever the screen's shape. */
const USUAL_VIEW_M = 60;
const ZOOM_PER_S = 7;
const GLIDE_PER_S = 2;

// The cursor is a place on the screen, so a camera fixed to the dog would turn the least offset into
// a sprint. With slack the dog can reach the cursor and stop, and with lag a walk is easy to hold.
const SLACK_M = 3;
const TRAIL_PER_S = 1.1;
/** How far the dog may get from the middle, as a share of the screen's shorter side. */
const LEASH = 0.27;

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

  trail(dog: Point, elapsedS: number): void {
    const leashM = LEASH * Math.min(this.camera.widthM, this.camera.heightM);
    const gapM = this.centre ? distance(this.centre, dog) : 0;
    const easedM = SLACK_M + (gapM - SLACK_M) * Math.exp(-TRAIL_PER_S * elapsedS);
    const leftM = gapM > 3 * leashM ? 0 : Math.min(gapM, easedM, leashM);
    this.approach(dog, gapM > 0 ? leftM / gapM : 0);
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
    const from = this.centre ?? to;
    this.centre = { x: to.x + (from.x - to.x) * left, y: to.y + (from.y - to.y) * left };
  }
}
