// How the camera moves: it trails a dog, makes room for a hand, glides to a subject, or is dragged, and it zooms smoothly
// between a close view and the whole valley.

import type { Camera } from "../picture/camera";
import type { Layout, Point } from "../scene";
import { reducedMotion } from "./dom";
import { between, clamp, distance } from "./places";

/** The usual view holds as much ground as a square of this side, whatever the screen's shape. */
const USUAL_VIEW_M = { dogs: 60, hands: 52 };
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

/** A hand moves the view only when it is further than this share of the way to an edge. */
const HAND_ROOM = 0.72;
const MAKE_ROOM_PER_S = 3.5;
/** After a sheep is let go the view is still, and then gathers way again. */
const STILL_S = 1;
const STIRRING_S = 0.5;

export class Lens {
  /** The scale wanted, as a multiple of the usual one. */
  private zoom = 1;
  private centre: Point | null = null;
  private settled = false;
  private viewM = USUAL_VIEW_M.dogs;
  private stillS = -STIRRING_S;
  /** While it is set, the whole valley is shown; `zoom` waits for the return. */
  wide = false;

  constructor(readonly camera: Camera) {}

  private get usualPxPerM(): number {
    return Math.sqrt(this.camera.widthPx * this.camera.heightPx) / this.viewM;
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

  /** It starts with as much of the way to the fold in view as there is room for. */
  makeRoom(hand: Point, fold: Point, elapsedS: number): void {
    const stirred = clamp(-this.stillS / STIRRING_S, 0, 1);
    const share = this.centre ? stirred * (1 - Math.exp(-MAKE_ROOM_PER_S * elapsedS)) : 1;
    this.stillS -= elapsedS;
    const { x, y } = this.centre ?? fold;
    const { widthM, heightM } = this.camera;
    const [across, down] = [(HAND_ROOM * widthM) / 2, (HAND_ROOM * heightM) / 2];
    const roomy = {
      x: clamp(x, hand.x - across, hand.x + across),
      y: clamp(y, hand.y - down, hand.y + down),
    };
    this.centre = between({ x, y }, roomy, share);
  }

  holdStill(): void {
    this.stillS = STILL_S;
  }

  glide(subject: Point, elapsedS: number): void {
    const cut = reducedMotion() && !this.camera.sees(subject.x, subject.y);
    this.approach(subject, cut ? 0 : Math.exp(-GLIDE_PER_S * elapsedS));
  }

  /** Sets the camera for this frame. The wider the view, the nearer it is held to the middle. */
  focus(layout: Layout, elapsedS: number): void {
    this.viewM = layout.hands ? USUAL_VIEW_M.hands : USUAL_VIEW_M.dogs;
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
