// Starts a server, has the crowd play it, and stops it. Nothing started here outlives its turn.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Findings } from "./figures";

export type Setting = { hirsel: string; crowd: string; scratch: string; seconds: number };

/** What crowd.c reads, less the times. */
type Options = {
  protocol: "hirsel" | "plain" | "colyseus";
  urls: string[];
  pids: number[];
  input_bytes?: number;
  capture?: string;
};

export const SHEEP_PER_PLAYER = 30;
const ARENA_M = 896;
const RAMP_MS = 3000;
const SETTLE_MS = 3000;
const TIMEOUT_MS = 20000;

const running = new Set<ChildProcess>();
process.on("exit", (): void => {
  for (const child of running) child.kill("SIGKILL");
});

function start([program, ...flags]: string[]): ChildProcess {
  // Hirsel's own variables would change the valley.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("HIRSEL_")),
  );
  const child = spawn(program, flags, {
    env: { ...env, NODE_ENV: "production" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  running.add(child);
  child.on("exit", () => running.delete(child));
  return child;
}

async function stop(child: ChildProcess): Promise<void> {
  if (!running.has(child)) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}

async function firstLine(child: ChildProcess, timeoutMs: number): Promise<string> {
  const alarm = setTimeout(() => child.kill("SIGKILL"), timeoutMs);
  try {
    if (child.stdout) for await (const line of createInterface(child.stdout)) return line;
  } finally {
    clearTimeout(alarm);
  }
  throw new Error(`${child.spawnargs.join(" ")} failed, or was silent for ${timeoutMs / 1000} s`);
}

async function play(setting: Setting, options: Options): Promise<Findings> {
  const measure_ms = Math.round(setting.seconds * 1000);
  const crowd = start([setting.crowd]);
  crowd.stdin?.end(
    JSON.stringify({ ...options, ramp_ms: RAMP_MS, settle_ms: SETTLE_MS, measure_ms }),
  );
  return JSON.parse(await firstLine(crowd, RAMP_MS + SETTLE_MS + measure_ms + TIMEOUT_MS));
}

/** A peer's first line is one address for all players, or one for each. */
export async function measurePeer(
  setting: Setting,
  command: string[],
  players: number,
  options: Pick<Options, "protocol" | "input_bytes">,
): Promise<Findings> {
  const server = start(command);
  try {
    const given = (await firstLine(server, TIMEOUT_MS)).split(" ");
    const urls = Array.from({ length: players }, (_, player) => given[player % given.length]);
    return await play(setting, { ...options, urls, pids: [server.pid ?? 0] });
  } finally {
    await stop(server);
  }
}

async function freeAddresses(count: number): Promise<string[]> {
  const probes = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(probes.map((probe) => once(probe, "listening")));
  const addresses = probes.map((probe) => `127.0.0.1:${(probe.address() as AddressInfo).port}`);
  await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  return addresses;
}

/** The gateway's pid and then the shard's, once the valley runs. */
async function awaitValley(setting: Setting, admin: string): Promise<number[]> {
  for (const until = Date.now() + TIMEOUT_MS; Date.now() < until; await sleep(200)) {
    try {
      const flags = ["status", "--json", "--admin", admin];
      const status: { paused: boolean } & Record<"gateways" | "shards", { pid: number }[]> =
        JSON.parse(execFileSync(setting.hirsel, flags, { stdio: "pipe", encoding: "utf8" }));
      if (!status.paused && status.gateways.length > 0)
        return [...status.gateways, ...status.shards].map(({ pid }) => pid);
    } catch {} // it is not listening yet
  }
  throw new Error("the valley did not start");
}

/** The arena, stretched so that any number of players see as many sheep as 1,000 do in it. */
function writeValley(setting: Setting, players: number): string {
  const stretch = Math.sqrt(players / 1000);
  const lengths = /^(size_m|radius_m|gates|gaps|nearest_m|crowd_m) *= *([\d.]+)/gm;
  const text = execFileSync(setting.hirsel, ["valley", "arena"], { encoding: "utf8" });
  const path = join(setting.scratch, "valley.ini");
  const stretched = (_: string, key: string, value: string): string =>
    `${key} = ${Math.round(Number(value) * stretch)}`;
  writeFileSync(path, text.replace(lengths, stretched));
  return path;
}

/** The gateway is the first of the processes watched. What the bots see is saved as `capture`. */
export async function measureHirsel(
  setting: Setting,
  players: number,
  capture: string,
): Promise<Findings> {
  const [listen, cluster, admin] = await freeAddresses(3);
  const flags = {
    listen,
    cluster,
    admin,
    data: mkdtempSync(join(setting.scratch, "data-")),
    valley: writeValley(setting, players),
    sheep: SHEEP_PER_PLAYER * players,
    size: Math.round(ARENA_M * Math.sqrt(players / 1000)), // its own, or folds would be added
    "max-players": players,
    "log-level": "error",
  };
  const words = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, `${value}`]);
  const supervisor = start([setting.hirsel, "up", ...words]);
  try {
    const pids = [...(await awaitValley(setting, admin)), supervisor.pid ?? 0];
    const urls = Array<string>(players).fill(`ws://${listen}/ws`);
    return await play(setting, { protocol: "hirsel", urls, pids, capture });
  } finally {
    await stop(supervisor); // its children die with it
  }
}
