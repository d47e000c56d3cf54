// Who is in each seat. It asks when a seat is first wanted, and again when it has changed hands.

import type { Seat } from "../scene";
import type { Player } from "./game";

const ASK_AGAIN_MS = 3_000;
export const TENANCY_UNKNOWN = -1;

export class Names {
  private readonly known = new Map<Seat, { player: Player; tenancy: number }>();
  private readonly askedAtMs = new Map<Seat, number>();

  /** `ask` returns false if the question has to wait. */
  constructor(
    private readonly ask: (seat: Seat) => boolean,
    private readonly clock: () => number,
  ) {}

  /** Never asks. */
  recall(seat: Seat): Player | null {
    return this.known.get(seat)?.player ?? null;
  }

  find(seat: Seat, tenancy: number): Player | null {
    const entry = this.known.get(seat);
    if (entry && (tenancy === TENANCY_UNKNOWN || tenancy === entry.tenancy)) return entry.player;
    const askedAtMs = this.askedAtMs.get(seat) ?? Number.NEGATIVE_INFINITY;
    if (seat !== 0 && this.clock() - askedAtMs > ASK_AGAIN_MS && this.ask(seat)) {
      this.askedAtMs.set(seat, this.clock());
    }
    return null;
  }

  learn(player: Player, tenancy: number): void {
    this.known.set(player.seat, { player, tenancy });
  }

  forget(): void {
    this.known.clear();
    this.askedAtMs.clear();
  }
}
