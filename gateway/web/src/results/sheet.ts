// The table that the page is about: one day's, or the totals of a season or an event.

import { byId, field, make, makeIcon, setShown, setText } from "../base/dom";
import { counted, dayAndTime, daysOf, grouped, minutesAndSeconds, tagsOf } from "../base/words";
import { firstPlace } from "../widgets/verdict";
import { dayAddress, dayLinks, link, playerName, seriesAddress, seriesName } from "./links";
import type { Index, PastDay, Row, Series, SeriesKind, Subject, Table } from "./results_api";

const ROSETTES = 3;
const FINDER_FROM_ROWS = 16;
const DAYS_LINKED_MOST = 12;

function rosette(rank: number): HTMLElement {
  const holder = make("span", "rosette");
  holder.append(makeIcon("rosette"), make("span", "", `${rank}`));
  return holder;
}

function tableRow(row: Row, best: number, table: Table): HTMLElement {
  const { rank, score } = row;
  const placed = rank !== null && rank <= ROSETTES;
  const [place, name, bar] = [make("td"), make("td"), make("div", "bar")];
  place.append(placed ? rosette(rank) : rank ? grouped(rank) : "–");
  bar.style.setProperty("--share", `${score / best}`);
  name.append(playerName(row, table), " ", make("small", "", tagsOf(row)), bar);
  const line = make("tr", placed ? `placed rank-${rank}` : "");
  line.append(place, name, make("td", "", grouped(score)));
  return line;
}

function note(text: string): HTMLElement {
  const line = make("tr");
  line.appendChild(make("td", "", text)).setAttribute("colspan", "3");
  return line;
}

function plain(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

function showRows(table: Table, hasAll: boolean): void {
  const { standings, scorers } = table;
  const sought = plain(field("find").value);
  const best = Math.max(...standings.map(({ score }) => score));
  const found = standings.filter(({ name }) => plain(name).includes(sought));
  const rows = (ranked: boolean): HTMLElement[] =>
    found.filter(({ rank }) => (rank !== null) === ranked).map((row) => tableRow(row, best, table));
  const unranked = rows(false);
  if (unranked.length > 0) unranked.unshift(note("Scored with the autopilot, and so not ranked"));
  byId("ranked").replaceChildren(...rows(true));
  byId("unranked").replaceChildren(...unranked);

  const cut = standings.length < scorers;
  const among = cut
    ? `These are the first ${grouped(standings.length)} of ${grouped(scorers)}.`
    : "";
  setText(
    byId("shown"),
    `${sought && !found.length ? "No name here has that in it. " : ""}${among}`,
  );
  setShown(byId("all"), cut && !hasAll);
  setShown(byId("finder"), scorers >= FINDER_FROM_ROWS);
}

function showHeading(within: string, title: string, address: string, facts: string[]): void {
  setText(byId("within"), within);
  setText(byId("title"), title);
  byId("title").setAttribute("href", address);
  setText(byId("facts"), facts.join(" · "));
}

function showTurn(id: string, day: number | undefined, label: string): void {
  setText(byId(id), day ? label : "");
  byId(id).setAttribute("href", dayAddress(day ?? 0));
}

function showDay(day: PastDay, { events }: Index, unit: string): void {
  showHeading("", `Day ${day.number}`, dayAddress(day.number), [
    `Ended ${dayAndTime(new Date(day.ended_at))}`,
    `${minutesAndSeconds(day.length_s)} long`,
    `${counted(day.peak_players, "player")} at the peak`,
  ]);
  showTurn("previous", day.previous, `‹ Day ${day.previous}`);
  showTurn("next", day.next, `Day ${day.next} ›`);
  setText(byId("verdict"), firstPlace(day.standings, day.leaders, unit));
  byId("links").replaceChildren(...dayLinks(day, events));
}

function showSeries(kind: SeriesKind, series: Series & Table, unit: string): void {
  const { first_day, last_day, days, standings, leaders } = series;
  const facts = [daysOf(series), `${counted(days, "day")} played`, "people only"];
  showHeading(`${kind} totals`, seriesName(series), seriesAddress(kind, series), facts);
  const isOver = last_day !== undefined && days > last_day - first_day;
  const verdict = firstPlace(standings, leaders, unit, isOver);
  setText(byId("verdict"), days ? verdict : "None of its days has finished yet.");
  const linked = Array.from(
    { length: days <= DAYS_LINKED_MOST ? days : 0 },
    (_, at) => first_day + at,
  );
  byId("links").replaceChildren(...linked.map((day) => link(dayAddress(day), `Day ${day}`)));
}

/** `unit` follows a number of points. With `hasAll` there are no more rows to be had. */
export function showSheet(subject: Subject, index: Index, unit: string, hasAll: boolean): void {
  const { day, season, event } = subject;
  const table = day ?? season ?? event;
  setShown(byId("sheet"), table !== undefined);
  setText(byId("unit"), unit);
  if (day) showDay(day, index, unit);
  if (season) showSeries("season", season, unit);
  if (event) showSeries("event", event, unit);
  if (table) showRows(table, hasAll);
}
