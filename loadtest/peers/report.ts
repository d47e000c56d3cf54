// Shows the bench's rows as Markdown, and as a bar chart.
import type { Ratio, Row, Server } from "./figures";

const NAMES: Record<Server, string> = {
  gateway: "Hirsel, gateway",
  cluster: "Hirsel, whole cluster",
  floor: "Bare C loop, no game",
  bun: "Bun, no game",
  colyseus: "Colyseus, no simulation",
};

export const DIFFERENCES = [
  "The bare loop and Bun send fixed bytes of Hirsel's mean size, and decode nothing.",
  "Colyseus replays the places and views that Hirsel's bots were sent. It simulates nothing, and " +
    "sends no marks, flocks or scores.",
  "Hirsel's cluster also simulates, journals and checkpoints the valley.",
  "Memory is the processes' own, without the kernel's socket buffers.",
];

const whole = (value: number): string => Math.round(value).toLocaleString("en-US");

const COLUMNS: Record<string, (row: Row) => string> = {
  Server: (row) => NAMES[row.server],
  Players: (row) => whole(row.players),
  "CPU, µs a player a second": (row) => whole(row.cpu_us_per_player_s),
  "Memory, MB": (row) => whole(row.resident_mb),
  "Added KB a player": (row) => row.added_kb_per_player.toFixed(1),
  "kbps down": (row) => whole(row.kbps),
  "Gap p99, ms": (row) => whole(row.gap_ms.p99),
  "Input latency p50, p99, ms": (row) =>
    `${whole(row.latency_ms.p50)}, ${whole(row.latency_ms.p99)}`,
  "Kept up": (row) => (row.shortfall ? `No: ${row.shortfall}` : "Yes"),
};

function markdown(heads: string[], lines: string[][]): string {
  const all = [heads, heads.map(() => "---"), ...lines];
  return all.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function rowsTable(rows: Row[]): string {
  const lines = rows.map((row) => Object.values(COLUMNS).map((cell) => cell(row)));
  return markdown(Object.keys(COLUMNS), lines);
}

export function ratiosTable(ratios: Ratio[]): string {
  const lines = ratios.map(({ ours, peer, goal, players, cpu }) => [
    `The ${ours} over ${NAMES[peer]}`,
    players === null ? "None that both held" : whole(players),
    cpu === null ? "" : cpu.toFixed(2),
    `${goal}: ${cpu === null ? "not shown" : cpu <= goal ? "met" : "missed"}`,
  ]);
  return markdown(["CPU", "Players", "Ratio", "Goal, at most"], lines);
}

const PLOT = { width: 680, left: 240, longest: 370, top: 40, step: 26 };

function bar(row: Row, index: number, most: number): string {
  const y = PLOT.top + index * PLOT.step;
  const length = row.shortfall ? 0 : (PLOT.longest * row.cpu_us_per_player_s) / most;
  const ours = row.server === "gateway" || row.server === "cluster";
  const figure = row.shortfall ? "did not keep up" : whole(row.cpu_us_per_player_s);
  return `<text x="12" y="${y + 14}">${NAMES[row.server]}</text>
<text x="${PLOT.left - 10}" y="${y + 14}" text-anchor="end">${whole(row.players)}</text>
<rect x="${PLOT.left}" y="${y}" width="${length.toFixed(1)}" height="18" fill="${ours ? "#3c7a46" : "#9a9a92"}"/>
<text x="${(PLOT.left + length + 6).toFixed(1)}" y="${y + 14}">${figure}</text>`;
}

export function plot(rows: Row[]): string {
  const most = Math.max(...rows.map((row) => (row.shortfall ? 0 : row.cpu_us_per_player_s)));
  const height = PLOT.top + rows.length * PLOT.step + 6;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${PLOT.width}" height="${height}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<g font-weight="bold"><text x="12" y="24">Server</text>
<text x="${PLOT.left - 10}" y="24" text-anchor="end">Players</text>
<text x="${PLOT.left + 6}" y="24">CPU, in µs for each player each second</text></g>
${rows.map((row, index) => bar(row, index, most)).join("\n")}
</svg>
`;
}
