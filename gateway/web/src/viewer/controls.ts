// The bar under a recording: play, step, seek and speed, with a mark for each of the day's moments.

import { make, onPress, setText } from "../base/dom";
import { minutesAndSeconds } from "../base/words";
import type { Keyboard } from "../input/keyboard";
import type { Playhead } from "./playhead";
import type { Moment, Recording } from "./recording";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const SKIP_S = 10;
/** A wait is not mentioned unless it lasts. */
const PATIENCE_MS = 400;
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  back: "M7 6v12M18 6v12l-8-6z",
  forward: "M17 6v12M6 6v12l8-6z",
};

function addIcon(button: HTMLElement, shape: string): Element {
  const create = (tag: string): Element =>
    document.createElementNS("http://www.w3.org/2000/svg", tag);
  const path = button.appendChild(create("svg")).appendChild(create("path"));
  path.setAttribute("d", shape);
  return path;
}

/** At the end of that frame, so that the last one's is the day's length. */
export function timeOf(recording: Recording, frame: number): string {
  return minutesAndSeconds(Math.floor((frame + 1) / recording.about.framesPerS));
}

export function sentenceOf({ name, text }: Moment): string {
  return `${name} ${text}`.trim();
}

export class Controls {
  private readonly bar = make("nav", "paper");
  private readonly slider = document.createElement("input");
  private readonly speed = document.createElement("select");
  private readonly time = make("span");
  private readonly play: HTMLElement;
  private readonly playIcon: Element;
  private held = false;
  private flowedAtMs = performance.now();

  constructor(
    private readonly recording: Recording,
    private readonly playhead: Playhead,
    keyboard: Keyboard,
    visit: (moment: Moment) => void,
  ) {
    const { bar, time } = this;
    [bar.id, bar.ariaLabel, time.id] = ["playback", "Playback", "playback-time"];
    const button = (label: string, key: string, act: () => void): HTMLElement => {
      keyboard.on(key, act);
      return Object.assign(this.addButton("", act), { ariaLabel: label, title: label });
    };
    this.play = button("Pause", " ", () => playhead.toggle());
    this.playIcon = addIcon(this.play, ICONS.pause);
    addIcon(
      button("Step back", ",", () => playhead.step(-1)),
      ICONS.back,
    );
    addIcon(
      button("Step forward", ".", () => playhead.step(1)),
      ICONS.forward,
    );
    bar.append(this.makeTrack(visit), time, this.makeSpeed());
    const skip = SKIP_S * recording.about.framesPerS;
    keyboard.on("[", () => playhead.seek(playhead.position - skip));
    keyboard.on("]", () => playhead.seek(playhead.position + skip));
    document.body.append(bar);
  }

  addButton(text: string, act: () => void): HTMLElement {
    const button = this.bar.appendChild(make("button", "", text));
    onPress(button, act);
    return button;
  }

  update(): void {
    const { playhead, recording, play } = this;
    const label = playhead.playing ? "Pause" : "Play";
    if (play.title !== label) {
      play.title = play.ariaLabel = label;
      this.playIcon.setAttribute("d", playhead.playing ? ICONS.pause : ICONS.play);
    }
    if (!this.held) this.slider.valueAsNumber = Math.floor(playhead.position);
    if (!playhead.waiting) this.flowedAtMs = performance.now();
    const times = `${timeOf(recording, playhead.position)} / ${timeOf(recording, playhead.last)}`;
    const stalled = performance.now() - this.flowedAtMs > PATIENCE_MS;
    setText(this.time, stalled ? (recording.file.delay ? "Retrying…" : "Loading…") : times);
    this.slider.ariaValueText = times;
  }

  private makeTrack(visit: (moment: Moment) => void): HTMLElement {
    const { playhead, recording, slider } = this;
    Object.assign(slider, { type: "range", max: playhead.last, ariaLabel: "Time" });
    // Each place that a drag passes would be a download, so only where it rests is shown.
    let timer = 0;
    const seek = (afterMs: number): void => {
      this.held = true;
      clearTimeout(timer);
      timer = setTimeout(() => {
        playhead.seek(slider.valueAsNumber);
        this.held = false;
      }, afterMs);
    };
    slider.addEventListener("input", () => seek(150));
    slider.addEventListener("change", () => seek(0));
    slider.addEventListener("pointerup", () => slider.blur());

    const marks = make("div", "marks");
    for (const moment of recording.moments.filter(({ marked }) => marked)) {
      const mark = marks.appendChild(make("button", `kind-${moment.kind}`));
      mark.title = mark.ariaLabel = `${timeOf(recording, moment.frame)} ${sentenceOf(moment)}`;
      mark.tabIndex = -1;
      mark.style.left = `${(100 * moment.frame) / Math.max(playhead.last, 1)}%`;
      onPress(mark, () => visit(moment));
    }
    const track = make("div", "track");
    track.append(marks, slider);
    return track;
  }

  private makeSpeed(): HTMLElement {
    const { speed } = this;
    speed.ariaLabel = "Speed";
    for (const times of SPEEDS) speed.add(new Option(`${times}×`, `${times}`, false, times === 1));
    speed.addEventListener("change", () => {
      this.playhead.speed = Number(speed.value);
      speed.blur();
    });
    return speed;
  }
}
