// Decides what is heard, how loudly and from which side, and looks after the mute.

import type { Game, GameEvent } from "../engine/game";
import type { Camera } from "../picture/camera";
import { LOOK_BELL, type Point, SHEEP_STRIDE, type Scene, Sheep } from "../scene";
import { byId, onPress, setPressed } from "./dom";
import type { Keyboard } from "./keyboard";
import { muted } from "./memory";
import { clamp, distance } from "./places";
import { bark, bell, bleat, thud, whoosh } from "./voices";

const VOLUME = 0.4;
const EARSHOT_M = 55;
/** The least time between two sounds of a kind, so that a crowd is no louder than a few. */
const REST_S = {
  bark: 0.2,
  ownBark: 0,
  home: 0.09,
  mark: 0.3,
  raid: 1.5,
  bell: 0.22,
  bleat: 0.9,
  lift: 0.15,
  toss: 0.12,
  landing: 0.1,
};
/** Five notes that go together in any order. A flock climbs them as it comes home. */
const SCALE_HZ = [523, 587, 659, 784, 880, 1047, 1175, 1319];
const LISTEN_EVERY_S = 0.15;
const TROT_M_PER_S = 1;
const FRIGHT_M_PER_S = 3.5;

type Kind = keyof typeof REST_S;

export class Sound {
  private muted = muted.recall() !== "";
  private speaker: AudioNode | null = null;
  private context: AudioContext | null = null;
  private readonly heardAtS = new Map<Kind, number>();
  private sinceListeningS = 0;

  constructor(
    private readonly game: Game,
    private readonly camera: Camera,
    keyboard: Keyboard,
  ) {
    const toggle = (): void => {
      this.muted = !this.muted;
      muted.keep(this.muted ? "yes" : "");
      this.wake();
    };
    onPress("mute", toggle);
    keyboard.on("m", toggle);
    game.listen((event) => this.react(event));
    // A browser allows sound only once the page has been touched.
    for (const type of ["pointerup", "keydown", "visibilitychange"]) {
      document.addEventListener(type, () => this.wake());
    }
    this.wake();
  }

  /** The sounds of the field: a moving bellwether's bell, and bleats, more of them in a fright. */
  update({ sheep, sheepCount }: Scene, elapsedS: number): void {
    this.sinceListeningS += elapsedS;
    if (this.sinceListeningS < LISTEN_EVERY_S || this.context?.state !== "running") return;
    this.sinceListeningS = 0;
    if (this.game.alert) this.play("raid", 0.7, null, (out) => this.peal(out, [392, 311], 0.14));

    const speaking = Math.floor(Math.random() * sheepCount) * SHEEP_STRIDE;
    for (let at = 0; at < sheep.length; at += SHEEP_STRIDE) {
      const [look, speed] = [sheep[at + Sheep.look], sheep[at + Sheep.speed]];
      const rings = look & LOOK_BELL && speed > TROT_M_PER_S && Math.random() < 0.3;
      const bleats = at === speaking && Math.random() < (speed > FRIGHT_M_PER_S ? 0.6 : 0.04);
      if (!rings && !bleats) continue;
      const place = { x: sheep[at + Sheep.x], y: sheep[at + Sheep.y] };
      const [seed, age] = [sheep[at + Sheep.seed], look % 4];
      if (rings) this.play("bell", 0.2, place, (out) => bell(out, 620 + 260 * seed, 0.45));
      else this.play("bleat", 0.5, place, (out) => bleat(out, 370 - 50 * age + 50 * seed));
    }
  }

  private wake(): void {
    setPressed(byId("mute"), this.muted);
    const wanted = !this.muted && !document.hidden;
    const allowed = navigator.userActivation?.hasBeenActive ?? true;
    if (wanted && allowed && !this.context && "AudioContext" in window) {
      this.context = new AudioContext();
      this.speaker = new GainNode(this.context, { gain: VOLUME });
      this.speaker.connect(this.context.destination);
    }
    // With no sound device these reject, and the game is silent.
    (wanted ? this.context?.resume() : this.context?.suspend())?.catch(() => {});
  }

  private react(event: GameEvent): void {
    const { seat, score } = this.game;
    if (event.type === "bark") {
      const kind = event.seat === seat ? "ownBark" : "bark";
      this.play(kind, 0.8, event, (out) => bark(out, 330 + ((event.seat * 37) % 140)));
    } else if (event.type === "lift") {
      this.play("lift", 0.45, event, (out) => bleat(out, 340 + 90 * Math.random(), 0.55));
    } else if (event.type === "toss") {
      this.play("toss", event.seat === seat ? 0.7 : 0.25, event, whoosh);
    } else if (event.type === "landing" || event.type === "setDown") {
      this.play("landing", event.type === "landing" ? 0.9 : 0.35, event, thud);
    } else if (event.type === "score") {
      this.play("home", 0.45, null, (out) => bell(out, SCALE_HZ[score % SCALE_HZ.length], 0.9));
    } else if (event.type === "mark" && event.seat === seat) {
      this.play("mark", 0.5, null, (out) => this.peal(out, [523, 659, 784], 0.09));
    } else if (event.type === "mark" && seat && event.from === seat) {
      this.play("mark", 0.5, null, (out) => this.peal(out, [440, 349, 294], 0.16));
    } else if (event.type === "dayEnd") {
      this.play("mark", 0.6, null, (out) => this.peal(out, [659, 523, 587, 392], 0.45));
    }
  }

  private peal(out: AudioNode, notesHz: number[], apartS: number): void {
    notesHz.forEach((hz, index) => bell(out, hz, 1.4, index * apartS));
  }

  /** A sound with no place is heard in the middle, at its full level. */
  private play(kind: Kind, level: number, place: Point | null, voice: (out: AudioNode) => void) {
    const { context, speaker, camera } = this;
    if (context?.state !== "running" || !speaker) return;
    const nearness = place ? 1 - distance(place, camera) / EARSHOT_M : 1;
    const restedS = context.currentTime - (this.heardAtS.get(kind) ?? -REST_S[kind]);
    if (nearness <= 0 || restedS < REST_S[kind]) return;
    this.heardAtS.set(kind, context.currentTime);
    const pan = place ? clamp((place.x - camera.x) / EARSHOT_M, -1, 1) : 0;
    const out = new GainNode(context, { gain: level * nearness });
    out.connect(new StereoPannerNode(context, { pan })).connect(speaker);
    voice(out);
  }
}
