// One valley on the lobby's page. It is changed in place, so that a link keeps the focus.

import { GAME_DESCRIPTIONS } from "../../games/descriptions";
import { byId, setText } from "../base/dom";
import { addressOf } from "../client/download";
import { type Listed, PLAY_NOW, dayText, folderOf, hasRoom, playersText, titleOf } from "./listing";

const DOWN = "This valley is not answering. It will open here as soon as it does.";

export class ValleyCard {
  readonly element = byId<HTMLTemplateElement>("valley").content.children[0].cloneNode(
    true,
  ) as HTMLElement;

  private part(selector: string): HTMLElement {
    return this.element.querySelector(selector) as HTMLElement;
  }

  show(valley: Listed): void {
    const game = GAME_DESCRIPTIONS.get(valley.game ?? "");
    const full = valley.up && !hasRoom(valley);
    this.element.classList.toggle("down", !valley.up);
    this.element.classList.toggle("full", full);
    this.part(".picture").style.backgroundImage = game
      ? `url("${addressOf(`${valley.game}.svg`)}")`
      : "";
    setText(this.part(".flag"), valley.up ? (full ? "Full" : "") : "Down");
    setText(this.part("h2"), titleOf(valley));
    setText(this.part(".game"), game?.title ?? valley.game ?? "");
    setText(this.part(".about"), valley.up ? valley.welcome || (game?.about ?? "") : DOWN);
    if (!valley.up) return;

    const folder = folderOf(valley.url, location.href).href;
    this.part(".join").setAttribute("href", folder + PLAY_NOW);
    this.part(".watch").setAttribute("href", `${folder}?watch`);
    this.part(".results").setAttribute("href", `${folder}results`);
    setText(this.part(".players"), playersText(valley));
    setText(this.part(".day"), dayText(valley));
    const share = Math.min(valley.players / valley.max_players, 1);
    this.part(".seats i").style.width = share > 0 ? `max(7px, ${100 * share}%)` : "0";
    setText(this.part(".join"), full ? "Wait in line" : "Join");
    for (const link of this.element.querySelectorAll("a")) {
      link.setAttribute("aria-label", `${link.textContent}: ${titleOf(valley)}`);
    }
  }
}
