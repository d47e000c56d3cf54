// Looking back: today's standings and those of finished days, removing a score, and the exports.

import { byId, make, setText } from "../page/dom";
import { counted, grouped, minutesAndSeconds } from "../page/words";
import { ask, change, complain, keepFresh } from "./desk";
import { type FinishedDay, type Standing, type Status, call, read } from "./port";
import { type Cell, actions, button, count, fillChildren, fillRows, named } from "./rows";

const DAYS_LISTED = 20;
const ROWS_MOST = 1_000;
const TODAY = "today";
/** A day's scores reach the disk a moment after it ends. */
const SETTLING_LOOKS = 3;

export class Results {
  private readonly choice = byId<HTMLSelectElement>("which-day");
  private days: FinishedDay[] = [];
  private today: Standing[] = [];
  private moment = "";
  private playing = false;
  /** Finished days are long, so they are read only after something has changed them. */
  private looksAtDays = 1;
  private chosen: string | null = null;

  constructor() {
    keepFresh(2_000, () => this.look());
    this.choice.addEventListener("change", () => {
      this.chosen = this.choice.value;
      this.draw();
    });
    for (const saver of byId("exports").querySelectorAll("button")) {
      const { route = "", file = "" } = saver.dataset;
      saver.addEventListener("click", () => save(route, file).catch(complain));
    }
  }

  notice({ day }: Status): void {
    const moment = `${day.number} ${day.phase}`;
    if (moment !== this.moment) this.looksAtDays = SETTLING_LOOKS;
    this.moment = moment;
    this.playing = day.phase === "playing";
  }

  private async look(): Promise<void> {
    this.today = (await read<{ standings: Standing[] }>("standings")).standings;
    if (this.looksAtDays > 0) {
      this.days = (
        await read<{ days: FinishedDay[] }>(`export?days=${DAYS_LISTED}`)
      ).days.reverse();
      this.looksAtDays--;
    }
    this.draw();
  }

  private draw(): void {
    const values = this.days.map(({ number, ended_at }) => `${number} ${ended_at}`);
    const options = this.days.map(({ number }, at) => new Option(`Day ${number}`, values[at]));
    if (this.playing || options.length === 0) options.unshift(new Option("Today so far", TODAY));
    fillChildren(this.choice, options);
    this.choice.selectedIndex = Math.max(
      options.findIndex(({ value }) => value === this.chosen),
      0,
    );

    const day: FinishedDay | undefined = this.days[values.indexOf(this.choice.value)];
    const standings = day?.standings ?? this.today;
    const rows = standings.slice(0, ROWS_MOST).map((standing) => this.row(standing, day?.number));
    fillRows("standings", rows);
    const home = standings.reduce((sum, { score }) => sum + score, 0);
    const facts = [
      day && `Ended ${new Date(day.ended_at).toLocaleString("en-GB")}`,
      day && `${minutesAndSeconds(Math.round(day.length_s))} long`,
      day && `${counted(day.peak_players, "player")} at the peak`,
      `${grouped(home)} sheep home`,
    ];
    setText(byId("day-facts"), facts.filter(Boolean).join(" · "));
  }

  private row({ rank, name, kind, score, identity }: Standing, day?: number): Cell[] {
    const strike = (): Promise<boolean> => {
      this.looksAtDays = SETTLING_LOOKS;
      return change("strike", { identity, day });
    };
    const remove = button("Remove", () =>
      ask({
        title: `Remove the score of ${name}?`,
        text: "It leaves the day’s standings and the all-time table, and cannot be put back.",
        choices: { "Remove it": strike },
      }),
    );
    const buttons = actions(`${day} ${identity} ${name}`, identity ? remove : make("span"));
    return [count(rank), named(name, kind === "player" ? "" : kind), count(score), buttons];
  }
}

/** A link could not carry the pass. */
async function save(route: string, file: string): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await call(route)).blob());
  link.download = `hirsel-${file}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
