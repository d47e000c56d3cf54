// The link that starts a friend's avatar near this one: the page's own address with ?near=X,Y, who
// it is from as &from=SEAT,NAME, and the join code if there is one.

import { byId, copy, onPress, setShown, setText } from "../base/dom";
import { distance } from "../base/geometry";
import type { Point, Scene } from "../base/scene";
import { joinCode } from "../base/stored";
import type { Client } from "../client/client";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const ARRIVED_M = 10;

/** Null if the address has no such place, or one that makes no sense. */
export function invitedTo(query: URLSearchParams): Point | null {
  const parts = query.get("near")?.match(/^(\d{1,4}),(\d{1,4})$/);
  return parts ? { x: Number(parts[1]), y: Number(parts[2]) } : null;
}

/** The link that this page was opened by. */
export class Invitation {
  private readonly from: { seat: number; name: string } | null;
  /** Until the player has been there. */
  private place: Point | null;

  constructor(query: URLSearchParams) {
    const parts = query.get("from")?.match(/^(\d{1,5}),(.*)$/);
    this.from = parts ? { seat: Number(parts[1]), name: parts[2] } : null;
    this.place = invitedTo(query);
  }

  /** Where the friend is now. A link that names nobody leads to its place. */
  destination(client: Client, scene: Scene): Point | null {
    const { from, place } = this;
    if (place && scene.avatar && distance(scene.avatar, place) < ARRIVED_M) this.place = null;
    if (!from) return this.place;
    client.keepInSight(from.seat);
    const isFriend = ({ seat }: { seat: number }): boolean => seat === from.seat;
    const avatar = scene.avatars.find(isFriend) ?? client.overview?.avatars.find(isFriend);
    // The seat may have gone to a stranger since the link was made.
    return avatar && !isFriend(client) && client.player(from.seat)?.name === from.name
      ? avatar
      : null;
  }
}

export function offerInvitations(client: Client, whereIsAvatar: () => Point | null): void {
  const link = byId<HTMLInputElement>("invite-link");
  const note = byId("invite-note");
  setShown(byId("invite-share"), "share" in navigator);
  setShown(byId("invite-warning"), LOOPBACK.test(location.hostname));

  onPress("invite-button", () => {
    const avatar = whereIsAvatar();
    const code = joinCode.recall();
    const parts = [
      avatar && `near=${Math.round(avatar.x)},${Math.round(avatar.y)}`,
      avatar && `from=${client.seat},${encodeURIComponent(client.name)}`,
      code && `code=${encodeURIComponent(code)}`,
    ];
    const query = parts.filter(Boolean).join("&");
    link.value = location.origin + location.pathname + (query && `?${query}`);
    setText(note, "");
    byId<HTMLDialogElement>("invite").showModal();
  });
  onPress("invite-copy", async () => {
    setText(note, (await copy(link)) ? "Copied." : "The link is selected, for you to copy.");
  });
  // It rejects when the player thinks better of it.
  onPress("invite-share", () => navigator.share({ url: link.value }).catch(() => {}));
}
