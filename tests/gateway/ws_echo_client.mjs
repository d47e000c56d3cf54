// usage: node ws_echo_client.mjs PATH/ws-echo

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createRequire } from "node:module";

const WebSocket = createRequire(new URL("../../gateway/web/", import.meta.url))("ws");

const server = spawn(process.argv[2], ["0"], { stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => server.kill());
const socket = new WebSocket(String(await once(server.stdout, "data")).trim());
await once(socket, "open");
socket.on("close", (code) => assert.equal(code, 4000));

async function expectEcho(bytes, binary) {
  const [echo, isBinary] = await once(socket, "message");
  assert.equal(isBinary, binary);
  assert(echo.equals(bytes), `${bytes.length} bytes came back changed`);
}

for (const size of [0, 1, 125, 126, 65535, 65536, 16 << 20]) {
  for (const binary of [true, false]) {
    const bytes = binary ? randomBytes(size) : Buffer.alloc(size, "baa");
    socket.send(bytes, { binary });
    await expectEcho(bytes, binary);
  }
}

const text = Buffer.from("Mòrag 羊 🐑");
const pong = once(socket, "pong");
for (const byte of text) socket.send(Buffer.of(byte), { binary: false, fin: false });
socket.ping("between");
socket.send("", { fin: true });
await expectEcho(text, false);
assert.equal(String(await pong), "between");

socket.close(4000, "done");
await once(socket, "close");
server.kill();
