// The watcher's part: a camera that follows the leader or a chosen dog, or goes where it is put.

import type { Game } from "../engine/game";
import type { Point, Scene, Seat } from "../scene";
import { byId, onPress, setPressed, setText } from "./dom";
import { listenForGestures } from "./gestures";
import { type Hud, type Role, nameOf } from "./hud";
import type { Keyboard } from "./keyboard";
import type { Lens } from "./lens";
import { distance, nearest } from "./places";

/** In a close race the camera would otherwise never be still. */
const LEAST_SHOT_S = 8;
const PAN_PX_PER_S = 700;
const PICK_PX = 36;
/** A big screen that nobody is touching puts its buttons away. */
const IDLE_MS = 6_000;

/** Follows the leader. Until somebody leads it makes do with any dog, or failing that a flock. */
export class Director implements Role {
  seat: Seat = 0;
  private shotS = 0;

  constructor(
    private readonly game: Game,
    private readonly lens: Lens,
  ) {}

  aim(scene: Scene, elapsedS: number): void {
    const { centre } = scene.layout;
    const dogOf = (seat?: Seat) => scene.dogs.find((dog) => dog.seat === seat);
    const leader = dogOf(this.game.standings?.best[0]?.seat);
    const current = dogOf(this.seat);
    this.shotS += elapsedS;
    const dog =
      (this.shotS > LEAST_SHOT_S ? leader : null) ??
      current ??
      leader ??
      nearest(scene.dogs, centre);
    if (dog && dog !== current) [this.seat, this.shotS] = [dog.seat, 0];
    const subject = dog ?? nearest(scene.flocks, centre);
    if (subject) this.lens.glide(subject, elapsedS);
  }
}

export class Watching implements Role {
  private following: "leader" | Seat | null = "leader";
  private scene: Scene | null = null;
  private touchedAtMs = performance.now();
  private readonly director: Director;
  private readonly leaderButton = byId("follow-leader");

  constructor(
    private readonly game: Game,
    private readonly lens: Lens,
    private readonly keyboard: Keyboard,
    private readonly hud: Hud,
  ) {
    this.director = new Director(game, lens);
    listenForGestures(byId("valley"), {
      drag: (xPx, yPx) => this.pan(-xPx, -yPx),
      tap: (at) => this.pick(at),
      zoom: (factor) => lens.zoomBy(factor),
    });
    const toggleLeader = (): void => this.follow(this.following === "leader" ? null : "leader");
    onPress("follow-leader", toggleLeader);
    keyboard.on("l", toggleLeader);
    onPress("map-button", (event) => this.visit(event));
    hud.tables.onChoose = (seat) => this.follow(seat);
    for (const type of ["pointermove", "pointerdown", "keydown"]) {
      addEventListener(type, () => {
        this.touchedAtMs = performance.now();
      });
    }
  }

  aim(scene: Scene, elapsedS: number): void {
    this.scene = scene;
    const { way } = this.keyboard;
    if (way) this.pan(way.x * PAN_PX_PER_S * elapsedS, way.y * PAN_PX_PER_S * elapsedS);
    if (this.following === "leader") this.director.aim(scene, elapsedS);
    const chosen = scene.dogs.find((dog) => dog.seat === this.following);
    if (chosen) this.lens.glide(chosen, elapsedS);
  }

  annotate(scene: Scene): void {
    const seat = this.following === "leader" ? this.director.seat : (this.following ?? 0);
    const present = scene.dogs.some((dog) => dog.seat === seat);
    const player = present ? this.game.player(seat) : null;
    this.hud.tables.chosen = seat;
    document.body.classList.toggle("idle", performance.now() - this.touchedAtMs > IDLE_MS);
    setPressed(this.leaderButton, this.following === "leader");
    setText(this.hud.caption, player ? `Following ${nameOf(player)}` : "");
  }

  private follow(whom: "leader" | Seat | null): void {
    this.following = whom;
    if (whom) this.lens.wide = false;
  }

  private pan(xPx: number, yPx: number): void {
    this.follow(null);
    this.lens.panBy(xPx, yPx);
  }

  private pick(at: Point): void {
    const { camera } = this.lens;
    const place = camera.toValley(at.x, at.y);
    const dog = nearest(this.scene?.dogs ?? [], place);
    if (dog && distance(dog, place) * camera.pxPerM < PICK_PX) this.follow(dog.seat);
  }

  /** A press from the keyboard has no place on the map. */
  private visit(event: MouseEvent): void {
    const { left, top } = byId("map").getBoundingClientRect();
    const place = this.hud.map.toValley(event.clientX - left, event.clientY - top);
    if (place && event.detail > 0) {
      this.follow(null);
      this.lens.wide = false;
      this.lens.jumpTo(place);
    } else {
      this.hud.toggleWide();
    }
  }
}
