// Looking back: the standings of today or of any finished day, what can be done to them, and the
// exports. The day that is shown is read again and again, since a command may change it.

import { byId, setText } from "../base/dom";
import { counted, grouped, minutesAndSeconds, tagsOf } from "../base/words";
import type { FinishedDay, Standing, Status } from "./base/admin_api";
import { BUSY, Refusal, call, read } from "./base/admin_api";
import { change, complain, game, keepFreshForHost } from "./base/panel";
import { ask } from "./base/question";
import { type Cell, actions, button, cell, count, fillRows, named } from "./base/rows";
import { banButton, renameButton } from "./moderation";
import { Recordings } from "./recordings";

const ROWS_MOST = 1_000;

interface Sheet {
  standings: Standing[];
  facts: string[];
}

function totalPoints(standings: Standing[]): string {
  return `${grouped(standings.reduce((sum, { score }) => sum + score, 0))} ${game.points}`;
}

async function readToday(number: number): Promise<Sheet> {
  const { day, standings } = await read<{ day: number; standings: Standing[] }>("standings");
  return day === number ? { standings, facts: [totalPoints(standings)] } : readFinished(number);
}

async function readFinished(number: number): Promise<Sheet> {
  try {
    const [day] = (await read<{ days: [FinishedDay] }>(`export?day=${number}`)).days;
    const facts = [
      `Ended ${new Date(day.ended_at).toLocaleString("en-GB")}`,
      `${minutesAndSeconds(Math.round(day.length_s))} long`,
      `${counted(day.peak_players, "player")} at the peak`,
      totalPoints(day.standings),
    ];
    return { standings: day.standings, facts };
  } catch (error) {
    if (!(error instanceof Refusal) || error.status === BUSY) throw error;
    return { standings: [], facts: [error.message] };
  }
}

function standingRow(standing: Standing, shared: boolean, day: number): Cell[] {
  const { rank, unranked, name, kind, score, identity } = standing;
  const remove = button("Remove", () =>
    ask({
      title: `Remove the score of ${name}?`,
      text: `It leaves day ${day}’s standings and the all-time table, and cannot be put back.`,
      choices: { "Remove it": () => change("strike", { identity, day }) },
    }),
  );
  const moderation = kind === "house" ? [] : [renameButton(standing), banButton(standing)];
  return [
    unranked ? cell("–", "number") : count(rank),
    named(name, [tagsOf(standing), !unranked && shared && "tied"].filter(Boolean).join(", ")),
    count(score),
    actions(`${day} ${identity} ${name}`, ...moderation, remove),
  ];
}

export class Results {
  private readonly choice = byId<HTMLSelectElement>("which-day");
  private readonly scope = byId<HTMLSelectElement>("save-scope");
  private readonly refresh: () => void;
  private readonly recordings = new Recordings();
  private latest = 0;
  private playing = false;
  /** Null follows the latest day. */
  private chosen: number | null = null;

  constructor() {
    this.refresh = keepFreshForHost(2_000, () => this.look());
    this.choice.addEventListener("change", () => {
      this.chosen = this.choice.selectedIndex === 0 ? null : Number(this.choice.value);
      this.draw({ standings: [], facts: [] });
      this.showDay();
    });
    for (const saver of byId("exports").querySelectorAll("button")) {
      const { route = "", file = "" } = saver.dataset;
      saver.addEventListener("click", () => {
        const day = this.scope.value;
        (day ? save(`${route}?day=${day}`, `day-${day}-${file}`) : save(route, file)).catch(
          complain,
        );
      });
    }
  }

  notice({ day: { number, phase } }: Status): void {
    if (number === this.latest && this.playing === (phase === "playing")) return;
    this.playing = phase === "playing";
    if (this.choice.options[0]) this.choice.options[0].text = `Day ${this.latest}`;
    for (; this.latest > number; this.latest--) this.choice.remove(0);
    while (this.latest < number) this.choice.prepend(dayOption(++this.latest));
    if (this.choice.options[0] && this.playing) this.choice.options[0].text = "Today so far";
    this.choice.value = `${this.day}`;
    this.showDay();
  }

  /** 0 before the first has started. */
  private get day(): number {
    return Math.min(this.chosen ?? this.latest, this.latest);
  }

  private get finished(): boolean {
    return this.day > 0 && !(this.playing && this.day === this.latest);
  }

  private showDay(): void {
    const scopes = [new Option("All finished days", "")];
    if (this.finished) scopes.unshift(dayOption(this.day));
    if (this.scope.options[0].value !== scopes[0].value) this.scope.replaceChildren(...scopes);
    this.choice.disabled = this.latest === 0;
    this.recordings.show(this.finished ? this.day : 0);
    this.refresh();
  }

  private async look(): Promise<void> {
    const { day, finished } = this;
    if (day === 0) return;
    const sheet = await (finished ? readFinished(day) : readToday(day));
    if (day === this.day) this.draw(sheet);
  }

  private draw({ standings, facts }: Sheet): void {
    const rows = standings.slice(0, ROWS_MOST).map((standing, at) => {
      const shared = [at - 1, at + 1].some((next) => standings[next]?.rank === standing.rank);
      return standingRow(standing, shared, this.day);
    });
    fillRows("standings", rows);
    const cut = rows.length < standings.length && `The first ${grouped(rows.length)} are shown`;
    setText(byId("day-facts"), [...facts, cut].filter(Boolean).join(" · "));
  }
}

function dayOption(number: number): HTMLOptionElement {
  return new Option(`Day ${number}`, `${number}`);
}

/** A link could not carry the pass. */
export async function save(route: string, file: string): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await call(route)).blob());
  link.download = `hirsel-${file}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
