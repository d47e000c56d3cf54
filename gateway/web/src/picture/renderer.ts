// renderer.ts: draws a Scene on a canvas, as a Camera sees it.

import type { Scene } from "../scene";
import type { Camera } from "./camera";

export class Renderer {
  /** Stills whatever moves only for decoration. It starts as the system's setting. */
  reducedMotion: boolean = matchMedia("(prefers-reduced-motion: reduce)").matches;

  /** Null if the browser has no WebGL2. */
  static create(canvas: HTMLCanvasElement): Renderer | null {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    return gl && new Renderer(canvas, gl);
  }

  private constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly gl: WebGL2RenderingContext,
  ) {}

  /** True from the loss of the context until the browser gives it back. Drawing resumes itself. */
  get lost(): boolean {
    return this.gl.isContextLost();
  }

  /** The page sizes the canvas in CSS and tells the camera; this sets its pixels. */
  draw(_scene: Scene, camera: Camera): void {
    this.canvas.width = camera.widthPx;
    this.canvas.height = camera.heightPx;
    this.gl.clearColor(0.56, 0.7, 0.4, 1);
    this.gl.clear(this.gl.COLOR_BUFFER_BIT);
  }
}
