// Running the day: holding, starting, pausing and ending it, announcements, and the join code.
// A request names the day that the host was looking at, so that it cannot act on the next.

import { byId, field, onPress, onSubmit, setShown, setText } from "../base/dom";
import { dayAndTime, minutesAndSeconds, timeLeft } from "../base/words";
import { LIMITS, limitText } from "../page/limits";
import type { Status } from "./base/admin_api";
import { change, game } from "./base/panel";
import { ask } from "./base/question";

const SCHEDULED_COUNTDOWN_S = 60;

let shown: Pick<Status["day"], "number" | "phase"> = { number: 0, phase: "held" };

function describe({ number, phase, remaining_s, paused, then_hold }: Status["day"]): string {
  const left = minutesAndSeconds(Math.ceil(remaining_s));
  if (phase === "held") return `The valley is held. ${game.held}`;
  if (phase === "countdown")
    return `Day ${number + 1} starts in ${timeLeft(Math.ceil(remaining_s))}.`;
  if (paused) return `Day ${number} is paused, with ${left} left.`;
  return `Day ${number} has ${left} left${then_hold ? ", and then the valley is held" : ""}.`;
}

export function showDay({ day, announcement }: Status, code: string): void {
  shown = day;
  const playing = day.phase === "playing";
  setText(byId("day-state"), describe(day));
  setShown(byId("start-form"), !playing);
  setShown(byId("pause"), playing && !day.paused);
  setShown(byId("resume"), day.paused);
  setShown(byId("scheduled"), day.starts_at !== undefined);
  if (day.starts_at) setText(byId("scheduled-at"), dayAndTime(new Date(day.starts_at), "zoned"));
  setShown(byId("hold"), day.phase !== "held");
  setShown(byId("hold-after"), playing && !day.then_hold);
  setShown(byId("play-on"), playing && day.then_hold);
  setShown(byId("end"), playing);
  setShown(byId("unannounce"), announcement !== "");
  field("announcement").placeholder = announcement
    ? `Showing: ${announcement}`
    : "A word to everyone";
  setText(byId("code-state"), code ? `The join code is ${code}` : "No join code: anyone may play.");
  setShown(byId("uncode"), code !== "");
}

function start(): void {
  const minutes = field("length").valueAsNumber;
  change("start", {
    day: shown.number + 1,
    countdown_s: field("countdown").valueAsNumber,
    length_s: minutes ? Math.round(60 * minutes) : undefined,
    then_hold: field("then-hold").checked,
  });
}

/** The field's time is in this browser's zone, and the lead is told it in UTC. */
function schedule(): void {
  const minutes = field("schedule-length").valueAsNumber;
  change("start", {
    at: new Date(field("schedule-at").value).toISOString().replace(".000", ""),
    countdown_s: SCHEDULED_COUNTDOWN_S,
    length_s: minutes ? Math.round(60 * minutes) : undefined,
    then_hold: field("schedule-hold").checked,
  });
}

function confirmEnding(route: "hold" | "end", label: string): void {
  const day = shown.number;
  const text = `Day ${day}’s scores are kept as they stand now.`;
  ask({ title: "End the day now?", text, choices: { [label]: () => change(route, { day }) } });
}

/** Spaces alone go as they are, for the lead to refuse. Trimmed, they would ask for a removal. */
function typedIn({ value }: HTMLInputElement): string {
  return value.trim() || value;
}

function offerAnnouncements(): void {
  const entry = field("announcement");
  limitText(entry, () => LIMITS.announcement);
  onSubmit("announce-form", async () => {
    const for_s = Math.round(60 * field("announced").valueAsNumber);
    if (await change("announce", { text: typedIn(entry), for_s })) entry.value = "";
  });
  onPress("unannounce", () => change("announce", { text: "" }));
}

function offerCode(): void {
  const entry = field("code");
  limitText(entry, () => LIMITS.code);
  onSubmit("code-form", () => {
    change("code", { code: typedIn(entry) });
    entry.value = "";
  });
  onPress("uncode", () => change("code", { code: "" }));
}

export function offerDayControls(): void {
  field("length").placeholder = field("schedule-length").placeholder = "usual";
  setText(byId("zone"), Intl.DateTimeFormat().resolvedOptions().timeZone.replace(/_/g, " "));
  onSubmit("schedule-form", schedule);
  onPress("unschedule", () => change("start", { cancel: true }));
  onSubmit("start-form", start);
  onPress("hold", () => {
    if (shown.phase === "playing") confirmEnding("hold", "End and hold");
    else change("hold", { day: shown.number });
  });
  for (const route of ["pause", "resume"]) {
    onPress(route, () => change(route, { day: shown.number }));
  }
  onPress("hold-after", () => change("hold", { day: shown.number, after_day: true }));
  onPress("play-on", () => change("hold", { day: shown.number, cancel: true }));
  onPress("end", () => confirmEnding("end", "End it"));
  offerAnnouncements();
  offerCode();
}
