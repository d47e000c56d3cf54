// Pins that show the way: to the fold, to sheep worth fetching, to the next gap, and to a raid.
// One whose place is off the screen waits at the edge, pointing to it.

import type { Game } from "../engine/game";
import type { Camera } from "../picture/camera";
import type { Dog, Point, Scene } from "../scene";
import { byId, make, setShown, setText } from "./dom";
import { clamp, distance, nearest, nextOpening } from "./places";

const SVG = "http://www.w3.org/2000/svg";
/** A pin's tip is this far from its middle, at its top right until it is turned. */
const TIP_PX = 26;
const TIP_RADIANS = -Math.PI / 4;
const PIN_WIDTH_PX = 100;
const PIN_HEIGHT_PX = 66;
const EDGE_PX = 56;
/** A flock within this of its dog is being driven. */
const DRIVING_M = 35;
/** A few strays are not worth a journey. */
const FLOCK_LEAST = 5;

class Pin {
  /** Its middle on the screen; null while it is hidden. */
  at: Point | null = null;
  private readonly root: HTMLElement;
  private readonly head = make("i");
  private readonly label = make("span");

  constructor(kind: string, icon: string) {
    const picture = document.createElementNS(SVG, "svg");
    picture.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#i-${icon}`);
    this.root = make("div", `pointer ${kind}`);
    this.root.append(this.head, picture, this.label);
    byId("pointers").append(this.root);
  }

  hide(): void {
    this.at = null;
    setShown(this.root, false);
  }

  show(at: Point, radians: number, text: string): void {
    this.at = at;
    setShown(this.root, true);
    setText(this.label, text);
    this.root.style.transform = `translate(${at.x}px, ${at.y}px)`;
    this.root.classList.toggle("label-above", Math.sin(radians) > 0.5);
    this.head.style.transform = `rotate(${radians - TIP_RADIANS}rad)`;
  }
}

interface Goal {
  pin: Pin;
  place: Point;
  label: string;
  /** Whether it keeps its pin once it is on the screen. */
  stays: boolean;
}

export class Pointers {
  private readonly fold = new Pin("fold", "fold");
  private readonly gap = new Pin("gap", "gap");
  private readonly sheep = new Pin("sheep", "sheep");
  private readonly yours = new Pin("yours", "sheep");
  private readonly raid = new Pin("raid", "bark");
  private readonly pins = [this.fold, this.gap, this.sheep, this.yours, this.raid];
  private readonly furniture = document.querySelectorAll(
    "#plaque, #standings, #guide, #tools, #map-button, #bark",
  );
  private covered: DOMRect[] = [];

  constructor(
    private readonly game: Game,
    private readonly camera: Camera,
  ) {
    const observer = new ResizeObserver(() => {
      const boxes = Array.from(this.furniture, (piece) => piece.getBoundingClientRect());
      this.covered = boxes.filter(({ width }) => width > 0);
    });
    for (const piece of [document.body, ...this.furniture]) observer.observe(piece);
  }

  update(scene: Scene): void {
    const shown: Pin[] = [];
    if (!scene.dog) return;
    for (const goal of this.goals(scene, scene.dog)) {
      if (this.place(goal, scene.dog, shown)) shown.push(goal.pin);
    }
    for (const pin of this.pins) if (!shown.includes(pin)) pin.hide();
  }

  /** The most urgent first. */
  private goals({ layout, flocks, seat }: Scene, dog: Dog): Goal[] {
    const goals: Goal[] = [];
    const add = (pin: Pin, place: Point | null, label: string, stays = false): void => {
      if (place) goals.push({ pin, place, label, stays });
    };
    add(this.raid, this.game.alert, "Raid!", true);

    const own = nearest(flocks, dog, ({ owner, count }) => owner === seat && count >= FLOCK_LEAST);
    if (own && distance(own, dog) < DRIVING_M + own.radius) {
      const opening = nextOpening(layout, own);
      if (opening && !opening.gate) add(this.gap, opening, "Gap", true);
      if (opening?.gate) add(this.fold, opening, "Fold", true);
      if (opening?.gate) return goals;
    } else {
      const free = nearest(flocks, dog, ({ owner, count }) => !owner && count >= FLOCK_LEAST);
      if (!this.game.alert) add(this.yours, own, "Yours");
      add(this.sheep, free, "Sheep");
    }
    const fence = nearest(layout.rings[0].openings, dog);
    const inSight = fence && this.camera.sees(fence.x, fence.y);
    if (!inSight) add(this.fold, layout.centre, "Fold");
    return goals;
  }

  private place({ pin, place, label, stays }: Goal, dog: Dog, others: Pin[]): boolean {
    const { camera } = this;
    if (!stays && camera.sees(place.x, place.y)) return false;
    const to = camera.toScreen(place.x, place.y);
    const above = { x: to.x, y: to.y - TIP_PX };
    if (this.isClear(above, [])) {
      pin.show(above, Math.PI / 2, label);
      return true;
    }

    // Outward from the dog, as far as there is room.
    const from = camera.toScreen(dog.x, dog.y);
    const radians = Math.atan2(to.y - from.y, to.x - from.x);
    const along = (px: number): Point => ({
      x: from.x + Math.cos(radians) * px,
      y: from.y + Math.sin(radians) * px,
    });
    let reachPx = 0;
    for (const stepPx of [16, 1]) {
      while (this.isClear(along(reachPx + stepPx), others)) reachPx += stepPx;
    }
    const metres = Math.max(5, 5 * Math.round(distance(place, dog) / 5));
    const at = along(clamp(distance(from, to) - TIP_PX, 0, reachPx));
    if (reachPx > 2 * TIP_PX) pin.show(at, radians, `${label} ${metres} m`);
    return reachPx > 2 * TIP_PX;
  }

  private isClear({ x, y }: Point, others: Pin[]): boolean {
    const { widthPx, heightPx } = this.camera;
    const inside = Math.min(x, y, widthPx - x, heightPx - y) > EDGE_PX;
    const under = ({ left, right, top, bottom }: DOMRect): boolean =>
      Math.max(left - x, x - right, top - y, y - bottom) < PIN_WIDTH_PX / 2;
    const touches = ({ at }: Pin): boolean =>
      at !== null && Math.abs(at.x - x) < PIN_WIDTH_PX && Math.abs(at.y - y) < PIN_HEIGHT_PX;
    return inside && !this.covered.some(under) && !others.some(touches);
  }
}
