// All that the page asks of a game. Its C is behind wasm/web_game.h.

import type { Client, Environment } from "../client/client";
import type { Keyboard } from "../input/keyboard";
import type { PainterFactory } from "../render/renderer";
import type { CameraControl } from "./camera_control";
import type { Hud, HudGame, Role } from "./hud";
import type { Notice } from "./notice";
import type { Screen, Showing } from "./screen";

export interface WebGame extends HudGame {
  /** As in its GameTools. Its page is NAME.html. */
  name: string;
  /** The served name of its client's WebAssembly module. */
  module: string;
  createClient(environment: Environment): Client;
  createPainter: PainterFactory;
  /** `client` is the one that it made, here and in HudGame. */
  createPlayer(client: Client, view: CameraControl, keyboard: Keyboard, hud: Hud): Role;
}

/** What the page lends to src/viewer/, which is a script of its own. */
export interface ViewerHost {
  game: string;
  screen: Screen;
  notice: Notice;
  /** Starts a watcher, with these in place of the network and the page's clock. */
  join(environment: Partial<Environment>): Promise<Showing>;
}
