// The time of day: the sun on its arc, the wait while the valley is held or paused, and the countdown.

import { byId, reducedMotion, setText } from "../base/dom";
import { dayAndTime, minutesAndSeconds, timeLeft } from "../base/words";
import type { Client } from "../client/client";
import type { Day } from "../client/types";

const DUSK_S = 30;
/** A day in play is cut short by one that is scheduled, so that is said this long before. */
const NOTICE_MS = 600_000;
const COUNTED_ALOUD_S = 10;
/** The sun needs the length of a day, and the valley says only how much is left. */
const USUAL_DAY_S = 600;
const PAUSED = "The day is paused. Everything will go on from where it is.";

export class DayClock {
  private shown = "";
  private dayS = USUAL_DAY_S;

  constructor(private readonly client: Client) {
    client.listen((event) => {
      if (event.type === "dawn") this.dayS = 1;
    });
  }

  show({ number, phase, secondsLeft }: Day): void {
    const seconds = Math.max(0, Math.ceil(secondsLeft));
    const paused = this.client.dayPaused;
    const state = paused ? "paused" : `${phase} ${seconds}`;
    if (this.shown === state) return;
    this.shown = state;
    const playing = phase === "playing";
    const names = {
      playing: paused ? `day ${number} is paused` : `left of day ${number}`,
      held: "for the host",
      countdown: `until day ${number + 1}`,
    };
    const left = playing ? minutesAndSeconds(seconds) : timeLeft(seconds);
    setText(byId("clock"), phase === "held" ? "Waiting" : left);
    setText(byId("day-name"), names[phase]);
    setText(
      byId("holding"),
      phase === "held" ? this.client.words.held : paused ? PAUSED : this.notice(playing),
    );
    byId("day").classList.toggle("dusk", playing && seconds <= DUSK_S);

    if (playing) this.dayS = Math.max(this.dayS, seconds);
    const risen = playing ? 1 - seconds / this.dayS : 0;
    byId("sun").setAttribute("transform", `rotate(${180 * risen} 20 21)`);
    this.countAloud(phase === "countdown" && seconds <= COUNTED_ALOUD_S ? seconds : 0);
  }

  private notice(playing: boolean): string {
    const { startsAt } = this.client;
    if (!startsAt || (playing && +startsAt - Date.now() > NOTICE_MS)) return "";
    return `A new day starts on ${dayAndTime(startsAt, "zoned")}.`;
  }

  private countAloud(seconds: number): void {
    const figure = byId("countdown");
    setText(figure, seconds ? `${seconds}` : "");
    if (seconds && !reducedMotion()) figure.animate({ scale: [1.3, 1], opacity: [0.3, 1] }, 250);
  }
}
