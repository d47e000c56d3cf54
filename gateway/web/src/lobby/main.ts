// The lobby's page: a name, Play, and a card for each valley.

import { GAME_DESCRIPTIONS } from "../../games/descriptions";
import { byId, field, make, onSubmit, setShown, setText } from "../base/dom";
import { playerName } from "../base/stored";
import { counted } from "../base/words";
import { storedIdentity } from "../client/keys";
import { LIMITS, limitText } from "../page/limits";
import { type Directory, type OpenValley, PLAY_NOW, fetchJson, folderOf, hasRoom } from "./listing";
import { isOnAnotherPort, shareAcrossPorts } from "./shared_texts";
import { ValleyCard } from "./valley_card";

const REFRESH_MS = 1000;
const cards = new Map<string | number, ValleyCard>();
const name = field("name");
const checkName = limitText(name, () => LIMITS.chosenName);
let typed = false;

function summaryOf(open: OpenValley[]): string {
  if (open.length === 0) return "No valley is open just now.";
  if (!open.some(hasRoom)) return "Every valley is full. Play finds the shortest line.";
  const players = open.reduce((sum, valley) => sum + valley.players, 0);
  if (players === 0) return "Nobody is here yet. Be the first.";
  return `${counted(players, "player")} here now. Play finds you a seat.`;
}

function showCards({ valleys }: Directory): void {
  const elements = valleys.map((valley, index) => {
    const key = valley.url ?? index;
    const card = cards.get(key) ?? new ValleyCard();
    cards.set(key, card);
    card.show(valley);
    return card.element;
  });
  const list = byId("valleys");
  const same = elements.every((element, index) => element === list.children[index]);
  if (!same || elements.length !== list.children.length) list.replaceChildren(...elements);
}

function show(directory: Directory): void {
  const { title, welcome, contact, valleys } = directory;
  if (title) setText(byId("title"), title);
  document.title = byId("title").textContent ?? "";
  if (welcome) setText(byId("welcome"), welcome);
  setText(byId("contact"), `Contact: ${contact}`);
  setShown(byId("contact"), !!contact);
  const open = valleys.filter((valley): valley is OpenValley => valley.up);
  setText(byId("summary"), summaryOf(open));
  byId<HTMLButtonElement>("play").disabled = open.length === 0;
  showCards(directory);

  if (playerName.onKeep) return;
  if (!valleys.some(({ url }) => url && isOnAnotherPort(folderOf(url, location.href)))) return;
  shareAcrossPorts([playerName, storedIdentity]);
  if (typed) playerName.keep(name.value.trim());
  else recallName();
}

function recallName(): void {
  name.value = playerName.recall();
  checkName();
}

async function refresh(): Promise<void> {
  if (!document.hidden || cards.size === 0) {
    const directory = await fetchJson<Directory>("valleys");
    if (directory) show(directory);
    else setText(byId("summary"), "The lobby is not answering. Trying again.");
  }
  setTimeout(refresh, REFRESH_MS);
}

function offerPlayingAlone(): void {
  const links = [...GAME_DESCRIPTIONS.values()].map(({ title, alone }) =>
    Object.assign(make("a", "", title), { href: alone }),
  );
  byId("alone").append(make("span", "", "Or play alone: "), ...links);
}

document.body.classList.add("scripted");
recallName();
name.addEventListener("input", () => {
  typed = true;
  playerName.keep(name.value.trim());
});
// A browser keeps the fragment through the redirect.
onSubmit("start", () => location.assign(`play${PLAY_NOW}`));
offerPlayingAlone();
refresh();
