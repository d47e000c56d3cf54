// The speeds of the pointer, the hand and the sheep, from just before the last release until after it.

import { type Pen, freshPen } from "../../../src/engine";

const LINES = { pointer: "#8a7a62", hand: "#c2451e", sheep: "#2a5d9f" };
const BEFORE_S = 0.5;
const AFTER_S = 1.3;
/** A wilder pointer is cut off, or the sheep would be lost along the bottom. */
const CEILING_MOST = 120;
const MARGIN_PX = { left: 26, right: 8, top: 18, bottom: 18 };
const FADED = "#6a5b48";

/** In metres a second. */
type Speeds = Record<keyof typeof LINES, number>;
type Reading = Speeds & { seconds: number };

export class SpeedGraph {
  /** Their times count from the release. */
  shown: Reading[] = [];
  private recent: Reading[] = [];
  private releasedS: number | null = null;

  constructor(private readonly canvas: HTMLCanvasElement) {
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** It came just after the last reading. */
  release(): void {
    this.releasedS = this.recent.at(-1)?.seconds ?? null;
  }

  clear(): void {
    [this.recent, this.shown, this.releasedS] = [[], [], null];
    this.draw();
  }

  add(seconds: number, speeds: Speeds): void {
    const { releasedS } = this;
    this.recent = this.recent.filter((one) => one.seconds > seconds - BEFORE_S - AFTER_S);
    this.recent.push({ seconds, ...speeds });
    if (releasedS === null || seconds > releasedS + AFTER_S) return;
    this.shown = this.recent
      .map((one) => ({ ...one, seconds: one.seconds - releasedS }))
      .filter((one) => one.seconds >= -BEFORE_S);
    this.draw();
  }

  private draw(): void {
    const pen = freshPen(this.canvas);
    if (!pen) return;
    const { left, right, top, bottom } = MARGIN_PX;
    const { clientWidth, clientHeight } = this.canvas;
    const fastest = Math.max(1, ...this.shown.map((one) => Math.max(one.pointer, one.hand)));
    const ceiling = Math.min(40 * Math.ceil(fastest / 40), CEILING_MOST);
    const x = (seconds: number): number =>
      left + ((seconds + BEFORE_S) / (BEFORE_S + AFTER_S)) * (clientWidth - left - right);
    const y = (speed: number): number =>
      top + Math.max(1 - speed / ceiling, 0) * (clientHeight - top - bottom);

    pen.font = `12px ${getComputedStyle(this.canvas).fontFamily}`;
    pen.fillStyle = FADED;
    pen.textAlign = "right";
    pen.fillText("m/s", left - 3, 9);
    for (const speed of [0, ceiling / 2, ceiling]) {
      pen.fillText(`${speed}`, left - 4, y(speed) + 4);
      const level = [x(-BEFORE_S), x(AFTER_S)].map((at) => [at, y(speed)]);
      stroke(pen, "#33291f2e", 1, level);
    }
    pen.textAlign = "center";
    for (const seconds of [0, 0.5, 1]) {
      pen.fillText(seconds ? `${seconds} s` : "let go", x(seconds), clientHeight - 3);
    }
    const upright = [0, ceiling].map((speed) => [x(0), y(speed)]);
    stroke(pen, FADED, 1, upright);
    pen.textAlign = "left";
    let keyPx = left + 10;
    for (const [name, colour] of Object.entries(LINES)) {
      const points = this.shown.map((one) => [x(one.seconds), y(one[name as keyof Speeds])]);
      stroke(pen, colour, 2, points);
      pen.fillStyle = colour;
      pen.fillText(`– ${name}`, keyPx, 9);
      keyPx += pen.measureText(`– ${name}  `).width;
    }
  }
}

function stroke(pen: Pen, colour: string, widthPx: number, points: number[][]): void {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: colour, lineWidth: widthPx, lineJoin: "round" });
  pen.stroke();
}
