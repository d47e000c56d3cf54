// The buttons that rename, kick and ban somebody, wherever they are listed. All go by identity,
// since a seat may change hands while the question is open.

import { byId } from "../base/dom";
import { counted } from "../base/words";
import { LIMITS } from "../page/limits";
import { change } from "./base/panel";
import { ask } from "./base/question";
import { button } from "./base/rows";

interface Person {
  identity: string;
  name: string;
  /** The lead knows it only while they have a seat, and forgets it in a restart. */
  address?: string;
}

const REASON = { label: "A reason to show them, if you like", value: "", limit: LIMITS.reason };

const BAN_LENGTHS_S = {
  "until it is lifted": 0,
  "for 10 minutes": 600,
  "for an hour": 3_600,
  "for a day": 86_400,
  "for a week": 7 * 86_400,
};

/** Fills that menu, and gives a way to read it as the fields of a ban. */
export function offerBanLengths(id: string): () => { for_s?: number } {
  const menu = byId<HTMLSelectElement>(id);
  for (const [text, seconds] of Object.entries(BAN_LENGTHS_S)) {
    menu.add(new Option(text, `${seconds}`));
  }
  return () => ({ for_s: Number(menu.value) || undefined });
}

const chosenLength = offerBanLengths("question-length");

export function renameButton(
  { identity, name }: Person,
  renamed?: (name: string) => void,
): HTMLElement {
  const rename = async (typed: string): Promise<boolean> => {
    const done = await change("rename", { identity, name: typed });
    if (done) renamed?.(typed);
    return done;
  };
  return button("Rename", () =>
    ask({
      title: `Rename ${name}`,
      entry: { label: "New name", value: name, limit: LIMITS.givenName },
      choices: { Rename: rename },
    }),
  );
}

export function kickButton({ identity, name }: Person): HTMLElement {
  return button("Kick", () =>
    ask({
      title: `Kick ${name}?`,
      text: "They lose their place, and may join again.",
      entry: REASON,
      choices: { Kick: (reason) => change("kick", { identity, reason }) },
    }),
  );
}

/** Behind a proxy that the gateways do not trust, everybody has its address. */
function addressWarning(address: string, identity: string, seated: Person[]): string {
  const others = seated.filter((other) => other.address === address && other.identity !== identity);
  const warning = `A ban on the address ${address} also stops everyone else who is behind it`;
  return others.length > 0
    ? `${warning}, and would now remove ${counted(others.length, "other")}.`
    : `${warning}.`;
}

export function banButton(
  { identity, name, address }: Person,
  seated: () => Person[] = () => [],
): HTMLElement {
  const ban = (whom: object) => (reason: string) =>
    change("ban", { ...whom, reason, ...chosenLength() });
  return button("Ban", () =>
    ask({
      title: `Ban ${name}?`,
      text: address && addressWarning(address, identity, seated()),
      entry: REASON,
      asksLength: true,
      choices: {
        "Ban this player": ban({ identity, name }),
        ...(address && { "Ban the address": ban({ address }) }),
      },
    }),
  );
}
