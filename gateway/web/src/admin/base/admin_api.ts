// The lead's admin port, as docs/admin-api.md describes it.

import { StoredText } from "../../base/stored_text";

export interface Shard {
  id: number;
  host: string;
  lead: boolean;
  state: string;
  sheep: number;
  dogs: number;
  load_ms: number;
}

export interface Gateway {
  id: number;
  host: string;
  address: string;
  players: number;
  watchers: number;
  load: number;
}

export interface Standby {
  host: string;
  admin: string;
  in_sync: boolean;
}

export interface Status {
  version: string;
  game: string;
  ticks_per_s: number;
  paused: boolean;
  slow: boolean;
  slow_shard: number;
  saving: boolean;
  backups: { last_at: string | null; failing: boolean; late: boolean } | null;
  recoveries: number;
  tick_ms: { mean: number; worst: number };
  day: {
    number: number;
    phase: "playing" | "held" | "countdown";
    remaining_s: number;
    paused: boolean;
    then_hold: boolean;
    starts_at?: string;
  };
  players: number;
  bots: number;
  house_dogs: number;
  watchers: number;
  max_players: number;
  announcement: string;
  sheep: { loose: number; home: number };
  hint: { text: string };
  shards: Shard[];
  gateways: Gateway[];
  term: number;
  awaiting_standby: boolean;
  standbys: Standby[];
}

/** A game extends it with what its describe_ground adds. */
export interface ValleyMap {
  side: number;
  chunk_m: number;
  regions: number[];
  flocks: number[];
  dogs: number[];
}

interface Scorer {
  name: string;
  kind: string;
  score: number;
  assisted?: boolean;
  identity: string;
}
export interface Player extends Scorer {
  seat: number;
  address: string;
  gateway: number;
  idle: boolean;
}
export type Standing = Scorer & { rank: number; unranked?: boolean };

export interface FinishedDay {
  number: number;
  ended_at: string;
  length_s: number;
  peak_players: number;
  standings: Standing[];
}

export interface Ban {
  identity?: string;
  address?: string;
  name: string;
  reason: string;
  until?: string;
}

export interface Caller {
  role: "host" | "moderator";
  name: string;
}

export interface AuditEntry {
  at: string;
  by: string;
  subject: string;
  detail: string;
  text: string;
}

export interface Incident {
  at: string;
  kind: string;
  text: string;
}

/** The lead answered, and said no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    sentence: string,
    /** If a standby answered: its own admin address, and the lead's or "". */
    readonly standby?: { admin: string; lead: string },
  ) {
    super(sentence);
  }
}

export const NO_PASS = 403;
export const BUSY = 503;
const PATIENCE_MS = 30_000;
/** A frozen lead keeps its connections open, so only time tells. */
export const GLANCE_MS = 3_000;

const kept = new StoredText("sessionStorage", `hirsel.pass ${location.pathname}`);
let pass = kept.recall();

/** Takes the pass out of an address, or out of whatever was pasted. If none is there, it is wrong. */
export function offerPass(text: string): void {
  pass = text.match(/[0-9a-f]{64}/)?.[0] ?? "wrong";
  kept.keep(pass);
}

export function hasPass(): boolean {
  return pass !== "";
}

/** This page at another admin address, with the pass. */
export function pageAt(address: string): string {
  return `http://${address}/${pass && `#pass=${pass}`}`;
}

export async function call(route: string, fields?: object, ms = PATIENCE_MS): Promise<Response> {
  const response = await fetch(route, {
    method: fields ? "POST" : "GET",
    headers: { Authorization: `Bearer ${pass}` },
    body: fields && JSON.stringify(fields),
    signal: AbortSignal.timeout(ms),
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(response.status, answer.error, answer.standby && answer);
}

export async function read<Answer>(route: string, ms = PATIENCE_MS): Promise<Answer> {
  return (await call(route, undefined, ms)).json();
}
