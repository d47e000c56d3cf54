// A recording that stands in for a gateway: joins wasm/viewer.c to a file and to the page's client.

import type { Seat } from "../base/scene";
import type { Dial, LinkListener } from "../client/link";
import { type Flag, type Pointer, WasmModule } from "../client/wasm_module";
import type { RemoteFile } from "./remote_file";

/** Left, top, right and bottom, in metres. */
export type Box = [number, number, number, number];

export interface Moment {
  frame: number;
  /** 0 is an arrival, 1 a change of leader, and the rest are the game's. */
  kind: number;
  /** It is among the day's best. */
  marked: boolean;
  seat: Seat;
  name: string;
  /** A sentence, which starts with that name. */
  text: string;
}

interface ViewerExports {
  viewer_open(): Flag;
  viewer_error(): Pointer;
  viewer_welcome(): void;
  viewer_show(frame: number, tick: number, ...view: Box): Flag;
  viewer_prefetch(frame: number, ...view: Box): void;
  viewer_receive(): void;
}

export class Recording {
  about = { game: "", day: 0, frames: 0, segmentFrames: 0, ticksPerFrame: 0, framesPerS: 0 };
  readonly moments: Moment[] = [];
  private module!: WasmModule<ViewerExports>;
  private listener: LinkListener | null = null;
  private refused = false;
  /** From the client, which may not be answered while it speaks. */
  private readonly heard: Uint8Array[] = [];

  constructor(readonly file: RemoteFile) {}

  async load(code: BufferSource): Promise<void> {
    this.module = await WasmModule.start(code, {
      host_read: (at: number, size: number, later: Flag): boolean => {
        const bytes = this.file.read(at, size);
        if (bytes && !later) this.module.post(bytes);
        return bytes !== null;
      },
      host_send: (at: Pointer, size: number): void => {
        this.listener?.message(this.module.bytes(at, size));
      },
      host_opened: (...[game, day, frames, segmentFrames, ticksPerFrame, framesPerS]: number[]) => {
        const name = this.module.text(game);
        this.about = { game: name, day, frames, segmentFrames, ticksPerFrame, framesPerS };
      },
      host_moment: (...[frame, kind, marked, seat, nameAt, textAt]: number[]): void => {
        const [name, text] = [this.module.text(nameAt), this.module.text(textAt)];
        this.moments.push({ frame, kind, marked: !!marked, seat, name, text });
      },
    });
  }

  /** Why it cannot be played any further; empty while it can. */
  get error(): string {
    const at = this.module.exports.viewer_error();
    const cause = at ? this.module.text(at) : this.file.refusal?.message;
    return cause ?? (this.refused ? "it is damaged" : "");
  }

  /** These two are false while they wait for the file, and after an error. */
  open(): boolean {
    return !!this.module.exports.viewer_open();
  }

  show(frame: number, tick: number, view: Box): boolean {
    return !!this.module.exports.viewer_show(frame, tick, ...view);
  }

  prefetch(frame: number, view: Box): void {
    this.module.exports.viewer_prefetch(frame, ...view);
  }

  answerClient(): void {
    for (const message of this.heard.splice(0)) {
      this.module.post(message);
      this.module.exports.viewer_receive();
    }
  }

  /** A client hangs up only on a message that makes no sense to it. */
  readonly dial: Dial = (_subprotocol, listener) => {
    queueMicrotask(() => {
      if (this.refused) return;
      this.listener = listener;
      listener.opened();
      this.module.exports.viewer_welcome();
    });
    return {
      sure: true,
      send: (message) => this.heard.push(message),
      close: () => {
        [this.listener, this.refused] = [null, true];
      },
    };
  };
}
