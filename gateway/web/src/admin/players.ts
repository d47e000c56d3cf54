// Who is in the valley, and who is kept out: renaming, kicking, bans and blocked words.

import { byId, setText } from "../page/dom";
import { counted, grouped } from "../page/words";
import { ask, change, field, keepFresh, onSubmit } from "./desk";
import { type Ban, type Player, read } from "./port";
import { type Cell, actions, button, cell, count, fillChildren, fillRows, named } from "./rows";

const ROWS_MOST = 200;
const REASON = { label: "A reason to show them, if you like", value: "", longest: 80 };
const IDENTITY = /^[0-9a-f]{32}$/i;

/** Behind a proxy that the gateways do not trust, everybody has its address. */
function addressWarning(address: string, everyone: Player[]): string {
  const others = everyone.filter((player) => player.address === address).length - 1;
  const warning = `A ban on the address ${address} also stops everyone else who is behind it`;
  return others > 0
    ? `${warning}, and would now remove ${counted(others, "other")}.`
    : `${warning}.`;
}

function playerRow(player: Player, everyone: () => Player[]): Cell[] {
  const { seat, name, kind, score, identity, address, gateway } = player;
  // By identity where there is one, since a seat may change hands while the question is open.
  const who = identity ? { identity } : { seat };
  const rename = (): void =>
    ask({
      title: `Rename ${name}`,
      entry: { label: "New name", value: name, longest: 24 },
      choices: { Rename: (typed) => change("rename", { ...who, name: typed }) },
    });
  const kick = (): void =>
    ask({
      title: `Kick ${name}?`,
      text: "They lose their dog, and may join again.",
      entry: REASON,
      choices: { Kick: (reason) => change("kick", { ...who, reason }) },
    });
  const ban = (): void =>
    ask({
      title: `Ban ${name}?`,
      text: addressWarning(address, everyone()),
      entry: REASON,
      choices: {
        "Ban this player": (reason) => change("ban", { ...who, reason }),
        "Ban the address": (reason) => change("ban", { address, reason }),
      },
    });
  const notes = [kind !== "player" && kind, !gateway && "away"].filter(Boolean).join(", ");
  const buttons = [button("Rename", rename), button("Kick", kick), button("Ban", ban)];
  const subject = JSON.stringify([who, name, address]);
  return [
    count(seat),
    named(name, notes),
    count(score),
    cell(address),
    actions(subject, ...buttons),
  ];
}

export function showPlayers(): void {
  let everyone: Player[] = [];
  const draw = (): void => {
    const sought = field("search").value.trim().toLowerCase();
    const matches = ({ seat, name, kind, identity, address }: Player): boolean =>
      (kind === "player" || field("with-bots").checked) &&
      (`${seat}` === sought ||
        name.toLowerCase().includes(sought) ||
        (sought.length > 3 && [identity, address].some((text) => text.startsWith(sought))));
    const shown = everyone.filter(matches).slice(0, ROWS_MOST);
    const rows = shown.map((player) => playerRow(player, () => everyone));
    fillRows("players", rows);
    setText(byId("players-shown"), `${shown.length} of ${grouped(everyone.length)} shown`);
  };
  for (const id of ["search", "with-bots"]) byId(id).addEventListener("input", draw);
  keepFresh(2_000, async () => {
    everyone = (await read<{ players: Player[] }>("players")).players;
    draw();
  });
}

function banRow({ identity, address, name, reason }: Ban): Cell[] {
  const whom = identity ? { identity } : { address };
  const unban = button("Unban", () => change("unban", whom));
  const label = identity || address || "";
  return [named(name, reason), cell(label, "aside"), actions(label, unban)];
}

export function showBans(): void {
  keepFresh(5_000, async () => {
    fillRows("bans", (await read<{ bans: Ban[] }>("bans")).bans.map(banRow));
    const { words } = await read<{ words: string[] }>("words");
    const unblock = (word: string): HTMLElement => {
      const chip = button(`${word} ×`, () => change("unblock", { words: [word] }));
      chip.title = "Unblock";
      return chip;
    };
    fillChildren(byId("words"), words.map(unblock));
  });
  onSubmit("ban-form", async () => {
    const entry = field("ban-whom");
    const whom = entry.value.trim();
    const done = await change("ban", IDENTITY.test(whom) ? { identity: whom } : { address: whom });
    if (done) entry.value = "";
  });
  onSubmit("block-form", async () => {
    const entry = field("block-words");
    const words = entry.value.split(/[\s,]+/).filter(Boolean);
    if (await change("block", { words })) entry.value = "";
  });
}
