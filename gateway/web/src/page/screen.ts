// The frame loop: draws whichever client's scene is showing, for whoever is at the page.

import { reducedMotion } from "../base/dom";
import type { Scene } from "../base/scene";
import type { Client } from "../client/client";
import { Camera } from "../render/camera";
import type { Renderer } from "../render/renderer";
import type { CameraControl } from "./camera_control";
import type { Hud, Role } from "./hud";

export interface Showing {
  client: Client;
  view: CameraControl;
  role: Role;
  hud?: Hud;
  /** The client's time for a frame, if that is not the page's. */
  clock?(nowMs: number): number;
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
    this.camera.fit(canvas);
    requestAnimationFrame(this.frame);
  }

  private readonly frame = (nowMs: number): void => {
    const elapsedS = Math.min((nowMs - this.lastMs) / 1000, LONGEST_FRAME_S);
    this.lastMs = nowMs;
    if (this.scene) this.showing?.role.steer?.(this.scene);
    const clientMs = this.showing?.clock?.(nowMs) ?? nowMs;
    this.scene = this.showing?.client.frame(clientMs) ?? null;
    if (this.showing && this.scene) this.draw(this.showing, this.scene, elapsedS);
    requestAnimationFrame(this.frame);
  };

  private draw({ client, view, role, hud }: Showing, scene: Scene, elapsedS: number): void {
    const { camera, renderer } = this;
    document.body.dataset.avatar = scene.layout.avatarName;
    role.aim(scene, elapsedS);
    view.focus(scene.layout, elapsedS);
    client.setView(camera, camera.widthM, camera.heightM);
    renderer.draw(scene, camera, !reducedMotion());
    hud?.update(scene, elapsedS);
    role.annotate?.(scene);
  }
}
