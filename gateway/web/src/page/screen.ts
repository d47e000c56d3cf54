// The frame loop: draws whichever game is showing, through its lens, for whoever is at the page.

import type { Game } from "../engine/game";
import { Camera } from "../picture/camera";
import type { Renderer } from "../picture/renderer";
import type { Scene } from "../scene";
import { reducedMotion } from "./dom";
import type { Hud, Role } from "./hud";
import type { Lens } from "./lens";

export interface Showing {
  game: Game;
  lens: Lens;
  role: Role;
  hud?: Hud;
}

/** After a hidden tab or a stall, the camera goes on from where it was. */
const LONGEST_FRAME_S = 0.5;

export class Screen {
  readonly camera = new Camera();
  showing: Showing | null = null;
  /** As it was last drawn. */
  scene: Scene | null = null;
  private lastMs = 0;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly renderer: Renderer,
  ) {
    const measure = (): void => this.camera.resize(canvas.clientWidth, canvas.clientHeight);
    new ResizeObserver(measure).observe(canvas);
    measure();
    requestAnimationFrame(this.frame);
  }

  private readonly frame = (nowMs: number): void => {
    const elapsedS = Math.min((nowMs - this.lastMs) / 1000, LONGEST_FRAME_S);
    this.lastMs = nowMs;
    this.scene = this.showing?.game.frame(nowMs) ?? null;
    if (this.showing && this.scene) this.draw(this.showing, this.scene, elapsedS);
    requestAnimationFrame(this.frame);
  };

  private draw({ game, lens, role, hud }: Showing, scene: Scene, elapsedS: number): void {
    const { camera, renderer } = this;
    document.body.classList.toggle("hands", scene.layout.hands);
    role.aim(scene, elapsedS);
    lens.focus(scene.layout, elapsedS);
    game.setView(camera, camera.widthM, camera.heightM);
    renderer.reducedMotion = reducedMotion();
    renderer.draw(scene, camera);
    hud?.update(scene, elapsedS);
    role.annotate?.(scene);
  }
}
