// Pins that show the way: to whatever the game names, and to a friend. One whose place is off the
// screen waits at the edge, pointing to it.

import { byId, make, makeIcon, setShown, setText } from "../base/dom";
import { between, distance } from "../base/geometry";
import type { Point } from "../base/scene";
import type { Camera } from "../render/camera";

/** A pin's tip is this far from its middle, at its top right until it is turned. */
const TIP_PX = 26;
const TIP_RADIANS = -Math.PI / 4;
/** The room that a pin and its label take, round its middle. */
const ROOM_PX = 44;
/** Half of the longest label, which must not run off the side of the screen. */
const SIDE_PX = 56;

interface Pose {
  at: Point;
  radians: number;
  text: string;
}

class Pin {
  private readonly root: HTMLElement;
  private readonly head = make("i");
  private readonly label = make("span");

  constructor(kind: string, icon: string) {
    this.root = make("div", `pointer ${kind}`);
    this.root.append(this.head, makeIcon(icon), this.label);
    byId("pointers").append(this.root);
  }

  hide(): void {
    setShown(this.root, false);
  }

  show({ at, radians, text }: Pose, faint: boolean): void {
    setShown(this.root, true);
    setText(this.label, text);
    this.root.style.transform = `translate(${at.x}px, ${at.y}px)`;
    this.root.classList.toggle("label-above", Math.sin(radians) > 0.5);
    this.root.classList.toggle("faint", faint);
    this.head.style.transform = `rotate(${radians - TIP_RADIANS}rad)`;
  }
}

export interface PinTarget {
  /** The pin's CSS class, and the name of its symbol in the page. */
  kind: string;
  icon: string;
  place: Point;
  label: string;
  /** Whether it keeps its pin once it is on the screen. */
  stays?: boolean;
}

export class Pins {
  private readonly pins = new Map<string, Pin>();
  private readonly panels = document.querySelectorAll(
    "#plaque, #standings, #announcement, #guide, #news > :not(#toast, #countdown), #tools, #actions, #map-button",
  );
  private covered: DOMRect[] = [];

  constructor(private readonly camera: Camera) {
    const observer = new ResizeObserver(() => {
      const boxes = Array.from(this.panels, (piece) => piece.getBoundingClientRect());
      this.covered = boxes.filter(({ width }) => width > 0);
    });
    for (const piece of [document.body, ...this.panels]) observer.observe(piece);
  }

  /** `targets` has the most urgent first. A pin gives way to those, and fades where it `hides`. */
  update(
    from: Point,
    targets: PinTarget[],
    friend: Point | null,
    hides: (under: Point, target: PinTarget) => boolean,
  ): void {
    const shown = new Map<Pin, Point>();
    if (friend) {
      const urgent = targets.filter(({ stays }) => stays).length;
      targets.splice(urgent, 0, { kind: "friend", icon: "link", place: friend, label: "Friend" });
    }
    for (const target of targets) {
      const pose = this.pose(target, from);
      if (!pose || [...shown.values()].some((at) => distance(at, pose.at) < 2 * ROOM_PX)) continue;
      const pin = this.pins.get(target.kind) ?? new Pin(target.kind, target.icon);
      this.pins.set(target.kind, pin);
      pin.show(pose, hides(this.camera.toValley(pose.at.x, pose.at.y), target));
      shown.set(pin, pose.at);
    }
    for (const pin of this.pins.values()) if (!shown.has(pin)) pin.hide();
  }

  private pose({ place, label, stays }: PinTarget, avatar: Point): Pose | null {
    const { camera } = this;
    if (!stays && camera.sees(place.x, place.y)) return null;
    const to = camera.toScreen(place.x, place.y);
    const above = { x: to.x, y: to.y - TIP_PX };
    if (this.isClear(above)) return { at: above, radians: Math.PI / 2, text: label };

    // Outward from the avatar, as far as there is room.
    const from = camera.toScreen(avatar.x, avatar.y);
    const lengthPx = distance(from, to);
    const along = (px: number): Point => between(from, to, px / lengthPx);
    let reachPx = 0;
    for (const stepPx of [16, 1]) {
      while (reachPx < lengthPx - TIP_PX && this.isClear(along(reachPx + stepPx)))
        reachPx += stepPx;
    }
    if (reachPx < ROOM_PX) return null;
    const radians = Math.atan2(to.y - from.y, to.x - from.x);
    const metres = 5 * Math.ceil(distance(place, avatar) / 5);
    return { at: along(reachPx), radians, text: `${label} ${metres} m` };
  }

  private isClear({ x, y }: Point): boolean {
    const { widthPx, heightPx } = this.camera;
    const under = ({ left, right, top, bottom }: DOMRect): boolean =>
      Math.max(left - x, x - right, top - y, y - bottom) < ROOM_PX;
    const inside = Math.min(x, widthPx - x) > SIDE_PX && Math.min(y, heightPx - y) > ROOM_PX;
    return inside && !this.covered.some(under);
  }
}
