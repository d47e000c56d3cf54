// Keeps a link to the valley up: it notices a silent one, and dials again with jittered back-off.

import type { Dial, Link, LinkListener } from "./link";

const BACK_OFF_FIRST_MS = 500;
const BACK_OFF_LONGEST_MS = 15_000;
/** Snapshots come 15 times a second, so this much silence is a network that has gone. */
const SILENCE_MS = 5_000;
/** The gateway may rightly be quiet for longer before a welcome, or while the valley is paused. */
const PATIENCE_MS = 35_000;
/** A link has to last this long before the back-off starts again from the beginning. */
const STABLE_MS = 3_000;

/** `chance` is from 0 to 1. It keeps a crowd that was dropped together from returning together. */
export function backOffMs(failures: number, chance: number): number {
  return Math.min(BACK_OFF_FIRST_MS * 2 ** failures, BACK_OFF_LONGEST_MS) * (0.25 + 0.75 * chance);
}

export class Connection {
  private link: Link | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;
  private flowingSinceMs: number | null = null;

  constructor(
    private readonly dial: Dial,
    private readonly subprotocol: string,
    private readonly listener: LinkListener,
    private readonly clock: () => number,
  ) {}

  open(): void {
    this.close();
    this.link = this.dial(this.subprotocol, { ...this.listener, closed: () => this.drop() });
    this.expect(false);
  }

  send(message: Uint8Array): void {
    this.link?.send(message);
  }

  /** Says that the link is alive, and whether more should follow at once. */
  expect(flowing: boolean): void {
    if (!this.link || this.link.sure) return;
    if (flowing) {
      this.flowingSinceMs ??= this.clock();
      if (this.clock() - this.flowingSinceMs > STABLE_MS) this.failures = 0;
    }
    // A page that was frozen finds this timer due before it has read what came meanwhile.
    const half = (flowing ? SILENCE_MS : PATIENCE_MS) / 2;
    this.after(half, () => this.after(half, () => this.drop()));
  }

  /** Closes the link, and dials again later: after that long, if the valley has said when. */
  drop(retryMs?: number): void {
    this.close();
    this.after(retryMs ?? backOffMs(this.failures++, Math.random()), () => this.open());
    this.listener.closed();
  }

  /** Until it is opened again. */
  close(): void {
    clearTimeout(this.timer);
    this.link?.close();
    this.link = this.flowingSinceMs = null;
  }

  private after(delayMs: number, act: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(act, delayMs);
  }
}
