// How the camera moves: it trails an avatar, makes room for a quick one, glides to a subject, or is
// dragged, and it zooms smoothly between a close view and the whole valley.

import { reducedMotion } from "../base/dom";
import { between, clamp, distance } from "../base/geometry";
import type { Layout, Point } from "../base/scene";
import type { Camera } from "../render/camera";

/** The closest view, at which a metre is about as long as a finger. */
const PX_PER_M_MOST = 120;
const ZOOM_PER_S = 7;
const GLIDE_PER_S = 2;

// The cursor is a place on the screen, so a camera fixed to an avatar would turn the least offset into
// a sprint. With slack it can reach the cursor and stop, and with lag a walk is easy to hold.
const SLACK_M = 3;
const TRAIL_PER_S = 1.1;
/** The most that it lags and that it leans, as shares of the screen's shorter side. */
const LEASH = 0.24;
const LEAN = 0.13;
const LEAN_WITHIN_M = 36;

/** makeRoom() moves the view only for what is further than this share of the way to an edge. */
const ROOM = 0.72;
const MAKE_ROOM_PER_S = 3.5;
/** After holdStill() the view is still, and then gathers way again. */
const STILL_S = 1;
const STIRRING_S = 0.5;

export class CameraControl {
  /** The scale wanted, as a multiple of the usual one. */
  private zoom = 1;
  private centre: Point | null = null;
  private settled = false;
  private viewM = 60;
  private stillS = -STIRRING_S;
  /** While it is set, the whole valley is shown; `zoom` waits for the return. */
  wide = false;
  /** It cuts to a subject that is out of sight, and does not glide there. */
  cuts = false;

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

  /** Leans toward the `goal`, if that is close, since the lag would hide the way ahead. */
  trail(avatar: Point, goal: Point | null, elapsedS: number): void {
    const sideM = Math.min(this.camera.widthM, this.camera.heightM);
    const leashM = LEASH * sideM;
    const apartM = goal ? distance(goal, avatar) : 0;
    const leanM = clamp(Math.min(apartM, LEAN_WITHIN_M - apartM) / 2, 0, LEAN * sideM);
    const subject = goal && leanM > 0 ? between(avatar, goal, leanM / apartM) : avatar;
    const gapM = this.centre ? distance(this.centre, subject) : 0;
    const easedM = SLACK_M + (gapM - SLACK_M) * Math.exp(-TRAIL_PER_S * elapsedS);
    const leftM = gapM > 3 * leashM ? 0 : Math.min(gapM, easedM, leashM);
    this.approach(subject, gapM > 0 ? leftM / gapM : 0);
  }

  /** It starts with as much of the way to the goal in view as there is room for. */
  makeRoom(avatar: Point, goal: Point, elapsedS: number): void {
    const stirred = clamp(-this.stillS / STIRRING_S, 0, 1);
    const share = this.centre ? stirred * (1 - Math.exp(-MAKE_ROOM_PER_S * elapsedS)) : 1;
    this.stillS -= elapsedS;
    const { x, y } = this.centre ?? goal;
    const { widthM, heightM } = this.camera;
    const [across, down] = [(ROOM * widthM) / 2, (ROOM * heightM) / 2];
    const roomy = {
      x: clamp(x, avatar.x - across, avatar.x + across),
      y: clamp(y, avatar.y - down, avatar.y + down),
    };
    this.centre = between({ x, y }, roomy, share);
  }

  holdStill(): void {
    this.stillS = STILL_S;
  }

  glide(subject: Point, elapsedS: number): void {
    const cut = (this.cuts || reducedMotion()) && !this.camera.sees(subject.x, subject.y);
    this.approach(subject, cut ? 0 : Math.exp(-GLIDE_PER_S * elapsedS));
  }

  /** Sets the camera for this frame. The wider the view, the nearer it is held to the middle. */
  focus(layout: Layout, elapsedS: number): void {
    this.viewM = layout.viewM;
    const { camera, usualPxPerM } = this;
    const widest = camera.fitting(layout.radius);
    this.zoom = clamp(this.zoom * usualPxPerM, widest, PX_PER_M_MOST) / usualPxPerM;
    const wanted = this.wide ? widest : this.zoom * usualPxPerM;
    const left = this.settled && !reducedMotion() ? Math.exp(-ZOOM_PER_S * elapsedS) : 0;
    camera.pxPerM = wanted * (camera.pxPerM / wanted) ** left;
    this.settled = true;

    const rangeM = layout.radius * Math.min(1, 1.15 * (1 - widest / camera.pxPerM));
    const { x, y } = layout.centre;
    const centre = this.centre ?? layout.centre;
    const { reach } = layout;
    const acrossM = reach ? Math.max(0, reach.x - camera.widthM / 2) : rangeM;
    const downM = reach ? Math.max(0, reach.y - camera.heightM / 2) : rangeM;
    camera.x = clamp(centre.x, x - acrossM, x + acrossM);
    camera.y = clamp(centre.y, y - downM, y + downM);
  }

  /** Leaves this share of the way still to go. */
  private approach(to: Point, left: number): void {
    this.centre = between(to, this.centre ?? to, left);
  }
}
