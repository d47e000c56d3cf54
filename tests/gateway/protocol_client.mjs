// A client that follows docs/protocol.md and shares no code with the server.
// usage: node protocol_client.mjs OPEN_VALLEY FIELD PASTURE, each as ws://HOST:PORT/ws
// It plays, drops its connection, resumes and leaves; runs into a field's walls; and tosses a sheep
// home. It fails at the first thing that is not as the document says.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

// ---- WebSocket

async function* readFrames(socket, buffer) {
  const pieces = socket[Symbol.asyncIterator]();
  async function take(size) {
    while (buffer.length < size) {
      const piece = await pieces.next();
      assert(!piece.done, "the connection ended without a close frame");
      buffer = Buffer.concat([buffer, piece.value]);
    }
    const taken = buffer.subarray(0, size);
    buffer = buffer.subarray(size);
    return taken;
  }
  for (;;) {
    const [first, second] = await take(2);
    let size = second;
    if (second === 126) size = (await take(2)).readUInt16BE();
    if (second === 127) size = Number((await take(8)).readBigUInt64BE());
    yield { opcode: first & 15, payload: await take(size) };
  }
}

async function openWebSocket(url) {
  const request = http.get(url.replace(/^ws/, "http"), {
    headers: {
      Connection: "Upgrade",
      Upgrade: "websocket",
      "Sec-WebSocket-Version": 13,
      "Sec-WebSocket-Key": randomBytes(16).toString("base64"),
      "Sec-WebSocket-Protocol": "hirsel.v1",
    },
  });
  const [response, socket, rest] = await once(request, "upgrade");
  assert.equal(response.headers["sec-websocket-protocol"], "hirsel.v1");
  socket.setNoDelay();
  const frames = readFrames(socket, rest);

  function send(payload, opcode = 2) {
    const size = payload.length;
    const head = size < 126 ? [128 | size] : [128 | 126, size >> 8, size & 255];
    const mask = randomBytes(4);
    const masked = [...payload].map((byte, i) => byte ^ mask[i % 4]);
    socket.write(Buffer.from([128 | opcode, ...head, ...mask, ...masked]));
  }
  // Null when the gateway closes the connection.
  async function receive() {
    for (;;) {
      const { opcode, payload } = (await frames.next()).value;
      if (opcode === 2) return payload;
      if (opcode === 8) return null;
      if (opcode === 9) send(payload, 10);
    }
  }
  return { send, receive, drop: () => socket.destroy() };
}

// ---- Fields

const times = (count, make) => Array.from({ length: count }, make);
// Math.round alone can give -0, which an input cannot carry, so a prediction must not use it.
const whole = (value) => Math.round(value) | 0;

const put = {
  u16: (n) => [n & 255, (n >> 8) & 255],
  var: (n) => (n < 128 ? [n] : [128 | (n & 127), ...put.var(n >>> 7)]),
  f32: (n) => [...new Uint8Array(Float32Array.of(n).buffer)],
  place: (v) => (v ? [1, ...put.f32(v.x), ...put.f32(v.y)] : [0]),
  text: (text) => [...put.var(Buffer.byteLength(text)), ...Buffer.from(text)],
  list: (items, each) => [...put.var(items.length), ...items.flatMap(each)],
};

class Fields {
  constructor(bytes) {
    this.rest = bytes;
  }
  take(size) {
    assert(size <= this.rest.length, "a message is cut short");
    const taken = this.rest.subarray(0, size);
    this.rest = this.rest.subarray(size);
    return taken;
  }
  u8 = () => this.take(1)[0];
  u16 = () => this.take(2).readUInt16LE();
  u32 = () => this.take(4).readUInt32LE();
  f32 = () => this.take(4).readFloatLE();
  vec = () => ({ x: this.f32(), y: this.f32() });
  text = () => this.take(this.var()).toString();
  list = (each) => times(this.var(), each);
  nameplate = () => ({ seat: this.u16(), tenancy: this.u8(), kind: this.u8(), name: this.text() });
  floats = (names) => Object.fromEntries(names.split(" ").map((name) => [name, this.f32()]));
  standings() {
    const head = { day: this.var(), final: this.u8(), dogs: this.var() };
    return { ...head, best: this.list(() => ({ ...this.nameplate(), score: this.var() })) };
  }
  rankedTable() {
    const table = { period: this.u8(), ...this.standings() };
    for (const row of table.best) row.rank = this.var();
    const [scorers, leaders, ownRank, ownScore] = times(4, () => this.var());
    const unranked = this.list(() => ({ ...this.nameplate(), score: this.var() }));
    return { ...table, scorers, leaders, ownRank, ownScore, unranked, assisted: this.var() };
  }
  var() {
    const byte = this.u8();
    return byte < 128 ? byte : byte - 128 + 128 * this.var();
  }
}

// ---- The layout's parts, by tag

const PARTS = {
  1: (m) => {
    const sheep = { model: m.u8(), ...m.floats("flightZone topSpeed spacing") };
    assert.equal(m.take(m.rest.length).length % 4, 0);
    return { sheep };
  },
  2: (m) => ({
    field: {
      ...{ low: m.vec(), high: m.vec(), dogStart: m.vec(), flockStart: m.vec() },
      ...{ spread: m.f32(), sheep: m.u16() },
      fences: m.list(() => ({ isWall: m.u8() === 1, from: m.vec(), to: m.vec() })),
    },
  }),
  3: (m) => ({
    goal: {
      ...{ kind: m.u8(), middle: m.vec(), radius: m.f32(), facing: m.vec() },
      ...m.floats("gate width depth wing"),
    },
  }),
  4: (m) => {
    assert.equal(m.u8(), 1);
    const speeds = m.floats("follow topSpeed carrySpeed reach leastSwing fullSwing");
    const toss = m.floats("leastLaunch fullLaunch hang sure scatter");
    return { hand: { ...speeds, ...toss, landed: m.u16(), setDown: m.u16(), idle: m.u16() } };
  },
};

// ---- Chunks

const LAYERS = [
  [
    { placeBits: 9, traits: 2 },
    { placeBits: 9, traits: 2 },
  ],
  [{ placeBits: 6, traits: 5 }],
];
// prettier-ignore
const RANKINGS = [
  [4, 1, 3, 0, 5, 7, 2, 6, 8, 9, 10],
  [3, 4, 0, 1, 6, 7, 9, 5, 8, 2, 10],
  [1, 4, 0, 3, 2, 5, 9, 7, 8, 6, 10],
  [0, 1, 3, 4, 9, 5, 7, 2, 6, 8, 10],
  [4, 3, 1, 0, 10, 9, 5, 7, 6, 2, 8],
];

class Bits {
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }
  bits(count) {
    assert(this.at + count <= this.bytes.length * 8, "a record is cut short");
    let value = 0;
    for (let i = 0; i < count; i++, this.at++)
      value += ((this.bytes[this.at >> 3] >> (this.at & 7)) & 1) * 2 ** i;
    return value;
  }
  number() {
    let width = 0;
    while (this.bits(1) === 0) width++;
    return 2 ** width - 1 + this.bits(width);
  }
  trait(last) {
    return this.bits(1) ? 16 * this.number() + this.bits(4) : last;
  }
  *positions() {
    for (let index = -1, distance; (distance = this.number()) !== 0; ) yield (index += distance);
  }
  signed() {
    const number = this.number();
    return number % 2 ? -(number + 1) / 2 : number / 2;
  }
  change(track) {
    let rank = 0;
    while (this.bits(1) === 0) rank++;
    const still = track.stepX === 0 && track.stepY === 0;
    if (!still) rank = 2 * rank + this.bits(1);
    const symbol = RANKINGS[still ? 4 : track.swing >> 2][rank];
    const square = (index, side) => [index % side, Math.floor(index / side)];
    const read = () => {
      if (symbol < 9) return square(symbol, 3).map((value) => value - 1);
      if (symbol === 9) return square(this.bits(5), 5).map((value) => value - 2);
      return [this.signed(), this.signed()];
    };
    return read().map((value, axis) => {
      const change = track.swing & (1 << axis) ? -value : value;
      track.swing &= ~(4 << axis);
      if (change !== 0) track.swing = (track.swing & ~(1 << axis)) | ((change < 0 ? 5 : 4) << axis);
      return change;
    });
  }
}

function applyLayer(before, layer, stream) {
  const leavers = new Set(stream.positions());
  const tracks = before.filter((_, index) => !leavers.has(index));

  for (const track of tracks) {
    const [x, y] = stream.change(track);
    track.x += track.stepX += x;
    track.y += track.stepY += y;
  }

  const traitsChange = stream.bits(1);
  for (let trait = 0; traitsChange && trait < layer.traits; trait++) {
    let last = 0;
    for (const index of stream.positions()) last = tracks[index].traits[trait] = stream.trait(last);
  }

  let previous = null;
  for (let left = stream.number(); left > 0; left--) {
    const id = previous ? previous.id - 1 - stream.number() : stream.bits(2 * stream.bits(4) + 2);
    const [x, y] = times(2, () => stream.bits(layer.placeBits));
    const [stepX, stepY, swing] = stream.bits(1)
      ? [stream.signed(), stream.signed(), stream.bits(4)]
      : [0, 0, 0];
    const traits = times(layer.traits, (_, trait) => stream.trait(previous?.traits[trait] ?? 0));
    tracks.push((previous = { id, x, y, stepX, stepY, swing, traits }));
  }
  return tracks.sort((a, b) => a.id - b.id);
}

function checksum(picture) {
  const words = picture.flatMap((tracks) => [
    tracks.length,
    ...tracks.flatMap((track) => [track.id, track.y * 65536 + track.x, ...track.traits]),
  ]);
  return words.reduce((sum, word) => {
    const product = Math.imul(sum ^ word, 0x9e3779b1);
    return (product ^ (product >>> 15)) >>> 0;
  }, 1);
}

// ---- The dog's motion

const f = Math.fround;
const add = (a, b) => ({ x: f(a.x + b.x), y: f(a.y + b.y) });
const subtract = (a, b) => ({ x: f(a.x - b.x), y: f(a.y - b.y) });
const scale = (v, by) => ({ x: f(v.x * by), y: f(v.y * by) });
const dot = (a, b) => f(f(a.x * b.x) + f(a.y * b.y));
const length = (v) => f(Math.sqrt(dot(v, v)));
const cap = (v, most) => (length(v) > most ? scale(v, f(most / length(v))) : v);

const dt = f(1 / 30);
const [BARK, HOLD, GRAB, SWING] = [1, 2, 4, 8];

function velocityAfter(dog, { hand, arrive, topSpeed, acceleration }, input) {
  const aim = { x: input.x / 64, y: input.y / 64 };
  if (hand)
    return cap(scale(aim, hand.follow), input.buttons & HOLD ? hand.carrySpeed : hand.topSpeed);
  const wanted = cap(scale(aim, arrive), topSpeed);
  return add(dog.velocity, cap(subtract(wanted, dog.velocity), f(acceleration * dt)));
}

function keepOnDisc(place, { centre, radius }) {
  const offset = subtract(place, centre);
  const limit = f(radius - 1);
  return length(offset) > limit ? add(centre, scale(offset, f(limit / length(offset)))) : place;
}

function keepOnField(place, { obstacles, field }) {
  function keepOff(nearest, least) {
    const away = subtract(place, nearest);
    if (dot(away, away) >= f(least * least)) return;
    place = add(nearest, scale(scale(away, length(away) > 1e-9 ? f(1 / length(away)) : 0), least));
  }
  for (const { centre, radius } of obstacles) keepOff(centre, f(radius + 0.5));
  for (const { from, to } of field.fences.filter((fence) => fence.isWall)) {
    const line = subtract(to, from);
    const [along, span] = [dot(subtract(place, from), line), dot(line, line)];
    const between = add(from, scale(line, f(along / span)));
    keepOff(along <= 0 ? from : along >= span ? to : between, 0.75);
  }
  const clamp = (axis) =>
    Math.min(Math.max(place[axis], f(field.low[axis] - 2)), f(field.high[axis] + 2));
  return { x: clamp("x"), y: clamp("y") };
}

function moveDog(dog, valley, input) {
  const velocity = velocityAfter(dog, valley, input);
  const free = add(dog.place, scale(velocity, dt));
  const place = (valley.field ? keepOnField : keepOnDisc)(free, valley);
  return { place, velocity, atEdge: place.x !== free.x || place.y !== free.y };
}

// ---- The client

const BLANK = Buffer.alloc(16);
const [PLAYER, BOT, WATCHER] = [0, 1, 2];
const CANNOT_KEEP_UP = 8;

class Client {
  snapshotsSeen = 0;
  tally = { verified: [0, 0], predicted: 0, predictedAtEdge: 0, drops: 0, ownDogSeen: 0 };
  steer = () => ({ x: 0, y: 0, buttons: 0 });

  static async join(url, { kind, name = "", token = BLANK, near = null }) {
    const client = new Client();
    client.socket = await openWebSocket(url);
    client.socket.send([1, kind, ...token, ...BLANK, ...put.place(near), ...put.text(name)]);
    await client.until("a welcome", () => client.welcome || client.farewell?.reason === CANNOT_KEEP_UP);
    if (client.welcome) return client;
    client.socket.drop();
    await sleep(500);
    return Client.join(url, { kind, name, token, near });
  }

  look(width, height, wants, centre) {
    this.socket.send([3, ...put.u16(width), ...put.u16(height), wants, ...put.place(centre)]);
  }

  async until(what, condition) {
    console.log(`waiting for ${what}`);
    while (!condition()) {
      assert(!this.closed, `closed: ${this.farewell?.text}`);
      const message = await this.socket.receive();
      this.closed = message === null;
      if (message) this.hear(new Fields(message));
    }
  }

  hear(m) {
    const hearers = {
      1: () => this.hearWelcome(m),
      2: () => this.hearSnapshot(m),
      3: () => (this.farewell = { reason: m.u8(), text: m.text() }),
      4: () => (this.names = m.list(m.nameplate)),
      5: () => (this.standings = m.standings()),
      6: () => {
        const [tick, dot] = [m.var(), () => ({ x: m.u16(), y: m.u16() })];
        const flocks = m.list(() => ({ id: m.var(), ...dot(), count: m.u16(), owner: m.u16() }));
        this.overview = { tick, flocks, dogs: m.list(() => ({ seat: m.u16(), ...dot() })) };
      },
      7: () => console.log("paused"),
      8: () => (this.allTime = m.standings()),
      10: () => (this.ranked = m.rankedTable()),
      12: () => (this.arrival = { input: m.var(), tick: m.var(), earlyMs: m.u8() }),
      13: () => (this.dayRules = { autopilot: m.u8(), startsAt: m.u32(), recorded: m.u8() }),
    };
    // A real client would skip what it does not know. Here it means that the document is behind.
    hearers[m.u8()]();
    assert.equal(m.rest.length, 0, "a message has fields that the document lacks");
  }

  hearWelcome(m) {
    const seat = { seat: m.u16(), token: m.take(16), resumed: m.u8() === 1 };
    this.welcome = { ...seat, applied: m.var(), name: m.text() };
    const side = m.u16();
    this.valley = {
      side,
      centre: { x: side * 16, y: side * 16 },
      radius: m.f32(),
      band: m.f32(),
      arrive: m.f32(),
      topSpeed: m.f32(),
      acceleration: m.f32(),
      barkCooldown: m.u16(),
      folds: m.list(m.vec),
      rings: m.list(() => ({ radius: m.f32(), thick: m.f32(), gap: m.f32(), gaps: m.u16() })),
      openings: m.list(m.vec),
      obstacles: m.list(() => ({ kind: m.u8(), centre: m.vec(), radius: m.f32() })),
    };
    for (let tag; (tag = m.u8()) !== 0; ) {
      const part = new Fields(m.take(m.var()));
      Object.assign(this.valley, PARTS[tag](part));
      assert.equal(part.rest.length, 0, `part ${tag} has fields that the document lacks`);
    }
    assert(this.valley.sheep);
    this.pictures = [new Map(), new Map()];
    this.made = this.welcome.applied;
    this.predictions = new Map(); // the dog after each input, by number
    this.tick = this.score = this.day = undefined;
  }

  hearSnapshot(m) {
    const [tick, parts] = [m.var(), m.u8()];
    assert(this.tick === undefined || tick > this.tick);
    const elapsed = this.tick === undefined ? 2 : tick - this.tick;
    this.tick = tick;
    assert.equal(parts & 1, this.welcome.seat ? 1 : 0);
    if (parts & 1) this.confirm(m.var(), { place: m.vec(), velocity: m.vec() });
    if (parts & 2) this.score = m.var();
    if (parts & 4) this.day = { number: m.var(), endsAt: m.var(), phase: m.u8() };
    this.alert = parts & 8 && { flock: m.var(), place: m.vec(), raider: m.u16(), ring: m.u8() };
    while (m.rest.length > 0) this.hearRecord(m);
    if (parts & 1) this.findOwnDog();
    this.snapshotsSeen++;
    this.sendInputs(parts & 1 ? Math.min(elapsed, this.applied + 15 - this.made) : 0);
  }

  confirm(applied, dog) {
    const predicted = this.predictions.get(applied);
    if (predicted) {
      assert.deepEqual(dog, { place: predicted.place, velocity: predicted.velocity });
      this.tally.predicted++;
      this.tally.predictedAtEdge += predicted.atEdge ? 1 : 0;
    } else {
      assert.equal(applied, this.welcome.applied);
      this.predictions.set(applied, dog);
    }
    this.applied = applied;
    this.dog = dog;
  }

  hearRecord(m) {
    const head = m.var();
    const [chunk, kind, action] = [head >> 3, (head >> 2) & 1, head & 3];
    const held = this.pictures[kind];
    assert(action === 1 || held.has(chunk), `chunk ${chunk} is not held`);
    if (action === 2) {
      held.delete(chunk);
      this.tally.drops++;
      return;
    }
    const stream = new Bits(m.take(m.var()));
    const before = action === 0 ? held.get(chunk) : [[], []];
    const picture = LAYERS[kind].map((layer, i) => applyLayer(before[i], layer, stream));
    held.set(chunk, picture);
    if (stream.bits(1)) {
      assert.equal(checksum(picture), stream.bits(32), `chunk ${chunk} fails its checksum`);
      this.tally.verified[kind]++;
    }
    assert.equal(Math.ceil(stream.at / 8), stream.bytes.length);
  }

  findOwnDog() {
    const { x, y } = this.dog.place;
    const [column, row] = [Math.floor(x / 32), Math.floor(y / 32)];
    const animals = this.pictures[0].get(row * this.valley.side + column);
    if (!animals) return;
    this.track = animals[1].find((dog) => dog.id === this.welcome.seat);
    assert(Math.abs(column * 32 + (this.track.x + 0.5) / 16 - x) <= 1 / 32);
    assert(Math.abs(row * 32 + (this.track.y + 0.5) / 16 - y) <= 1 / 32);
    this.tally.ownDogSeen++;
  }

  sheep() {
    const { side } = this.valley;
    return [...this.pictures[0]].flatMap(([chunk, [tracks]]) =>
      tracks.map(({ id, x, y, traits: [mark, look] }) => ({
        ...{ id, mark, lift: look >> 9 },
        x: (chunk % side) * 32 + (x + 0.5) / 16,
        y: Math.floor(chunk / side) * 32 + (y + 0.5) / 16,
      })),
    );
  }

  sendInputs(count) {
    const first = this.made + 1;
    const inputs = times(count, () => {
      const before = this.predictions.get(this.made);
      const input = this.steer(++this.made, before.place);
      this.predictions.set(this.made, moveDog(before, this.valley, input));
      return input;
    });
    const putInput = ({ x, y, buttons, sheep, swing }) => [
      ...[...put.u16(x), ...put.u16(y), buttons],
      ...(buttons & GRAB ? put.var(sheep) : []),
      ...(buttons & SWING ? [...put.u16(swing.x), ...put.u16(swing.y)] : []),
    ];
    const run = [...put.var(first), ...put.list(inputs, putInput)];
    this.socket.send([2, this.snapshotsSeen & 255, ...run]);
  }
}

// ---- The test

async function watch(watcher) {
  const { valley, tally } = watcher;
  assert.equal(watcher.welcome.seat, 0);
  assert.equal(valley.openings.length, valley.rings.reduce((sum, ring) => sum + ring.gaps, 0));
  assert.deepEqual(valley.folds, [valley.centre]);
  assert(Math.abs(length(valley.openings[0]) - valley.rings[0].radius) < 0.01);

  watcher.look(320, 320, 7, valley.centre);
  await watcher.until("checksums of animals", () => tally.verified[0] >= 100);
  await watcher.until("checksums of flocks", () => tally.verified[1] >= 10);
  await watcher.until("an overview", () => watcher.overview?.flocks.length > 0);
  await watcher.until("standings", () => watcher.standings?.best.length > 0);
  watcher.look(320, 320, 9, valley.centre);
  await watcher.until("ranks", () => watcher.ranked?.period === 0);
  assert.deepEqual([watcher.ranked.best[0].rank, watcher.ranked.ownRank], [1, 0]);
  assert.deepEqual(watcher.dayRules, { autopilot: 1, startsAt: 0, recorded: 0 });
  watcher.look(64, 64, 0, valley.centre);
  await watcher.until("a smaller view", () => tally.drops > 0 && watcher.pictures[1].size <= 16);

  watcher.socket.send([99]);
  await watcher.until("a farewell", () => watcher.closed);
  assert.equal(watcher.farewell.reason, 0);
  watcher.socket.drop();
  console.log("watcher:", tally);
}

// Fast and slow by turns, swerving, and on the whole eastward, into the valley's edge.
function weave(number) {
  const reach = number % 40 < 25 ? 1500 : 90;
  const bearing = 1.3 * Math.sin(number / 5);
  const [x, y] = [Math.cos(bearing), Math.sin(bearing)].map((part) => whole(reach * part));
  return { x, y, buttons: number === 20 ? BARK : 0 };
}

async function play(url, valley) {
  const near = { x: valley.centre.x + valley.radius - 10, y: valley.centre.y };
  const first = await Client.join(url, { kind: PLAYER, name: "Flöss", near });
  const { seat, token, resumed, name } = first.welcome;
  assert.deepEqual([resumed, name], [false, "Flöss"]);
  first.steer = weave;
  await first.until("its name, score and day", () => {
    // A client that has fallen behind is not answered, and must ask again.
    if (!first.names) first.socket.send([4, ...put.list([seat], put.u16)]);
    return first.names && first.score === 0 && first.day;
  });
  assert.equal(first.names[0].name, name);
  await first.until("exact steps", () => first.tally.predicted >= 30);
  await first.until("exact steps along the edge", () => first.tally.predictedAtEdge >= 3);
  await first.until("its bark", () => first.track?.traits[0] === 1);
  first.socket.drop();

  const second = await Client.join(url, { kind: PLAYER, token });
  const { applied } = second.welcome;
  assert.deepEqual(second.welcome, { seat, token, resumed: true, applied, name });
  assert(applied >= first.applied && applied <= first.made);
  second.predictions.set(applied, first.predictions.get(applied));
  second.steer = weave;
  await second.until("exact steps after resuming", () => second.tally.predicted >= 10);
  second.socket.send([5]);
  await second.until("the close", () => second.closed);
  second.socket.drop();

  const third = await Client.join(url, { kind: BOT, token });
  assert.equal(third.welcome.resumed, false);
  third.socket.drop();
  console.log("player:", first.tally);
}

const inUnits = ({ x, y }) => ({ x: whole(x * 64), y: whole(y * 64) });
const toward = (goal, buttons) => (_, place) => ({ ...inUnits(subtract(goal, place)), buttons });

async function runIntoThings(url) {
  const scout = await Client.join(url, { kind: WATCHER });
  const { field, goal, obstacles, rings, sheep } = scout.valley;
  scout.look(320, 320, 0, scale(add(field.low, field.high), 0.5));
  await scout.until("a field's whole flock", () => scout.sheep().length === field.sheep);
  scout.socket.drop();
  assert.deepEqual([rings.length, sheep.model, goal.kind], [0, 1, 1]);
  assert(Math.abs(length(goal.facing) - 1) < 1e-3 && goal.gate <= goal.width);

  const wall = field.fences.find((fence) => fence.isWall);
  const middle = scale(add(wall.from, wall.to), 0.5);
  const beyondFence = subtract(field.low, { x: 9, y: 9 });
  for (const thing of [obstacles[0].centre, middle, beyondFence]) {
    const dog = await Client.join(url, { kind: PLAYER, near: add(thing, { x: 2, y: 1.5 }) });
    dog.steer = toward(thing, 0);
    await dog.until("exact steps against it", () => dog.tally.predictedAtEdge >= 5);
    dog.socket.drop();
  }
}

async function tossHome(url) {
  const client = await Client.join(url, { kind: PLAYER });
  const { hand, centre, rings } = client.valley;
  const from = (place) => length(subtract(place, client.dog.place));
  await client.until("a sheep", () => client.sheep().length > 0);
  const [{ id }] = client.sheep().sort((a, b) => from(a) - from(b));
  const sheep = () => client.sheep().find((one) => one.id === id);

  client.steer = (number, place) => toward(sheep(), 0)(number, place);
  await client.until("its hand to get there", () => from(sheep()) < hand.reach / 2);
  client.steer = (number, place) => ({ ...toward(sheep(), HOLD | GRAB)(number, place), sheep: id });
  await client.until("the grab", () => sheep().lift === 1);
  assert.equal(sheep().mark, client.welcome.seat);
  // The hand stops there, however many inputs are on their way.
  const outward = subtract(client.dog.place, centre);
  const station = add(centre, scale(outward, (rings[0].radius + 4) / length(outward)));
  client.steer = toward(station, HOLD);
  await client.until("the straw to be near", () => from(station) < 0.5);
  assert(from(sheep()) < 1 / 16);

  const start = client.predictions.get(client.made).place;
  const range = length(subtract(centre, start));
  const speed = Math.sqrt(range / hand.hang);
  const share = (speed - hand.leastLaunch) / (hand.fullLaunch - hand.leastLaunch);
  const swingSpeed = hand.leastSwing + share * (hand.fullSwing - hand.leastSwing);
  const swing = inUnits(scale(subtract(centre, start), swingSpeed / range));
  client.steer = () => ({ x: 0, y: 0, buttons: SWING, swing });
  await client.until("the toss", () => sheep().lift > 2);
  const flown = Math.round(speed * hand.hang * 30) - (sheep().lift - 2);
  assert(Math.abs(length(subtract(sheep(), start)) - speed * flown * dt) < 0.1);
  await client.until("its point", () => client.score === 1);
  client.socket.drop();
}

setTimeout(() => assert.fail("it did not come in time"), 90_000).unref();
const [url, fieldUrl, pastureUrl] = process.argv.slice(2);
const watcher = await Client.join(url, { kind: WATCHER });
await Promise.all([
  watch(watcher),
  play(url, watcher.valley),
  runIntoThings(fieldUrl),
  tossHome(pastureUrl),
]);
