// The clients of loadtest/drills/lead.sh. They cost next to nothing beside the cluster.
// usage: node lead_clients.mjs seats URL COUNT    takes seats and holds them, as hidden tabs do
//        node lead_clients.mjs gaps URL SECONDS   watches, and prints the gaps between snapshots

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createRequire } from "node:module";

const WebSocket = createRequire(new URL("../../../../gateway/web/", import.meta.url))("ws");
const [HELLO, INPUTS, SNAPSHOT, PLAYER, WATCHER] = [1, 2, 2, 0, 2];
const [TICKS_PER_CENSUS, TICKS_PER_SAVE, CONNECTING_AT_ONCE] = [6, 120, 50];

async function connect(url, kind) {
  const socket = new WebSocket(url, "hirsel.v1");
  await once(socket, "open");
  socket.send(Buffer.from([HELLO, kind, ...Buffer.alloc(16), ...randomBytes(16), 0, 0]));
  await once(socket, "message");
  return socket;
}

async function takeSeats(url, count) {
  for (let taken = 0; taken < count; taken += CONNECTING_AT_ONCE) {
    const length = Math.min(CONNECTING_AT_ONCE, count - taken);
    await Promise.all(Array.from({ length }, () => connect(url, PLAYER)));
  }
}

function tickOf(snapshot) {
  let tick = 0;
  for (let at = 1, more = true; more; more = snapshot[at++] >= 128) {
    tick += (snapshot[at] % 128) * 128 ** (at - 1);
  }
  return tick;
}

function percentile(gaps, share) {
  const sorted = gaps.map((gap) => gap.ms).sort((a, b) => a - b);
  return sorted[Math.floor(share * (sorted.length - 1))];
}

// Checkpoints come round every TICKS_PER_SAVE and noise does not. So each place in that cycle has
// its median compared with that of all the gaps that stand as it does to a census.
function addedByCheckpoints(gaps) {
  const median = (tick, cycle) =>
    percentile(
      gaps.filter((gap) => gap.tick % cycle === tick % cycle),
      0.5,
    );
  return Math.max(
    ...gaps.map(({ tick }) => median(tick, TICKS_PER_SAVE) - median(tick, TICKS_PER_CENSUS)),
  );
}

async function watchGaps(url, seconds) {
  const socket = await connect(url, WATCHER);
  const arrivals = [];
  socket.on("message", (message) => {
    if (message[0] !== SNAPSHOT) return;
    arrivals.push({ tick: tickOf(message), at: performance.now() });
    socket.send(Buffer.from([INPUTS, arrivals.length % 256, 0, 0]));
  });
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  socket.terminate();
  const gaps = arrivals.slice(1).map(({ tick, at }, i) => ({ tick, ms: at - arrivals[i].at }));
  const figures = {
    snapshots_per_s: arrivals.length / seconds,
    p99_ms: percentile(gaps, 0.99),
    longest_ms: percentile(gaps, 1),
    checkpoint_ms: addedByCheckpoints(gaps),
  };
  console.log(JSON.stringify(figures, (_, value) => (value.toFixed ? +value.toFixed(1) : value)));
}

const [mode, url, amount] = process.argv.slice(2);
await { seats: takeSeats, gaps: watchGaps }[mode](url, Number(amount));
