// Running the day: holding, starting and ending it, announcements, and the join code.

import { byId, onPress, setShown, setText } from "../page/dom";
import { minutesAndSeconds } from "../page/words";
import { ask, change, field, keepFresh, onSubmit } from "./desk";
import { type Status, read } from "./port";

let playing = false;

function describe({ number, phase, remaining_s, then_hold }: Status["day"]): string {
  const left = minutesAndSeconds(Math.ceil(remaining_s));
  if (phase === "held") return "The valley is held. Dogs may join and run, but no sheep are out.";
  if (phase === "countdown") return `Day ${number + 1} starts in ${left}.`;
  return `Day ${number} has ${left} left${then_hold ? ", and then the valley is held" : ""}.`;
}

export function showDay({ day, announcement }: Status): void {
  playing = day.phase === "playing";
  setText(byId("day-state"), describe(day));
  setShown(byId("start-form"), !playing);
  setShown(byId("hold"), day.phase !== "held");
  setShown(byId("hold-after"), playing && !day.then_hold);
  setShown(byId("end"), playing);
  setShown(byId("unannounce"), announcement !== "");
  field("announcement").placeholder = announcement
    ? `Showing: ${announcement}`
    : "A word to everyone";
}

function start(): void {
  const minutes = field("length").valueAsNumber;
  change("start", {
    countdown_s: field("countdown").valueAsNumber,
    length_s: minutes ? Math.round(60 * minutes) : undefined,
    then_hold: field("then-hold").checked,
  });
}

function confirmEnding(route: "hold" | "end", label: string): void {
  const text = "The day’s scores are kept as they stand now.";
  ask({ title: "End the day now?", text, choices: { [label]: () => change(route) } });
}

function offerCode(): void {
  let known = "";
  keepFresh(5_000, async () => {
    const { code } = await read<{ code: string }>("code");
    // Unless it has changed, what the host is typing is left alone.
    if (code !== known) field("code").value = code;
    known = code;
    setShown(byId("uncode"), code !== "");
  });
  onSubmit("code-form", () => change("code", { code: field("code").value.trim() }));
  onPress("uncode", () => change("code", { code: "" }));
}

export function offerDayControls(): void {
  field("length").placeholder = "usual";
  onSubmit("start-form", start);
  onPress("hold", () => (playing ? confirmEnding("hold", "End and hold") : change("hold")));
  onPress("hold-after", () => change("hold", { after_day: true }));
  onPress("end", () => confirmEnding("end", "End it"));
  onSubmit("announce-form", async () => {
    const entry = field("announcement");
    const for_s = Math.round(60 * field("announced").valueAsNumber);
    if (await change("announce", { text: entry.value.trim(), for_s })) entry.value = "";
  });
  onPress("unannounce", () => change("announce", { text: "" }));
  offerCode();
}
