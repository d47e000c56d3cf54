// Seasons and events: starting, ending, naming and removing them, and the totals of each.

import { byId, field, onPress, onSubmit, setShown, setText } from "../base/dom";
import { counted, daysOf, tagsOf } from "../base/words";
import { LIMITS, limitText } from "../page/limits";
import { type Standing, read } from "./base/admin_api";
import { change, complain, keepFreshForHost } from "./base/panel";
import { ask } from "./base/question";
import { count, fillChildren, fillRows, named } from "./base/rows";
import { save } from "./results";

type Kind = "season" | "event";

interface Series {
  name: string;
  first_day: number;
  last_day?: number;
  days: number;
  standings: Standing[];
}

type Answer = Partial<Record<Kind, Series> & Record<`${Kind}s`, Series[]>>;

const choice = byId<HTMLSelectElement>("which-series");
/** As an option's value has it. Empty follows the latest event, or else the latest season. */
let chosen = "";
let shown: { kind: Kind; series: Series } | null = null;

function option(kind: Kind, { name, first_day }: Series): HTMLOptionElement {
  const label = `${kind === "event" ? "Event" : "Season"}: ${name || "the first"}`;
  return new Option(label, `${kind}?day=${first_day}`);
}

function draw(kind: Kind, series: Series): void {
  const { first_day, last_day, days, standings } = series;
  shown = { kind, series };
  setText(byId("series-facts"), `${daysOf(series)} · ${counted(days, "day")} finished`);
  setShown(byId("end-event"), kind === "event" && !last_day);
  setShown(byId("remove-series"), kind === "event" || first_day > 1);
  const rows = standings.map((row) => [
    count(row.rank),
    named(row.name, tagsOf(row)),
    count(row.score),
  ]);
  fillRows("totals", rows);
}

async function look(): Promise<void> {
  const answers = { ...(await read<Answer>("event")), ...(await read<Answer>("season")) };
  const options = (["event", "season"] as const).flatMap((kind) =>
    (answers[`${kind}s`] ?? []).map((series) => option(kind, series)),
  );
  fillChildren(choice, options);
  const { value } = options.find((each) => each.value === chosen) ?? options[0];
  choice.value = value;
  const kind = value.startsWith("event") ? "event" : "season";
  const latest = answers[kind];
  const isLatest = latest && option(kind, latest).value === value;
  const series = isLatest ? latest : (await read<Answer>(value))[kind];
  if (series && choice.value === value) draw(kind, series);
}

function offerStarting(): void {
  const entry = field("series-name");
  limitText(entry, () => LIMITS.seriesName);
  onSubmit("series-form", ({ submitter }) => {
    const kind = submitter?.id === "start-season" ? "season" : "event";
    const start = async (): Promise<boolean> => {
      const day = field("series-day").valueAsNumber || undefined;
      if (!(await change(kind, { name: entry.value.trim() || entry.value, day }))) return false;
      entry.value = field("series-day").value = chosen = "";
      return true;
    };
    if (kind === "event") return start();
    const text = "The all-time table starts again. The old one stays on the results page.";
    return ask({ title: "Start a new season?", text, choices: { "Start it": start } });
  });
}

function offerChanges(): void {
  const onChosen = (id: string, act: (kind: Kind, day: number, name: string) => unknown): void =>
    onPress(id, () => shown && act(shown.kind, shown.series.first_day, shown.series.name));
  onPress("end-event", () => change("event", { end: true }));
  onChosen("rename-series", (kind, day, value) =>
    ask({
      title: `Rename this ${kind}`,
      entry: { label: "Name", value, limit: LIMITS.seriesName },
      choices: { Rename: (name) => change(kind, { name: name || " ", day }) },
    }),
  );
  onChosen("remove-series", (kind, day, name) =>
    ask({
      title: `Remove the ${kind} ${name}?`,
      text: `Its days keep their scores${kind === "season" ? ", and join the season before" : ""}.`,
      choices: { "Remove it": () => change(kind, { name: "", day }) },
    }),
  );
  onChosen("save-totals", (kind, day) =>
    save(`export/${kind}.csv?day=${day}`, `${kind}-from-day-${day}.csv`).catch(complain),
  );
}

export function showSeries(): void {
  const refresh = keepFreshForHost(5_000, look);
  choice.addEventListener("change", () => {
    chosen = choice.value;
    shown = null;
    refresh();
  });
  offerStarting();
  offerChanges();
}
