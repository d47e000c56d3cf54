// What a gateway tells of its valley's past, as docs/results.md describes it. Every address is
// relative, since the valley may be under a path.

import { joinCode } from "../base/stored";

export interface Row {
  /** Null if the score is kept out of the ranks. */
  rank: number | null;
  name: string;
  kind: string;
  score: number;
  assisted?: boolean;
}

export interface Table {
  /** The address of a day's recording, if it has one. */
  recording?: string;
  /** How many rows there are in all, and how many share the first rank. */
  scorers: number;
  leaders: number;
  standings: Row[];
}

export interface PastDay extends Table {
  number: number;
  ended_at: string;
  length_s: number;
  peak_players: number;
  previous?: number;
  next?: number;
}

export type SeriesKind = "season" | "event";

export interface Series {
  name: string;
  first_day: number;
  last_day?: number;
  /** That have finished. */
  days: number;
}

export interface Index {
  days: PastDay[];
  more: boolean;
  seasons: Series[];
  events: Series[];
}

export type Subject = { day?: PastDay } & { [kind in SeriesKind]?: Series & Table };

export interface Info {
  title: string;
  game: string;
  phase: "playing" | "held" | "countdown";
  paused: boolean;
  day: number;
  seconds_left: number;
  starts_at?: string;
}

/** The gateway answered, and said no. `reason` is a farewell's name, or empty. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly reason: string,
  ) {
    super(reason);
  }
}

const PATIENCE_MS = 15_000;

async function read<Answer>(address: string): Promise<Answer> {
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.ok) return response.json();
  throw new Refusal(response.status, response.headers.get("Hirsel-Refusal") ?? "");
}

export function readInfo(): Promise<Info> {
  return read("info");
}

export function readResults<Answer>(query: Record<string, string>): Promise<Answer> {
  const code = joinCode.recall();
  return read(`results.json?${new URLSearchParams(code ? { ...query, code } : query)}`);
}
