// The live map: each shard's ground in its colour, with the game's marks and the avatars on top.

import { byId } from "../base/dom";
import { type Pen, circle, fillDisc, freshPen } from "../render/pen";
import { GLANCE_MS, type ValleyMap, read } from "./base/admin_api";
import type { Ground } from "./base/admin_game";
import { colourOf } from "./base/colours";
import { game, keepFresh } from "./base/panel";

const EVERY_MS = 400;
const INK = "#33291f";
const WHITE = "#fffcf2";

function ownersOf({ regions }: ValleyMap): number[] {
  const owners: number[] = [];
  for (let at = 0; at < regions.length; at += 2) {
    for (let run = regions[at + 1]; run > 0; run--) owners.push(regions[at]);
  }
  return owners;
}

/** The pen is in metres, and `px` is one CSS pixel. A shard is one path, so it has no seams. */
function drawRegions(pen: Pen, map: ValleyMap, owners: number[], px: number): void {
  const { side, chunk_m: size } = map;
  const grounds = new Map<number, Path2D>();
  const borders = new Path2D();
  owners.forEach((owner, chunk) => {
    const [x, y] = [(chunk % side) * size, Math.floor(chunk / side) * size];
    if (!grounds.has(owner)) grounds.set(owner, new Path2D());
    grounds.get(owner)?.rect(x, y, size, size);
    if (x > 0 && owners[chunk - 1] !== owner) borders.rect(x, y, 0, size);
    if (y > 0 && owners[chunk - side] !== owner) borders.rect(x, y, size, 0);
  });
  for (const [owner, ground] of grounds) {
    pen.fillStyle = owner ? colourOf(owner) : "#cfc6b0";
    pen.fill(ground);
  }
  pen.strokeStyle = INK;
  pen.lineWidth = 1.5 * px;
  pen.stroke(borders);
}

function drawAvatars(pen: Pen, { dogs }: ValleyMap, px: number): void {
  pen.beginPath();
  for (let at = 0; at < dogs.length; at += 3) circle(pen, dogs[at], dogs[at + 1], 1.5 * px);
  pen.fillStyle = INK;
  pen.fill();
}

function holds(
  { bounds: [left, top, right, bottom], round }: Ground,
  x: number,
  y: number,
): boolean {
  const [across, down] = [
    (2 * x - left - right) / (right - left),
    (2 * y - top - bottom) / (bottom - top),
  ];
  return (round ? Math.hypot(across, down) : Math.max(Math.abs(across), Math.abs(down))) < 1;
}

/** Each shard's number, on the chunk of its own that is nearest to the middle of its ground. */
function drawNumbers(pen: Pen, map: ValleyMap, owners: number[], px: number): void {
  const { side, chunk_m: size } = map;
  const ground = game.groundOf(map);
  const centreOf = (line: number): number => (line + 0.5) * size;
  const chunks = owners
    .map((owner, at) => ({ owner, x: centreOf(at % side), y: centreOf(Math.floor(at / side)) }))
    .filter(({ owner, x, y }) => owner && holds(ground, x, y));
  pen.font = `bold ${15 * px}px Georgia, serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const shard of new Set(chunks.map(({ owner }) => owner))) {
    const own = chunks.filter(({ owner }) => owner === shard);
    const meanX = own.reduce((sum, { x }) => sum + x, 0) / own.length;
    const meanY = own.reduce((sum, { y }) => sum + y, 0) / own.length;
    const off = ({ x, y }: { x: number; y: number }): number => Math.hypot(x - meanX, y - meanY);
    const { x, y } = own.reduce((best, chunk) => (off(chunk) < off(best) ? chunk : best));
    fillDisc(pen, { x, y }, 13 * px, `${INK}d9`);
    pen.fillStyle = WHITE;
    pen.fillText(`${shard}`, x, y + px);
  }
}

/** Fits the pen to the ground and clips it there. Gives the metres in one CSS pixel. */
function frameGround(pen: Pen, map: ValleyMap, widthPx: number): number {
  const { bounds, round } = game.groundOf(map);
  const [left, top, right, bottom] = bounds;
  const span = Math.max(right - left, bottom - top);
  pen.scale(widthPx / span, widthPx / span);
  pen.translate((span - left - right) / 2, (span - top - bottom) / 2);
  if (round) circle(pen, (left + right) / 2, (top + bottom) / 2, span / 2);
  else pen.rect(left, top, right - left, bottom - top);
  pen.clip();
  return span / widthPx;
}

function draw(canvas: HTMLCanvasElement, map: ValleyMap): void {
  const pen = freshPen(canvas);
  if (!pen || !canvas.clientWidth) return;
  const px = frameGround(pen, map, canvas.clientWidth);
  const owners = ownersOf(map);
  drawRegions(pen, map, owners, px);
  game.drawGround(pen, map, px);
  drawAvatars(pen, map, px);
  drawNumbers(pen, map, owners, px);
}

export function showMap(): void {
  const canvas = byId<HTMLCanvasElement>("map");
  keepFresh(EVERY_MS, async () => draw(canvas, await read<ValleyMap>("map", GLANCE_MS)));
}
