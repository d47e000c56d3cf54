// The bench's arithmetic: from what the crowd found to rows, and from rows to ratios.

export const SNAPSHOTS_PER_S = 15;
const INPUTS_PER_S = 30;
export const PLAYERS_LEAST = 40; // the arena shrinks no further
const RATE_SHARE_LEAST = 0.97;
const CROWD_CORES_MOST = 0.9;

type Usage = { cpu_s: number; resident_bytes: number } | null; // null for a process that is gone
type Percentiles = { p50: number; p99: number };

/** What crowd.c prints. The usages are in the order of the pids that it was given. */
export type Findings = {
  idle: Usage[];
  before: Usage[];
  after: Usage[];
  players: number;
  playing: number;
  seconds: number;
  snapshots: number;
  bytes_down: number;
  bytes_up: number;
  messages_up: number;
  mismatches: number;
  sheep_in_view: number;
  moving_share: number;
  crowd_cores: number;
  gap_ms: Percentiles;
  latency_ms: Percentiles;
  trouble?: string;
};

export type Server = "gateway" | "cluster" | "floor" | "bun" | "colyseus";

export type Row = {
  server: Server;
  players: number;
  shortfall: string | null; // why it did not keep up
  cores: number;
  cpu_us_per_player_s: number;
  resident_mb: number;
  added_kb_per_player: number;
  kbps: number;
  snapshots_per_s: number;
  messages_up_per_s: number;
  gap_ms: Percentiles;
  latency_ms: Percentiles;
};

export type Ratio = {
  ours: Server;
  peer: Server;
  goal: number;
  players: number | null; // both are null if the two never kept up at one size
  cpu: number | null;
};

function shortfallOf(findings: Findings, rate: number, rateUp: number): string | null {
  const { players, playing, trouble } = findings;
  if (findings.after.includes(null)) return "a process died";
  if (playing < players)
    return `only ${playing} of ${players} players were served${trouble ? `: ${trouble}` : ""}`;
  if (findings.mismatches > 0) return "checksums failed";
  if (findings.crowd_cores > CROWD_CORES_MOST) return "the players' own process was saturated";
  if (rate < RATE_SHARE_LEAST * SNAPSHOTS_PER_S) return `${rate.toFixed(1)} snapshots a second`;
  if (rateUp < RATE_SHARE_LEAST * INPUTS_PER_S) return `${rateUp.toFixed(1)} inputs a second`;
  return null;
}

/** Counts the first `processes` of those that were watched. */
export function rowOf(server: Server, findings: Findings, processes = findings.after.length): Row {
  const { idle, before, after, players, seconds } = findings;
  const sum = (usages: Usage[], field: keyof NonNullable<Usage>): number =>
    usages.slice(0, processes).reduce((total, usage) => total + (usage?.[field] ?? Number.NaN), 0);
  const cores = (sum(after, "cpu_s") - sum(before, "cpu_s")) / seconds;
  const resident = sum(after, "resident_bytes");
  const rate = findings.snapshots / players / seconds;
  const rateUp = findings.messages_up / players / seconds;
  return {
    server,
    players,
    shortfall: shortfallOf(findings, rate, rateUp),
    cores,
    cpu_us_per_player_s: (cores * 1e6) / players,
    resident_mb: resident / 1e6,
    added_kb_per_player: (resident - sum(idle, "resident_bytes")) / 1e3 / players,
    kbps: (findings.bytes_down * 8) / 1e3 / players / seconds,
    snapshots_per_s: rate,
    messages_up_per_s: rateUp,
    gap_ms: findings.gap_ms,
    latency_ms: findings.latency_ms,
  };
}

/** A server that is behind does less work than was asked, so it is never part of a ratio. */
function ratioOf(rows: Row[], ours: Server, peer: Server, goal: number): Ratio {
  const held = rows.filter((row) => !row.shortfall).sort((a, b) => b.players - a.players);
  for (const own of held.filter((row) => row.server === ours)) {
    const other = held.find((row) => row.server === peer && row.players === own.players);
    if (other) return { ours, peer, goal, players: own.players, cpu: own.cores / other.cores };
  }
  return { ours, peer, goal, players: null, cpu: null };
}

export function ratiosOf(rows: Row[]): Ratio[] {
  return [
    ratioOf(rows, "gateway", "floor", 1.25),
    ratioOf(rows, "gateway", "bun", 1),
    ratioOf(rows, "cluster", "colyseus", 0.2),
  ];
}

/** The size to try after one that failed. At worst, work grows with players times sheep. */
export function fewerPlayers({ players, snapshots_per_s }: Row): number {
  const share = 0.8 * Math.sqrt(snapshots_per_s / SNAPSHOTS_PER_S);
  return Math.round((players * Math.min(Math.max(share, 0.2), 0.6)) / 10) * 10;
}
