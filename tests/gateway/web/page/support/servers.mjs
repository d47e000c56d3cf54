// What the pages are loaded from, all on loopback: a real cluster, a proxy, and a static host.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const LOOPBACK = "127.0.0.1";
export const PADDOCK = fileURLToPath(new URL("paddock.ini", import.meta.url));
export const seed = Number(process.env.SEED ?? 1);
const { BUILD, HIRSEL } = process.env;

async function listen(server, port = 0) {
  await once(server.listen(port, LOOPBACK).unref(), "listening");
  return server.address().port;
}

/** As in tests/support/process/raw_socket.c, a block belongs to whoever listens on its first port. */
async function* reservedPorts() {
  const [FIRST_PORT, BLOCKS, BLOCK_PORTS] = [20_000, 120, 100];
  const takes = (server, port) => listen(server, port).catch(() => false);
  for (let tries = 0; tries < BLOCKS; tries++) {
    const first = FIRST_PORT + ((process.pid + tries) % BLOCKS) * BLOCK_PORTS;
    if (!(await takes(createServer(), first))) continue;
    for (let port = first + 1; port < first + BLOCK_PORTS; port++) {
      const server = createServer();
      if (!(await takes(server, port))) continue;
      await once(server.close(), "close");
      yield port;
    }
  }
  assert.fail("no port is free");
}
const ports = reservedPorts();

/** A gateway has to come back on the same port, so it cannot be given 0. */
export const freePort = async () => (await ports.next()).value;

export const freeAddress = async () => `${LOOPBACK}:${await freePort()}`;

/** One member, with its data in that folder. */
export async function startEtcd(folder) {
  const [url, peer] = [`http://${await freeAddress()}`, `http://${await freeAddress()}`];
  const flags = [
    ...["--data-dir", `${folder}/etcd`, "--listen-peer-urls", peer],
    ...["--listen-client-urls", url, "--advertise-client-urls", url],
  ];
  const child = spawn("etcd", flags, { stdio: "ignore" });
  const stop = () => child.kill("SIGKILL");
  process.once("exit", stop);
  return { url, stop };
}

/** Two shards and a gateway. Tests score with the autopilot, so it is ranked unless they say not. */
export async function startCluster(...settings) {
  const data = mkdtempSync(`${tmpdir()}/hirsel-`);
  const [port, admin] = [await freePort(), `${LOOPBACK}:${await freePort()}`];
  process.env.HIRSEL_AUTOPILOT = "on";
  const child = spawn(HIRSEL, [
    ...["up", "--shards", 2, "--seed", seed, "--data", data, "--listen", `${LOOPBACK}:${port}`],
    ...["--admin", admin, "--cluster", `${LOOPBACK}:0`, ...settings],
  ]);
  process.once("exit", () => child.kill());
  let log = "";
  child.stderr.on("data", (lines) => {
    log += lines;
  });
  const cluster = {
    port,
    url: `http://${LOOPBACK}:${port}/`,
    status: () => JSON.parse(execFileSync(HIRSEL, ["status", "--json", "--admin", admin])),
    data,
    admin,
    /** Runs an operator's command, and gives what it printed. */
    command: (...words) => `${execFileSync(HIRSEL, [...words, "--admin", admin, "--data", data])}`,
    async stop() {
      if (child.kill()) await once(child, "exit");
      rmSync(data, { recursive: true, force: true });
    },
  };
  for await (const line of createInterface(child.stdout)) {
    if (line.includes("Address:")) return cluster;
  }
  assert.fail(log);
}

/** A command that runs until it is stopped. Stopping it gives what it printed. */
export function startHirsel(...words) {
  const child = spawn(HIRSEL, words, { stdio: ["ignore", "pipe", "ignore"] });
  process.once("exit", () => child.kill());
  const printed = text(child.stdout);
  return {
    stop(signal = "SIGINT") {
      child.kill(signal);
      return printed;
    },
  };
}

/** Passes on what is under `prefix` and nothing else. Setting `version` feigns an upgrade. */
export async function startProxy(prefix, port) {
  const proxy = { version: null, strays: [] };
  const inside = ({ url }) => {
    if (!url.startsWith(prefix)) proxy.strays.push(url);
    return url.startsWith(prefix) ? url.slice(prefix.length - 1) : "/outside";
  };
  const server = createServer((asked, answer) => {
    const [path, { headers }] = [inside(asked), asked];
    if (proxy.version && path === "/version.txt") return answer.end(proxy.version);
    request({ host: LOOPBACK, port, path, headers }, (response) => {
      response.pipe(answer.writeHead(response.statusCode, response.headers));
    })
      .on("error", () => answer.writeHead(502).end())
      .end();
  });

  const sockets = [];
  server.on("upgrade", (asked, near) => {
    const far = connect(port, LOOPBACK);
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${inside(asked)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    near.pipe(far).pipe(near);
    near.on("error", () => {}).on("close", () => far.destroy());
    far.on("error", () => {}).on("close", () => near.destroy());
    sockets.push(near);
  });
  proxy.cut = () => sockets.splice(0).map((socket) => socket.destroy());
  proxy.port = await listen(server);
  return proxy;
}

/** Holds what goes each way for 75 ms, and then for the next of its bursts. Gives its address. */
export async function startSlowProxy(port) {
  const [DELAY_MS, BURST_MS] = [75, 90];
  const relay = (from, to) => {
    const held = [];
    const bursts = setInterval(() => {
      while (held[0]?.dueMs <= performance.now()) to.write(held.shift().piece);
      if (!from.destroyed || held.length > 0) return;
      clearInterval(bursts);
      to.end();
    }, BURST_MS).unref();
    from.setNoDelay().on("error", () => {});
    from.on("data", (piece) => held.push({ piece, dueMs: performance.now() + DELAY_MS }));
  };
  const server = createTcpServer((near) => {
    const far = connect(port, LOOPBACK);
    relay(near, far);
    relay(far, near);
  });
  return `http://${LOOPBACK}:${await listen(server)}/`;
}

/**
 * The folder that `make web` leaves, with the paddock in place of its valley, and with `more` files.
 * It serves ranges of all but those that end in .whole, and counts into `served`. Gives its address.
 */
export async function startStaticHost(more = {}, served = { bytes: 0 }) {
  const types = { html: "text/html", css: "text/css", js: "text/javascript" };
  const names = readdirSync(`${BUILD}/web`);
  const files = new Map(names.map((name) => [name, readFileSync(`${BUILD}/web/${name}`)]));
  files.set("dale.valley", execFileSync(`${BUILD}/wasm/pack_valley`, [PADDOCK]));
  const server = createServer(({ url, headers }, answer) => {
    const name = url.split("?")[0].slice(1) || "index.html";
    const type = types[name.split(".")[1]] ?? "application/octet-stream";
    const range = !name.endsWith(".whole") && headers.range?.match(/(\d+)-(\d+)/);
    const file = name in more ? more[name] : files.get(name);
    const body = range ? file?.subarray(+range[1], +range[2] + 1) : file;
    const status = range ? (body?.length ? 206 : 416) : 200;
    served.bytes += body?.length ?? 0;
    answer.writeHead(body ? status : 404, { "Content-Type": type }).end(body);
  });
  return `http://${LOOPBACK}:${await listen(server)}/`;
}
