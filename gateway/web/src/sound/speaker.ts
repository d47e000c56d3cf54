// Plays sounds, more faintly and to one side as their places say, and looks after the mute.

import { byId, onPress, setPressed } from "../base/dom";
import { clamp, distance } from "../base/geometry";
import type { Point } from "../base/scene";
import { muted } from "../base/stored";
import type { Keyboard } from "../input/keyboard";
import type { Camera } from "../render/camera";

const VOLUME = 0.4;
const EARSHOT_M = 55;

/** A kind of sound, and the least time between two, so that a crowd is no louder than a few. */
type Channel = { restS: number };

export class Speaker {
  private muted = muted.recall() !== "";
  private output: AudioNode | null = null;
  private context: AudioContext | null = null;
  private readonly heardAtS = new Map<Channel, number>();

  constructor(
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
    // A browser allows sound only once the page has been touched.
    for (const type of ["pointerup", "keydown", "visibilitychange"]) {
      document.addEventListener(type, () => this.wake());
    }
    this.wake();
  }

  private wake(): void {
    setPressed(byId("mute"), this.muted);
    const wanted = !this.muted && !document.hidden;
    const allowed = navigator.userActivation?.hasBeenActive ?? true;
    if (wanted && allowed && !this.context && "AudioContext" in window) {
      this.context = new AudioContext();
      this.output = new GainNode(this.context, { gain: VOLUME });
      this.output.connect(this.context.destination);
    }
    // With no sound device these reject, and the game is silent.
    (wanted ? this.context?.resume() : this.context?.suspend())?.catch(() => {});
  }

  /** A sound with no place is heard in the middle, at its full level. */
  play(channel: Channel, level: number, place: Point | null, voice: (out: AudioNode) => void) {
    const { context, output, camera } = this;
    if (context?.state !== "running" || !output) return;
    const nearness = place ? 1 - distance(place, camera) / EARSHOT_M : 1;
    const restedS = context.currentTime - (this.heardAtS.get(channel) ?? -channel.restS);
    if (nearness <= 0 || restedS < channel.restS) return;
    this.heardAtS.set(channel, context.currentTime);
    const pan = place ? clamp((place.x - camera.x) / EARSHOT_M, -1, 1) : 0;
    const out = new GainNode(context, { gain: level * nearness });
    out.connect(new StereoPannerNode(context, { pan })).connect(output);
    voice(out);
  }
}
