// The standings: the player's place, a short list in the corner, and a sheet with the all-time
// table beside today's or the last day's. The sheet opens by itself when a day ends.

import { byId, make, onPress, setShown, setText } from "../base/dom";
import { type Seat, TENANCY_UNKNOWN } from "../base/scene";
import { counted, ordinal, tagsOf } from "../base/words";
import type { Client } from "../client/client";
import type { Player, Standing, Standings } from "../client/types";
import type { Keyboard } from "../input/keyboard";
import { dyeOf } from "../render/dyes";
import { offerRecording } from "./recording_link";
import { verdictOn } from "./verdict";

const CORNER_ROWS = 5;
const DAY_END_MS = 10_000;

export class StandingsPanel {
  /** For a watcher: the avatar being followed, and what to do when another's row is pressed. */
  chosen: Seat = 0;
  onChoose: ((player: Player) => void) | null = null;

  private readonly sheet = byId("tables");
  /** The sheet shows the last day even though another is under way. */
  private looksBack = false;
  /** The last day for which the sheet opened by itself, and when it may close by itself. */
  private announcedDay = 0;
  private closesAtMs = Number.POSITIVE_INFINITY;
  private drawnFrom: unknown[] = [];

  constructor(
    private readonly client: Client,
    keyboard: Keyboard,
  ) {
    const toggle = (): void => this.show(this.sheet.hidden);
    onPress("tables-button", toggle);
    onPress("tables-close", () => this.show(false));
    onPress("tables-turn", () => this.show(true, !this.looksBack));
    keyboard.on("t", toggle);
    keyboard.on("escape", () => this.show(false));
    client.listen((event) => event.type === "dayEnd" && this.announce(event.standings));
  }

  update(): void {
    const { standings, finalStandings, allTime, day, seat } = this.client;
    if (day?.phase === "held") {
      if (finalStandings?.best.length && finalStandings.day !== this.announcedDay) {
        this.announce(finalStandings);
      }
    } else if (performance.now() > this.closesAtMs) {
      this.show(false);
    }

    const playing = day?.phase === "playing";
    const from = [standings, finalStandings, allTime, playing, seat, this.looksBack, this.chosen];
    if (from.every((part, index) => part === this.drawnFrom[index])) return;
    // A row that is replaced while it is held down is never clicked.
    if (document.querySelector("button.row:active")) return;
    this.drawnFrom = from;
    this.draw(playing);
  }

  private draw(playing: boolean): void {
    const { standings, finalStandings, allTime, seat } = this.client;
    const current = playing ? standings : finalStandings;
    const isShort = (row: Standing, index: number) => index < CORNER_ROWS || row.seat === seat;
    const rows = this.rowsOf(current);
    this.fill("leaders", seat ? rows.filter(isShort) : rows, playing);
    setText(byId("standings-title"), !playing && current ? `Day ${current.day}` : "Today");
    const own = standings?.own;
    setText(byId("place"), own ? (own.rank ? ordinal(own.rank) : "unranked") : "");

    const ended = this.looksBack || !playing ? finalStandings : null;
    this.fill("day-table", this.rowsOf(ended ?? standings), !ended);
    setText(byId("day-table-title"), ended ? `Day ${ended.day}` : "Today");
    if (ended) this.headline("The day is done", verdictOn(ended, seat, this.client.words.points));
    else this.headline("Standings", this.company());
    offerRecording(ended && this.client.recordsDays ? ended.day : 0, this.client.name, seat);
    setShown(byId("tables-turn"), playing && finalStandings !== null);
    setText(byId("tables-turn"), ended ? "Show today" : `Show day ${finalStandings?.day}`);

    setShown(byId("all-time"), allTime !== null);
    this.fill("all-time-table", allTime?.best ?? [], !ended);
  }

  /** The best, and then the player's own if it is not among them. */
  private rowsOf(standings: Standings | null): Standing[] {
    const { seat, name } = this.client;
    const best = standings?.best ?? [];
    if (!standings?.own || best.some((row) => row.seat === seat)) return best;
    return [...best, { seat, tenancy: TENANCY_UNKNOWN, kind: "player", name, ...standings.own }];
  }

  private company(): string {
    const avatars = this.client.standings?.avatars ?? 0;
    const { avatarName } = this.client.scene.layout;
    return avatars > 1 ? `There are ${counted(avatars, avatarName)} in the valley.` : "";
  }

  private headline(title: string, text: string): void {
    setText(byId("tables-title"), title);
    setText(byId("tables-text"), text);
  }

  private show(shown: boolean, looksBack = false): void {
    this.closesAtMs = Number.POSITIVE_INFINITY;
    this.looksBack = looksBack;
    setShown(this.sheet, shown);
    byId("tables-button").setAttribute("aria-expanded", `${shown}`);
  }

  private announce({ day }: Standings): void {
    this.show(true, true);
    this.announcedDay = day;
    this.closesAtMs = performance.now() + DAY_END_MS;
  }

  /** Only a `live` list marks whom the camera follows. In a result that would read as the winner. */
  private fill(id: string, standings: Standing[], live: boolean): void {
    const marked = this.client.seat || (live ? this.chosen : 0);
    const list = byId(id);
    const focused = list.querySelector<HTMLElement>(":focus")?.dataset.seat;
    list.replaceChildren();
    for (const standing of standings) {
      const row = this.row(standing, marked);
      list.appendChild(make("li")).append(row);
      if (focused && row.dataset.seat === focused) row.focus();
    }
  }

  private row(standing: Standing, marked: Seat): HTMLElement {
    const { seat, name, rank, score } = standing;
    const row = make(seat && this.onChoose ? "button" : "div", "row");
    const label = make("span", "name");
    // Isolated, so that a name written from right to left cannot turn the row round.
    label.append(make("bdi", "", name));
    const tags = tagsOf(standing);
    if (tags) label.append(make("small", "", ` ${tags}`));
    row.append(make("span", "rank", `${rank || "–"}`), make("span", "swatch"));
    row.append(label, make("span", "", `${score}`));
    if (seat) {
      row.dataset.seat = `${seat}`;
      row.style.setProperty("--dye", dyeOf(seat).colour);
      row.classList.toggle("chosen", seat === marked);
      row.addEventListener("click", () => this.onChoose?.(standing));
    }
    return row;
  }
}
