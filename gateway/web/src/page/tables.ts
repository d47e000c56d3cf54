// The standings: a short list in the corner, and a sheet with the day's and the all-time tables,
// which opens by itself when a day ends.

import type { Game, Standing, Standings } from "../engine/game";
import { dyeOf } from "../picture/dyes";
import type { Seat } from "../scene";
import { byId, make, onPress, setShown, setText } from "./dom";
import type { Keyboard } from "./keyboard";

const CORNER_ROWS = 5;
const DAY_END_MS = 10_000;

const scorers = (standings: Standings | null): Standing[] =>
  standings?.best.filter(({ score }) => score > 0) ?? [];

export class Tables {
  /** For a watcher: the dog being followed, and what to do when another's row is pressed. */
  chosen: Seat = 0;
  onChoose: ((seat: Seat) => void) | null = null;

  private readonly sheet = byId("tables");
  /** Set while the sheet shows the end of a day. */
  private ended: Standings | null = null;
  private closingTimer = 0;
  private drawnFrom: unknown[] = [];

  constructor(
    private readonly game: Game,
    keyboard: Keyboard,
  ) {
    const toggle = (): void => this.show(this.sheet.hidden);
    onPress("tables-button", toggle);
    onPress("tables-close", () => this.show(false));
    keyboard.on("t", toggle);
    keyboard.on("escape", () => this.show(false));
    game.listen((event) => event.type === "dayEnd" && this.endDay(event.standings));
  }

  update(): void {
    const { game, ended } = this;
    const from = [game.standings, game.allTime, game.day?.number, game.seat, ended, this.chosen];
    if (from.every((part, index) => part === this.drawnFrom[index])) return;
    // A row that is replaced while it is held down is never clicked.
    if (document.querySelector("button.row:active")) return;
    this.drawnFrom = from;

    const today = scorers(game.standings?.day === game.day?.number ? game.standings : null);
    const isShort = (row: Standing, index: number) => index < CORNER_ROWS || row.seat === game.seat;
    this.fill("leaders", today, this.onChoose ? undefined : isShort);
    this.fill("day-table", ended ? scorers(ended) : today);
    this.fillAllTime();
    setText(byId("day-table-title"), ended ? `Day ${ended.day}` : "Today");
    if (!ended) this.headline("Standings", this.company());
  }

  private company(): string {
    const dogs = this.game.standings?.dogs ?? 0;
    return dogs > 1
      ? `There are ${dogs.toLocaleString("en")} ${this.game.hands ? "hands" : "dogs"} in the valley.`
      : "";
  }

  private headline(title: string, text: string): void {
    setText(byId("tables-title"), title);
    setText(byId("tables-text"), text);
  }

  private show(shown: boolean): void {
    clearTimeout(this.closingTimer);
    this.ended = null;
    setShown(this.sheet, shown);
    byId("tables-button").setAttribute("aria-expanded", `${shown}`);
  }

  private endDay(standings: Standings): void {
    const { seat, score } = this.game;
    const best = scorers(standings);
    const own = best.find((row) => row.seat === seat)?.score ?? score;
    let verdict = "Not one sheep came home.";
    if (best[0]?.seat === seat) verdict = `You won, with ${own} sheep home.`;
    else if (best[0]) verdict = `${best[0].name} won${own ? `, and you brought home ${own}` : ""}.`;
    this.show(true);
    this.ended = standings;
    this.headline("The day is done", verdict);
    this.closingTimer = setTimeout(() => this.show(false), DAY_END_MS);
  }

  private fill(id: string, rows: Standing[], wanted = (_: Standing, __: number) => true): void {
    const list = byId(id);
    const focused = list.querySelector<HTMLElement>(":focus")?.dataset.seat;
    list.replaceChildren();
    rows.forEach((standing, index) => {
      if (!wanted(standing, index)) return;
      const row = this.row(standing, index, standing.seat);
      list.appendChild(make("li")).append(row);
      if (row.dataset.seat === focused) row.focus();
    });
  }

  /** Its seats mean nothing today, so it has no dyes and nobody to follow. */
  private fillAllTime(): void {
    const { allTime } = this.game;
    setShown(byId("all-time"), allTime !== null);
    const list = byId("all-time-table");
    list.replaceChildren();
    scorers(allTime).forEach((standing, index) => {
      list.appendChild(make("li")).append(this.row(standing, index, 0));
    });
  }

  private row({ name, kind, score }: Standing, index: number, seat: Seat): HTMLElement {
    const row = make(seat && this.onChoose ? "button" : "div", "row");
    const label = make("span", "name");
    // Isolated, so that a name written from right to left cannot turn the row round.
    label.append(make("bdi", "", name));
    if (kind !== "player") label.append(make("small", "", ` ${kind}`));
    row.append(make("span", "rank", `${index + 1}`), make("span", "swatch"));
    row.append(label, make("span", "", `${score}`));
    if (seat) {
      row.dataset.seat = `${seat}`;
      row.style.setProperty("--dye", dyeOf(seat).colour);
      row.classList.toggle("chosen", seat === (this.game.seat || this.chosen));
      row.addEventListener("click", () => this.onChoose?.(seat));
    }
    return row;
  }
}
