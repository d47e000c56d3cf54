// The link that starts a friend's dog near this one: the page's own address with ?near=X,Y,
// and the join code if there is one.

import type { Point } from "../scene";
import { byId, onPress, setShown, setText } from "./dom";
import { joinCode } from "./memory";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Null if the address has no such place, or one that makes no sense. */
export function invitedTo(query: URLSearchParams): Point | null {
  const parts = query.get("near")?.match(/^(\d{1,4}),(\d{1,4})$/);
  return parts ? { x: Number(parts[1]), y: Number(parts[2]) } : null;
}

/** Over plain HTTP there is no navigator.clipboard, but the older way still works. */
async function copy(field: HTMLInputElement): Promise<boolean> {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}

export function offerInvitations(whereIsDog: () => Point | null): void {
  const link = byId<HTMLInputElement>("invite-link");
  const note = byId("invite-note");
  setShown(byId("invite-share"), "share" in navigator);
  setShown(byId("invite-warning"), LOOPBACK.test(location.hostname));

  onPress("invite-button", () => {
    const dog = whereIsDog();
    const code = joinCode.recall();
    const parts = [
      dog && `near=${Math.round(dog.x)},${Math.round(dog.y)}`,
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
