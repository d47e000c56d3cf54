// The worker that runs a valley for ?local. A message from the page is a player's bytes, or null
// to start a new connection. A message to it is the Room's bytes, or a string that says what broke.
// The worker is named for its valley.

import { download } from "./engine/download";
import { Room } from "./engine/room";

const HOUSE_PLAYERS = new Map([
  ["dale", 12],
  ["pasture", 4],
]);
/** After a longer stall, such as a sleeping laptop, the valley does not make the time up. */
const CATCH_UP_MS = 250;

async function open(): Promise<Room> {
  const name = self.name || "dale";
  const houseDogs = HOUSE_PLAYERS.get(name);
  if (!houseDogs) {
    const known = [...HOUSE_PLAYERS.keys()].join(" and ");
    throw new Error(`The valleys that can be played alone are ${known}.`);
  }
  const [module, valley] = await Promise.all([download("room.wasm"), download(`${name}.valley`)]);
  const settings = { seed: Math.random() * 2 ** 32, shards: 1, houseDogs };
  return Room.open(module, new Uint8Array(valley), settings, (message) => postMessage(message));
}

function fail(error: unknown): void {
  postMessage(error instanceof Error ? error.message : String(error));
}

function run(room: Room, dueMs: number): void {
  const nextMs = Math.max(dueMs, performance.now() - CATCH_UP_MS) + room.tick();
  setTimeout(() => run(room, nextMs), nextMs - performance.now());
}

const opening = open();
opening.then((room) => run(room, performance.now())).catch(fail);

self.onmessage = ({ data }: MessageEvent<Uint8Array | null>): void => {
  opening.then((room) => (data ? room.receive(data) : room.connect())).catch(fail);
};
