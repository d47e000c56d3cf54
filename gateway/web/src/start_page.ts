// The page: reads its address, asks for a name if it needs one, and joins a client to the screen.

import { localValley } from "../games/local_valleys";
import { byId, onSubmit, setShown, setText, usesTouch } from "./base/dom";
import { joinCode, joined, playerName } from "./base/stored";
import type { Client, Environment } from "./client/client";
import { addressOf, download, isOutdated } from "./client/download";
import { blankKeys, knownIdentity, storedIdentity, storedKeys } from "./client/keys";
import { socketDial, workerDial } from "./client/link";
import type { ClientOptions } from "./client/types";
import { Keyboard } from "./input/keyboard";
import { ignoreRepeatedPresses } from "./input/presses";
import type { AboutValley, aboutValley } from "./lobby/about_valley";
import { CameraControl } from "./page/camera_control";
import { Hud } from "./page/hud";
import { offerIdentity } from "./page/identity";
import { invitedTo } from "./page/invite";
import { LeaderCamera } from "./page/leader_camera";
import { LIMITS, limitText } from "./page/limits";
import { Notice } from "./page/notice";
import { Screen, type Showing } from "./page/screen";
import { Watching } from "./page/watching";
import type { ViewerHost, WebGame } from "./page/web_game";
import { NO_WEBGL2, Renderer } from "./render/renderer";

const INVITED = "A friend is waiting in the valley. You will start beside them.";

/** Rejects, with a plain sentence, if the WebAssembly module cannot be loaded. */
async function connect(
  game: WebGame,
  options: ClientOptions,
  environment?: Partial<Environment>,
): Promise<Client> {
  if (typeof WebAssembly === "undefined") {
    throw new Error("The game needs WebAssembly, which this browser does not allow.");
  }
  const { local, watch } = options;
  const keys = local || watch ? blankKeys() : storedKeys(new URL(".", location.href).pathname);
  // A valley may hold its bans against watchers too.
  if (watch) keys.identity = knownIdentity() ?? keys.identity;
  const client = game.createClient({
    dial: local ? workerDial(addressOf("worker.js"), options.valley) : socketDial(location.href),
    code: await download(game.module),
    keys,
    clock: () => performance.now(),
    isOutdated: local ? () => Promise.resolve(false) : isOutdated,
    ...environment,
  });
  return client.join(options);
}

/** The game can be played without it. */
function loadAboutValley(): Promise<AboutValley | null> {
  return import(new URL(addressOf("about.js"), location.href).href).then(
    (script: { aboutValley: typeof aboutValley }) =>
      script.aboutValley([playerName, storedIdentity]),
    () => null,
  );
}

/** A laptop may have both, so the page goes by whichever was used last. */
function noticeTouch(): void {
  const { classList } = document.body;
  classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
  addEventListener("pointerdown", (event) =>
    classList.toggle("touch", event.pointerType !== "mouse"),
  );
}

/** Behind the start card, the valley as it is now. If that fails, joining will say why. */
async function showBackdrop(game: WebGame, screen: Screen): Promise<Client | null> {
  const options = { local: false, watch: true, name: "", near: null, code: joinCode.recall() };
  const client = await connect(game, options).catch(() => null);
  if (!client) return null;
  const view = new CameraControl(screen.camera);
  screen.showing = { client, view, role: new LeaderCamera(client, view) };
  return client;
}

async function askName(game: WebGame, screen: Screen, invited: boolean): Promise<string> {
  const [card, field] = [byId("start"), byId<HTMLInputElement>("name")];
  const backdrop = showBackdrop(game, screen);
  if (invited) setText(byId("pitch"), INVITED);
  field.value = playerName.recall();
  limitText(field, () => LIMITS.chosenName);
  // Kept as it is typed, since the card may be left by one of its links.
  field.addEventListener("input", () => playerName.keep(field.value.trim()));
  setShown(card, true);
  // On a phone that would raise the keyboard, for something optional.
  if (!usesTouch()) field.focus();
  await new Promise((resolve) => onSubmit("start", resolve));
  field.blur();
  setShown(card, false);
  (await backdrop)?.leave();
  return field.value.trim();
}

async function join(
  game: WebGame,
  screen: Screen,
  notice: Notice,
  options: ClientOptions,
  environment?: Partial<Environment>,
): Promise<Showing> {
  document.body.classList.add(options.watch ? "watcher" : "player");
  document.body.classList.toggle("local", options.local);
  notice.wait("Fetching the game.");
  const client = await connect(game, options, environment);
  const view = new CameraControl(screen.camera);
  const keyboard = new Keyboard();
  const hud = new Hud(client, view, keyboard, game);
  const role = options.watch
    ? new Watching(client, view, keyboard, hud)
    : game.createPlayer(client, view, keyboard, hud);
  screen.showing = { client, view, role, hud };
  notice.follow(client);
  return screen.showing;
}

async function viewRecording(game: WebGame, screen: Screen, notice: Notice): Promise<void> {
  const options = { local: false, watch: true, name: "", near: null };
  const host: ViewerHost = {
    game: game.name,
    screen,
    notice,
    join: (environment) => join(game, screen, notice, options, environment),
  };
  await (await import(new URL(addressOf("viewer.js"), location.href).href)).view(host);
}

async function run(game: WebGame, notice: Notice): Promise<void> {
  const query = new URLSearchParams(location.search);
  const [local, watch, near] = [query.has("local"), query.has("watch"), invitedTo(query)];
  const valley = query.get("local") ?? "";
  const wanted = local ? localValley(valley).game : game.name;
  if (wanted !== game.name) return location.replace(`${wanted}.html${location.search}`);

  const canvas = byId<HTMLCanvasElement>("valley");
  const renderer = Renderer.create(canvas, game.createPainter);
  if (!renderer) throw new Error(NO_WEBGL2);
  const screen = new Screen(canvas, renderer);
  // For the browser's console, and for tests, which look through it at what is on the screen.
  Object.assign(window, { hirsel: screen });
  noticeTouch();
  ignoreRepeatedPresses({ sameButtonMayRepeat: true });
  offerIdentity();
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
  }

  const code = query.get("code") ?? joinCode.recall();
  joinCode.keep(code);
  if (query.has("recording")) return viewRecording(game, screen, notice);
  const about = local ? null : await loadAboutValley();
  const arriving = !local && !watch && !joined.recall();
  const asks = arriving && !about?.playNow;
  const name = asks ? await askName(game, screen, near !== null) : playerName.recall();
  if (arriving) joined.keep("yes");
  const { client } = await join(game, screen, notice, { local, valley, watch, name, near, code });
  if (!watch) about?.follow(client);
}

/** A game's script calls this once. */
export function startPage(game: WebGame): void {
  document.body.classList.add("scripted");
  const notice = new Notice();
  const fail = (error: unknown): void => {
    setShown(byId("start"), false);
    notice.fail(error instanceof Error ? error.message : String(error));
  };
  run(game, notice).catch(fail);
  // Only the game's own script: an extension's fault is not the game's.
  const { src } = document.currentScript as HTMLScriptElement;
  addEventListener("error", ({ filename, message }) => {
    if (filename === src || filename.includes("wasm")) fail(`The game has stopped. ${message}`);
  });
}
