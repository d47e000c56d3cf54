// The picture that every exercise is shown in, and the pointer over it.

import { byId, reducedMotion, setText } from "../page/dom";
import { Camera } from "../picture/camera";
import { NO_WEBGL2, Renderer } from "../picture/renderer";
import type { Point, Scene } from "../scene";

export interface Exercise {
  frame(elapsedS: number): void;
}

/** After a hidden tab or a stall, the field goes on from where it was. */
const LONGEST_FRAME_S = 0.25;

export class Stage {
  readonly camera = new Camera();
  readonly canvas = byId<HTMLCanvasElement>("valley");
  exercise: Exercise | null = null;
  private readonly renderer = Renderer.create(this.canvas);
  private pointer: PointerEvent | null = null;
  private lastMs = 0;

  constructor() {
    const { canvas } = this;
    const measure = (): void => this.camera.resize(canvas.clientWidth, canvas.clientHeight);
    new ResizeObserver(measure).observe(canvas);
    measure();
    for (const type of ["pointerdown", "pointermove", "pointerleave"] as const) {
      canvas.addEventListener(type, (event) => {
        this.pointer = type === "pointerleave" ? null : event;
      });
    }
    if (this.renderer) requestAnimationFrame(this.frame);
    else this.fail(NO_WEBGL2);
  }

  /** The place under the mouse or a finger. */
  get pointed(): Point | null {
    return this.pointer && this.camera.toValley(this.pointer.offsetX, this.pointer.offsetY);
  }

  /** Until it next moves. */
  forgetPointer(): void {
    this.pointer = null;
  }

  draw(scene: Scene): void {
    if (!this.renderer) return;
    this.renderer.reducedMotion = reducedMotion();
    this.renderer.draw(scene, this.camera);
  }

  readonly fail = (error: unknown): void => {
    setText(byId("verdict"), error instanceof Error ? error.message : String(error));
  };

  private readonly frame = (nowMs: number): void => {
    this.exercise?.frame(Math.min((nowMs - this.lastMs) / 1000, LONGEST_FRAME_S));
    this.lastMs = nowMs;
    requestAnimationFrame(this.frame);
  };
}
