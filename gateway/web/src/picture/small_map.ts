// small_map.ts: the whole valley in a corner of the page, on a canvas of its own.

import type { Overview } from "../engine/game";
import type { Layout, Point, Ring, Scene } from "../scene";
import type { Camera } from "./camera";
import { TURN } from "./chance";
import { dyeOf } from "./dyes";
import type { Pen } from "./pen";

const CREAM = "#fffaeb";
const INK = "#33302b";

const GAPS_SHOWN_MOST = 16;

function disc(pen: Pen, at: Point, radius: number, colour: string): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(at.x, at.y, radius, 0, TURN);
  pen.fill();
}

/** `px` is a CSS pixel, in metres. */
function drawLand(pen: Pen, layout: Layout, px: number): void {
  disc(pen, layout.centre, layout.radius, "#9bbb66");
  if (layout.isField) {
    const { x, y, reach } = layout.ground;
    pen.strokeStyle = "#a08a5a";
    pen.lineWidth = 1.2 * px;
    pen.strokeRect(x - reach.x, y - reach.y, 2 * reach.x, 2 * reach.y);
  }
  for (const obstacle of layout.obstacles)
    if (obstacle.kind === "pond") disc(pen, obstacle, Math.max(obstacle.radius, px), "#69a8b8");
  pen.lineWidth = 1.2 * px;
  for (const fold of layout.folds) {
    disc(pen, fold, Math.max(fold.reach.x, 3 * px), "#ebd184");
    for (const ring of fold.rings)
      drawRing(pen, ring, ring === fold.rings[0] ? "#a08a5a" : "#74994f");
  }
}

function drawRing(pen: Pen, ring: Ring, colour: string): void {
  const { centre } = ring;
  pen.strokeStyle = colour;
  pen.beginPath();
  // Many gaps would make a line of dots, which could be taken for animals.
  const clear = ring.openings.length > GAPS_SHOWN_MOST ? 0 : ring.openingWidth / 2 / ring.radius;
  for (const opening of ring.openings) {
    const from = Math.atan2(opening.y - centre.y, opening.x - centre.x) + clear;
    pen.moveTo(centre.x + Math.cos(from) * ring.radius, centre.y + Math.sin(from) * ring.radius);
    pen.arc(centre.x, centre.y, ring.radius, from, from + TURN / ring.openings.length - 2 * clear);
  }
  pen.stroke();
}

function drawAnimals(pen: Pen, overview: Overview, scene: Scene, px: number): void {
  const size = overview.flocks.length > 200 ? 0.5 : 1;
  for (const flock of overview.flocks)
    disc(pen, flock, Math.min(3.5, 0.7 + 0.18 * Math.sqrt(flock.count)) * size * px, CREAM);
  for (const dog of overview.dogs) disc(pen, dog, size * px, "#33302b70");
  for (const flock of overview.flocks) {
    if (scene.seat === 0 || flock.owner !== scene.seat) continue;
    disc(pen, flock, 3.2 * px, INK);
    disc(pen, flock, 2.3 * px, dyeOf(scene.seat).colour);
  }
}

/** The page gives the canvas a square size in CSS. The valley is a disc that fills it. */
export class SmallMap {
  /** The land and the overview, which change once a second at most. */
  private readonly backdrop: HTMLCanvasElement = document.createElement("canvas");
  private layout: Layout | null = null;
  private overview: Overview | null = null;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  draw(scene: Scene, overview: Overview | null, camera: Camera): void {
    const { canvas, backdrop } = this;
    const { layout } = scene;
    const sidePx = canvas.clientWidth;
    const side = Math.round(sidePx * devicePixelRatio);
    const pen = canvas.getContext("2d");
    const backPen = backdrop.getContext("2d");
    if (side === 0 || !pen || !backPen) return;

    const px = (2 * layout.radius) / sidePx;
    const scale = side / (2 * layout.radius);
    const left = side / 2 - layout.centre.x * scale;
    const top = side / 2 - layout.centre.y * scale;
    if (backdrop.width !== side || layout !== this.layout || overview !== this.overview) {
      this.layout = layout;
      this.overview = overview;
      canvas.width = canvas.height = backdrop.width = backdrop.height = side;
      backPen.setTransform(scale, 0, 0, scale, left, top);
      drawLand(backPen, layout, px);
      if (overview) drawAnimals(backPen, overview, scene, px);
    }

    pen.resetTransform();
    pen.clearRect(0, 0, side, side);
    pen.drawImage(backdrop, 0, 0);
    pen.setTransform(scale, 0, 0, scale, left, top);
    const { widthM, heightM } = camera;
    if (Math.max(widthM, heightM) < 1.4 * layout.radius) {
      pen.strokeStyle = CREAM;
      pen.lineWidth = px;
      pen.strokeRect(camera.x - widthM / 2, camera.y - heightM / 2, widthM, heightM);
    }
    if (scene.dog) {
      disc(pen, scene.dog, 5 * px, INK);
      disc(pen, scene.dog, 4.2 * px, CREAM);
      disc(pen, scene.dog, 2.8 * px, dyeOf(scene.seat).colour);
    }
  }

  /** The place under a point of the map, in CSS pixels from its corner; null until it is drawn. */
  toValley(xPx: number, yPx: number): Point | null {
    if (!this.layout) return null;
    const { centre, radius } = this.layout;
    const px = (2 * radius) / this.canvas.clientWidth;
    return { x: centre.x - radius + xPx * px, y: centre.y - radius + yPx * px };
  }
}
