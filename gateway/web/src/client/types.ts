// What a client tells a page about the valley.

import type { Point, Seat } from "../base/scene";

export interface ClientOptions {
  /** Runs the valley in a worker, with no server. */
  local: boolean;
  /** Which valley that is, if not the usual one. */
  valley?: string;
  /** No avatar and no seat. */
  watch: boolean;
  name: string;
  /** Where a new avatar starts; otherwise somewhere quiet. */
  near: Point | null;
  /** The valley's join code, if it is known. */
  code?: string;
}

export interface Player {
  seat: Seat;
  tenancy: number;
  name: string;
  kind: "player" | "bot" | "watcher" | "house";
}

/** Equal scores share a rank. One that is `assisted` by the autopilot may have none, which is 0. */
interface Result {
  rank: number;
  score: number;
  assisted: boolean;
}

/** Its seat is 0 if that player has left. */
export interface Standing extends Player, Result {}

/** The valley does the ranking, and a page only shows it. */
export interface Standings {
  day: number;
  /** How many there are in all, how many have a rank, and how many share the first rank. */
  avatars: number;
  scorers: number;
  leaders: number;
  /** At most ten, best first, and then those with no rank. */
  best: Standing[];
  /** Null for a watcher, and for a player who has not scored. */
  own: Result | null;
}

export interface Day {
  /** Between days, the last that was played. */
  number: number;
  phase: "playing" | "held" | "countdown";
  /** Of the day, or of the countdown. */
  secondsLeft: number;
}

/** The whole valley, once a second at most. */
export interface Overview {
  summaries: (Point & { id: number; count: number; owner: Seat })[];
  avatars: (Point & { seat: Seat })[];
}

type EngineEvent =
  | { type: "state" }
  | { type: "welcome"; resumed: boolean }
  | { type: "score"; gained: number }
  | { type: "dayEnd"; standings: Standings }
  | { type: "dawn"; day: number }
  | { type: "renamed" }
  /** An empty text takes the last one down. One that is sent again has the same number. */
  | { type: "announcement"; number: number; text: string };

/** A game adds a field of its own to this, by declaration merging. */
export interface EventSources {
  engine: EngineEvent;
}
export type ClientEvent = EventSources[keyof EventSources];
