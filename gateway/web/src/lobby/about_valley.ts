// What a valley's own page adds from /info: the host's title, welcome and contact, and the way to
// the other valleys. It is a script of its own, which playing alone does not download.

import { byId, make, onPress, setShown, setText } from "../base/dom";
import type { StoredText } from "../base/stored_text";
import type { Client } from "../client/client";
import {
  type Directory,
  type Info,
  type OpenValley,
  PLAY_NOW,
  fetchJson,
  folderOf,
  hasRoom,
  playersText,
  titleOf,
} from "./listing";
import { isOnAnotherPort, shareAcrossPorts } from "./shared_texts";

const OFFERS_MAX = 3;
const REFRESH_MS = 2000;

export interface AboutValley {
  /** The visitor has pressed Play in the lobby, and need not be asked again. */
  playNow: boolean;
  /** Offers the other valleys whenever this client cannot get in. */
  follow(client: Client): void;
}

function link(text: string, href: string): HTMLElement {
  return Object.assign(make("a", "", text), { href });
}

function hostsWords({ welcome, contact }: Info): HTMLElement {
  const words = make("div", "hosts-words");
  for (const line of [
    make("p", "", welcome),
    make("small", "", contact && `Contact: ${contact}`),
  ]) {
    line.dir = "auto";
    if (line.textContent) words.append(line);
  }
  return words;
}

function introduce(info: Info): void {
  if (info.lobby || info.title !== info.name) {
    const heading = byId("start h1");
    document.title = titleOf(info);
    setText(heading, document.title);
    heading.dir = "auto";
    heading.classList.add("hosts-title");
  }
  if (!info.welcome && !info.contact) return;
  byId("pitch").after(hostsWords(info));
  byId("help .choices").before(hostsWords(info));
}

/** For one who does not see the start card. */
function greet(info: Info): void {
  const card = make("section", "paper");
  card.id = "greeting";
  const close = byId("announcement-close").cloneNode(true) as HTMLElement;
  close.removeAttribute("id");
  onPress(close, () => card.remove());
  card.append(make("h2", "", titleOf(info)), hostsWords(info), close);
  byId("announcement").after(card);
}

function warnInvitersWhenFull(): void {
  const warning = make("p", "aside");
  byId("invite-note").before(warning);
  byId("invite-button").addEventListener("click", async () => {
    const info = await fetchJson<Info>("info");
    const wait = "This valley is full just now, so your friend will wait in line for it.";
    setText(warning, info && !hasRoom(info) ? wait : "");
  });
}

/** Those with room, of this game first and then the fullest. */
async function othersWithRoom(lobby: URL, game: string): Promise<OpenValley[]> {
  const directory = await fetchJson<Directory>(new URL("valleys", lobby));
  const here = new URL(".", location.href).href;
  return (directory?.valleys ?? [])
    .filter((valley): valley is OpenValley => valley.up && hasRoom(valley))
    .filter(({ url }) => folderOf(url, lobby).href !== here)
    .sort((a, b) => Number(b.game === game) - Number(a.game === game) || b.players - a.players)
    .slice(0, OFFERS_MAX);
}

function offerOthers(client: Client, lobby: URL, game: string): void {
  const offers = make("div", "offers");
  byId("notice-ways").before(offers);
  let shown = "";
  const refresh = async (): Promise<void> => {
    const shutOut = (): boolean => client.state === "full" || client.state === "reconnecting";
    const others = shutOut() ? await othersWithRoom(lobby, game) : [];
    setShown(offers, shutOut());
    const urls = JSON.stringify(others.map(({ url }) => url));
    if (urls !== shown) {
      shown = urls;
      const links = others.map(({ url }) => link("", folderOf(url, lobby).href + PLAY_NOW));
      const heading = others.length > 0 ? [make("small", "", "There is room in")] : [];
      offers.replaceChildren(...heading, ...links, link("All the valleys", lobby.href));
    }
    others.forEach((valley, index) => {
      const parts = [make("b", "", titleOf(valley)), make("small", "", playersText(valley))];
      offers.children[index + 1].replaceChildren(...parts);
    });
  };
  client.listen((event) => event.type === "state" && refresh());
  setInterval(refresh, REFRESH_MS);
  refresh();
}

/** `shared` are the page's own name and identity, which must not be used before this resolves. */
export async function aboutValley(shared: StoredText[]): Promise<AboutValley> {
  const playNow = location.hash === PLAY_NOW;
  if (playNow) history.replaceState(null, "", location.pathname + location.search);
  const info = await fetchJson<Info>("info");
  if (!info) return { playNow, follow: () => {} };
  introduce(info);
  if (playNow && info.welcome) greet(info);
  warnInvitersWhenFull();
  if (!info.lobby) return { playNow, follow: () => {} };

  const lobby = folderOf(info.lobby, location.href);
  if (isOnAnotherPort(lobby)) shareAcrossPorts(shared);
  byId("identity-from-start").before(link("Other valleys", lobby.href));
  byId("help .choices").append(link("Other valleys", lobby.href));
  return { playNow, follow: (client) => offerOthers(client, lobby, info.game) };
}
