// The lists beside the table: events, seasons, and days with their winners.

import { byId, make, setShown } from "../base/dom";
import { counted, dayAndTime, daysOf, grouped, tagsOf } from "../base/words";
import { dayAddress, link, seriesAddress, seriesName } from "./links";
import type { Index, PastDay, Series, SeriesKind } from "./results_api";

function entry(address: string, title: string, aside: string, ...more: Node[]): HTMLElement {
  const [item, name] = [make("li"), make("b", "", title)];
  name.dir = "auto";
  const anchor = item.appendChild(link(address, name, make("small", "", aside), ...more));
  if (address === byId("title").getAttribute("href")) anchor.setAttribute("aria-current", "page");
  return item;
}

function winners({ standings: [first], leaders }: PastDay): HTMLElement {
  if (!leaders) return make("span", "aside", first ? "Nobody was ranked" : "Nobody scored");
  const [line, tags] = [make("span"), tagsOf(first)];
  const others = leaders > 1 ? ` and ${counted(leaders - 1, "other")}` : "";
  line.append(
    make("bdi", "", first.name),
    `${tags && ` (${tags})`}${others}, ${grouped(first.score)}`,
  );
  return line;
}

function seriesEntries(kind: SeriesKind, list: Series[]): HTMLElement[] {
  return list.map((series) =>
    entry(seriesAddress(kind, series), seriesName(series), daysOf(series)),
  );
}

export function showIndex({ days, more, seasons, events }: Index, isLatest: boolean): void {
  const dayEntry = (day: PastDay): HTMLElement =>
    entry(
      dayAddress(day.number),
      `Day ${day.number}`,
      `${dayAndTime(new Date(day.ended_at), "short")}${day.recording ? " · recorded" : ""}`,
      winners(day),
    );
  byId("events").replaceChildren(...seriesEntries("event", events));
  byId("seasons").replaceChildren(...seriesEntries("season", seasons));
  byId("days").replaceChildren(...days.map(dayEntry));
  setShown(byId("index"), true);
  setShown(byId("events-part"), events.length > 0);
  setShown(byId("days-part"), days.length > 0);
  setShown(byId("earlier"), more);
  setShown(byId("later"), !isLatest);
}
