// What players and watchers both have round the edge of the screen: the score, the day's clock,
// the map, the tables, the sound, and a passing message.

import { byId, onPress, reducedMotion, setPressed, setShown, setText } from "../base/dom";
import type { Scene } from "../base/scene";
import type { Client } from "../client/client";
import type { Player } from "../client/types";
import type { Keyboard } from "../input/keyboard";
import { type MapPainter, SmallMap } from "../render/small_map";
import { Speaker } from "../sound/speaker";
import { DayClock } from "../widgets/day_clock";
import { StandingsPanel } from "../widgets/standings_panel";
import type { CameraControl } from "./camera_control";

/** What the person at the page is doing. Each is called every frame, in this order. */
export interface Role {
  /** With the last frame's scene, so that this frame's input has the newest pointer. */
  steer?(scene: Scene): void;
  /** Before drawing. */
  aim(scene: Scene, elapsedS: number): void;
  annotate?(scene: Scene): void;
}

export interface Sounds {
  update(scene: Scene, elapsedS: number): void;
}

export interface HudGame extends MapPainter {
  createSounds(client: Client, speaker: Speaker): Sounds;
  /** Fills in what its parts.html adds, in every frame. */
  updatePanels?(client: Client, scene: Scene): void;
}

const TOAST_MS = 3_500;
const ZOOM_STEP = 1.5;

export function nameOf(player: Player | null): string {
  return player?.name || "another player";
}

/** The host's words to everyone. Once closed they stay closed, though they are sent again. */
function showAnnouncements(client: Client): void {
  const card = byId("announcement");
  let [latest, closed] = ["", ""];
  client.listen((event) => {
    // One that still stands follows the welcome.
    if (event.type === "welcome") setShown(card, false);
    if (event.type !== "announcement") return;
    latest = `${event.number} ${event.text}`;
    setText(byId("announcement-text"), event.text);
    setShown(card, event.text !== "" && latest !== closed);
  });
  onPress("announcement-close", () => {
    closed = latest;
    setShown(card, false);
  });
}

export class Hud {
  readonly map: SmallMap;
  readonly caption = byId("caption");
  readonly tables: StandingsPanel;
  private readonly sounds: Sounds;
  private readonly clock: DayClock;
  private readonly root = byId("hud");
  private readonly score = byId("score");
  private readonly mapButton = byId("map-button");
  private toastTimer = 0;

  constructor(
    private readonly client: Client,
    private readonly view: CameraControl,
    keyboard: Keyboard,
    private readonly game: HudGame,
  ) {
    this.map = new SmallMap(byId<HTMLCanvasElement>("map"), game);
    this.tables = new StandingsPanel(client, keyboard);
    this.clock = new DayClock(client);
    showAnnouncements(client);
    this.sounds = game.createSounds(client, new Speaker(view.camera, keyboard));
    const help = (): void => byId<HTMLDialogElement>("help").showModal();
    onPress("help-button", help);
    for (const key of "h?") keyboard.on(key, help);
    for (const key of "+=") keyboard.on(key, () => view.zoomBy(ZOOM_STEP));
    keyboard.on("-", () => view.zoomBy(1 / ZOOM_STEP));
    keyboard.on("z", () => this.toggleWide());
    client.listen((event) => {
      if (event.type === "score" && !reducedMotion()) this.score.animate({ scale: [1.4, 1] }, 300);
    });
  }

  toggleWide(): void {
    this.view.wide = !this.view.wide;
  }

  say(message: string, tone: "plain" | "alarm" = "plain"): void {
    const toast = byId("toast");
    toast.textContent = message;
    toast.className = `shown ${tone}`;
    clearTimeout(this.toastTimer);
    this.toastTimer = setTimeout(() => toast.classList.remove("shown"), TOAST_MS);
  }

  update(scene: Scene, elapsedS: number): void {
    const { client, view } = this;
    setShown(this.root, true);
    this.map.draw(scene, client.overview, view.camera);
    // The standings come less often, but count what the player scored from other seats.
    setText(this.score, `${Math.max(client.score, client.standings?.own?.score ?? 0)}`);
    setPressed(this.mapButton, view.wide);
    if (client.day) this.clock.show(client.day);
    this.tables.update();
    this.game.updatePanels?.(client, scene);
    this.sounds.update(scene, elapsedS);
  }
}
