// Debian's Firefox and WebKit, which Playwright cannot drive. Firefox speaks WebDriver BiDi itself,
// and WebKitGTK has a classic WebDriver. Each gives as much of a Playwright page as a Visitor uses.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { LOOPBACK, freePort } from "./servers.mjs";
import { eventually } from "./waiting.mjs";

const { WebSocket } = createRequire(import.meta.url)("ws");

/** In a home of its own, so that it has no profile and leaves none. Gives the way to stop it. */
async function run(command, argumentsIn) {
  const HOME = mkdtempSync(`${tmpdir()}/hirsel-`);
  const env = { ...process.env, HOME };
  const child = spawn(command, argumentsIn(HOME), { env, stdio: "ignore" });
  await once(child, "spawn");
  process.once("exit", () => child.kill());
  return async () => {
    if (child.kill()) await once(child, "exit");
    rmSync(HOME, { recursive: true, force: true, maxRetries: 10 });
  };
}

/** The two protocols describe input alike. `compute` awaits an expression in the page. */
function pageOf({ compute, perform, ...rest }) {
  const mouse = (...actions) => perform([{ type: "pointer", id: "mouse", actions }]);
  const stroke = (value) => ["keyDown", "keyUp"].map((type) => ({ type, value }));
  return {
    ...rest,
    async evaluate(act, argument) {
      const call = `(${act})(${JSON.stringify(argument)})`;
      return JSON.parse(await compute(`(async () => JSON.stringify((await ${call}) ?? null))()`));
    },
    mouse: {
      move: (x, y) => mouse({ type: "pointerMove", x: Math.round(x), y: Math.round(y) }),
      down: () => mouse({ type: "pointerDown", button: 0 }),
      up: () => mouse({ type: "pointerUp", button: 0 }),
    },
    keyboard: {
      type: (text) => perform([{ type: "key", id: "keys", actions: [...text].flatMap(stroke) }]),
    },
  };
}

export async function openFirefox() {
  const port = await freePort();
  const flags = (home) => ["--profile", home, "--remote-debugging-port", port];
  const close = await run("firefox-esr", flags);
  const socket = await eventually(async () => {
    const attempt = new WebSocket(`ws://${LOOPBACK}:${port}/session`);
    await once(attempt, "open");
    return attempt;
  });

  socket.on("message", (text) => {
    const answer = JSON.parse(text);
    socket.emit(`answer ${answer.id}`, answer);
  });
  let asked = 0;
  async function ask(method, params) {
    socket.send(JSON.stringify({ id: ++asked, method, params }));
    const [{ result, message }] = await once(socket, `answer ${asked}`);
    return result ?? assert.fail(message);
  }

  const { capabilities } = await ask("session.new", { capabilities: {} });
  const [{ context }] = (await ask("browsingContext.getTree", {})).contexts;
  return pageOf({
    version: capabilities.browserVersion,
    close,
    goto: (url) => ask("browsingContext.navigate", { context, url, wait: "complete" }),
    setViewportSize: (viewport) => ask("browsingContext.setViewport", { context, viewport }),
    screenshot: async () => (await ask("browsingContext.captureScreenshot", { context })).data,
    perform: (actions) => ask("input.performActions", { context, actions }),
    async compute(expression) {
      const params = { expression, target: { context }, awaitPromise: true };
      const { result, exceptionDetails } = await ask("script.evaluate", params);
      return result?.value ?? assert.fail(exceptionDetails.text);
    },
  });
}

export async function openWebKit() {
  const port = await freePort();
  const stop = await run("WebKitWebDriver", () => [`--port=${port}`]);
  let address = `http://${LOOPBACK}:${port}`;
  async function ask(path, body, method = body ? "POST" : "GET") {
    const response = await fetch(address + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    return response.ok ? value : assert.fail(`${value.error}: ${value.message}`);
  }

  await eventually(() => ask("/status"));
  const { sessionId, capabilities } = await ask("/session", { capabilities: {} });
  address += `/session/${sessionId}`;
  const compute = (expression) =>
    ask("/execute/sync", { script: `return ${expression}`, args: [] });
  return pageOf({
    version: capabilities.browserVersion,
    close: () => ask("", undefined, "DELETE").finally(stop),
    // Its window is never narrower than its toolbar, so a page for any size is put in a frame.
    async goto(url, { anySize = false } = {}) {
      await ask("/url", { url: anySize ? `${new URL("version.txt", url)}` : url });
      if (!anySize) return;
      await compute(`new Promise((onload) => document.body.append(
        Object.assign(document.createElement("iframe"), { src: "${url}", onload }))).then(() => 0)`);
      await ask("/frame", { id: 0 });
    },
    async setViewportSize({ width, height }) {
      if (await compute("top !== self")) {
        await compute(`void Object.assign(frameElement, { width: ${width}, height: ${height} })`);
      } else {
        const toolbar = await compute("outerHeight - innerHeight");
        await ask("/window/rect", { width, height: height + toolbar });
      }
      await eventually(() => compute(`innerWidth === ${width} && innerHeight === ${height}`));
    },
    screenshot: () => ask("/screenshot"),
    perform: (actions) => ask("/actions", { actions }),
    compute,
  });
}
