// The line that says what the valley is doing now, with a countdown to the next day's start.

import { byId, setText } from "../base/dom";
import { dayAndTime, timeLeft } from "../base/words";
import type { Info } from "./results_api";

const TICK_MS = 250;
let timer = 0;

function describe({ phase, paused, day, seconds_left, starts_at }: Info, elapsedS: number): string {
  const left = timeLeft(Math.max(0, Math.ceil(seconds_left - (paused ? 0 : elapsedS))));
  const at = starts_at && dayAndTime(new Date(starts_at), "zoned");
  if (phase === "held") return "Between days";
  if (phase === "countdown") return `Day ${day + 1} starts in ${left}${at ? `, on ${at}` : ""}`;
  const state = paused ? "is paused, with" : "has";
  return `Day ${day} ${state} ${left} left${at ? `. A day is set for ${at}` : ""}`;
}

/** It counts from the valley's own figure, so a device whose clock is wrong is not misled. */
export function showNow(info: Info | null): void {
  const heardMs = performance.now();
  const show = (): void =>
    setText(byId("now"), info ? describe(info, (performance.now() - heardMs) / 1000) : "");
  clearInterval(timer);
  timer = setInterval(show, TICK_MS);
  show();
}
