// Who is in the valley or has lately left, and who is kept out: bans and blocked words.

import { byId, field, onSubmit, setText } from "../base/dom";
import { grouped, tagsOf } from "../base/words";
import { type Ban, type Player, read } from "./base/admin_api";
import { change, keepFresh } from "./base/panel";
import type { Cell } from "./base/rows";
import { actions, button, cell, count, fillChildren, fillRows, moment, named } from "./base/rows";
import { banButton, kickButton, offerBanLengths, renameButton } from "./moderation";

const ROWS_MOST = 200;
const IDENTITY = /^[0-9a-f]{32}$/i;

function playerRow(player: Player, seated: () => Player[]): Cell[] {
  const { seat, name, score, identity, address, gateway, idle } = player;
  const notes = [tagsOf(player), !gateway && "away", idle && "idle"];
  const buttons = [renameButton(player), kickButton(player), banButton(player, seated)];
  return [
    count(seat),
    named(name, notes.filter(Boolean).join(", ")),
    count(score),
    cell(address),
    actions(`${identity} ${address} ${name}`, ...buttons),
  ];
}

function leaverRow(player: Player, seated: () => Player[]): Cell[] {
  const { name, identity, address } = player;
  const rename = renameButton(player, (given) => Object.assign(player, { name: given }));
  const buttons = actions(`${identity} ${address} ${name}`, rename, banButton(player, seated));
  return [cell(""), named(name, "left"), cell(""), cell(address), buttons];
}

export function showPlayers(): void {
  let seated: Player[] = [];
  /** Those whom this page saw go, latest first. The lead forgets anyone who had not scored. */
  let leavers: Player[] = [];
  const draw = (): void => {
    const sought = field("search").value.trim().toLowerCase();
    const matches = ({ seat, name, kind, identity, address }: Player): boolean =>
      (kind === "player" || field("with-bots").checked) &&
      (`${seat}` === sought ||
        name.toLowerCase().includes(sought) ||
        (sought.length > 3 && [identity, address].some((text) => text.startsWith(sought))));
    const shown = seated.filter(matches).slice(0, ROWS_MOST);
    fillRows("players", [
      ...shown.map((player) => playerRow(player, () => seated)),
      ...leavers.filter(matches).map((player) => leaverRow(player, () => seated)),
    ]);
    setText(byId("players-shown"), `${shown.length} of ${grouped(seated.length)} shown`);
  };
  for (const id of ["search", "with-bots"]) byId(id).addEventListener("input", draw);
  keepFresh(2_000, async () => {
    const { players } = await read<{ players: Player[] }>("players");
    const here = new Set(players.map(({ identity }) => identity));
    leavers = [...seated, ...leavers]
      .filter(({ kind, identity }) => kind === "player" && !here.has(identity))
      .slice(0, ROWS_MOST)
      .map((player) => Object.assign(player, { seat: 0 }));
    seated = players;
    draw();
  });
}

function banRow({ identity, address, name, reason, until }: Ban): Cell[] {
  const whom = identity ? { identity } : { address };
  const unban = button("Unban", () => change("unban", whom));
  const label = identity || address || "";
  const notes = [reason, until && `until ${moment(until)}`].filter(Boolean).join(", ");
  return [named(name, notes), cell(label, "aside"), actions(label, unban)];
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
  const chosenLength = offerBanLengths("ban-length");
  onSubmit("ban-form", async () => {
    const entry = field("ban-whom");
    const whom = entry.value.trim();
    const subject = IDENTITY.test(whom) ? { identity: whom } : { address: whom };
    if (await change("ban", { ...subject, ...chosenLength() })) entry.value = "";
  });
  onSubmit("block-form", async () => {
    const entry = field("block-words");
    const words = entry.value.split(/[\s,]+/).filter(Boolean);
    if (await change("block", { words })) entry.value = "";
  });
}
