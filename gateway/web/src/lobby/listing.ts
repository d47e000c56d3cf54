// A valley as /info and a lobby's /valleys describe it, and the words that both pages use for it.

import { counted, grouped, minutesAndSeconds } from "../base/words";

export interface Info {
  title: string;
  /** In the valley's file. It is the title too, unless the host has given one. */
  name: string;
  game: string;
  players: number;
  max_players: number;
  waiting: number;
  busy: boolean;
  phase: string;
  paused: boolean;
  day: number;
  seconds_left: number;
  welcome: string;
  contact: string;
  lobby?: string;
}

export type OpenValley = { url: string; up: true } & Info;
/** One that has never answered has not even an address. */
export type Listed = OpenValley | ({ url?: string; up: false } & Partial<Info>);

export interface Directory {
  title?: string;
  welcome?: string;
  contact?: string;
  valleys: Listed[];
}

/** Asks a valley's page to join at once, since the visitor has pressed Play already. */
export const PLAY_NOW = "#play";
const PATIENCE_MS = 3000;

/** Null if no JSON comes in good time. */
export async function fetchJson<Body>(address: string | URL): Promise<Body | null> {
  const asking = new AbortController();
  setTimeout(() => asking.abort(), PATIENCE_MS);
  try {
    const response = await fetch(address, { signal: asking.signal });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

/** With the final slash that a host may have left off. */
export function folderOf(url: string, base: string | URL): URL {
  return new URL(url.replace(/\/?$/, "/"), base);
}

export function titleOf({ title, name }: Partial<Info>): string {
  if (!title) return "A valley";
  return title === name ? title.replace(/^[a-z]/, (first) => first.toUpperCase()) : title;
}

export function hasRoom({ players, waiting, max_players, busy }: Info): boolean {
  return !busy && players + waiting < max_players;
}

export function playersText(valley: Info): string {
  const { players, max_players, waiting } = valley;
  if (waiting > 0) return `${grouped(players)} playing, ${grouped(waiting)} in line`;
  return `${grouped(players)} of ${counted(max_players, "player")}`;
}

export function dayText({ phase, paused, day, seconds_left }: Info): string {
  if (paused) return `Day ${day} is paused`;
  const time = minutesAndSeconds(seconds_left);
  if (phase === "playing") return day ? `${time} left of day ${day}` : "In play";
  return phase === "countdown" ? `${time} until day ${day + 1}` : "Waiting for the host";
}
