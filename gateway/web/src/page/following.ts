// Keeps track of one player's avatar for a watcher's camera. Seats are used again, so an avatar in the
// same seat is theirs only while its tenancy is the same.

import { type Avatar, type Point, type Scene, type Seat, TENANCY_UNKNOWN } from "../base/scene";
import type { Client } from "../client/client";
import type { Overview } from "../client/types";

export type Tenant = Pick<Avatar, "seat" | "tenancy" | "name">;

export class Following implements Tenant {
  readonly seat: Seat;
  tenancy: number;
  name: string;
  /** Where the avatar was last known to be. Null before that, and once its player has left. */
  place: Point | null = null;
  left = false;

  private overview: Overview | null = null;
  private dot: Point | undefined;
  private asked = false;
  /** Overviews in a row without the avatar. The first may come before the gateway has found it. */
  private misses = 0;

  constructor(
    private readonly client: Client,
    { seat, tenancy, name }: Tenant,
  ) {
    [this.seat, this.tenancy, this.name] = [seat, tenancy, name];
  }

  is({ seat, tenancy }: Tenant): boolean {
    return seat === this.seat && tenancy === this.tenancy;
  }

  update(scene: Scene): void {
    if (this.left) return;
    const { client, seat } = this;
    client.keepInSight(seat);
    const avatar = scene.avatars.find((each) => each.seat === seat);
    if (client.overview !== this.overview) {
      this.overview = client.overview;
      this.dot = this.overview?.avatars.find((each) => each.seat === seat);
      this.asked = false;
      this.misses = avatar || this.dot ? 0 : this.misses + 1;
      if (this.place && this.misses > 1) this.lose();
    }
    if (avatar && avatar.tenancy !== TENANCY_UNKNOWN) {
      [this.dot, this.asked] = [undefined, false];
      this.see(avatar, avatar);
      return;
    }
    // An overview does not say who has a seat, so that is asked again after each one.
    if (!this.asked) client.forgetPlayer(seat);
    this.asked = true;
    const [player, place] = [client.player(seat), avatar ?? this.dot];
    if (player && place) this.see(player, place);
  }

  private see(tenant: Tenant, { x, y }: Point): void {
    if (this.tenancy === TENANCY_UNKNOWN) this.tenancy = tenant.tenancy;
    if (this.is(tenant)) [this.place, this.name] = [{ x, y }, tenant.name || this.name];
    else this.lose();
  }

  private lose(): void {
    [this.place, this.left] = [null, true];
  }
}
