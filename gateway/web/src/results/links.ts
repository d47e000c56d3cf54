// Where the results page leads.

import { make } from "../base/dom";
import type { PastDay, Row, Series, SeriesKind, Table } from "./results_api";

export function link(address: string, ...children: (Node | string)[]): HTMLElement {
  const anchor = make("a");
  anchor.setAttribute("href", address);
  anchor.append(...children);
  return anchor;
}

export function dayAddress(number: number): string {
  return `results?day=${number}`;
}

export function seriesAddress(kind: SeriesKind, { first_day }: Series): string {
  return `results?${kind}=${first_day}`;
}

/** The first season has no name until the host gives it one. */
export function seriesName({ name, last_day }: Series): string {
  return name || (last_day ? "First season" : "All time");
}

export function holds({ first_day, last_day }: Series, day: number): boolean {
  return first_day <= day && day <= (last_day ?? day);
}

/** What stands under a day's verdict. */
export function dayLinks(day: PastDay, events: Series[]): HTMLElement[] {
  const totals = events
    .filter((event) => holds(event, day.number))
    .map((event) => link(seriesAddress("event", event), "Totals of ", make("bdi", "", event.name)));
  return day.recording
    ? [link(`./?recording=${day.recording}`, "Watch this day"), ...totals]
    : totals;
}

/** A name in a table. In a day that has a recording, it leads to that player's best moment. */
export function playerName({ name }: Row, { recording }: Table): HTMLElement {
  // Isolated, so that a name written from right to left cannot turn the row round.
  const shown = make("bdi", "", name);
  return recording
    ? link(`./?recording=${recording}&name=${encodeURIComponent(name)}`, shown)
    : shown;
}
