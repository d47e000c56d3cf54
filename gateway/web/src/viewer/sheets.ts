// The viewer's two dialogs: the day's moments, among which a player finds their own, and a link.

import { byId, copy, make, onPress, setText } from "../base/dom";
import { sentenceOf, timeOf } from "./controls";
import type { Moment, Recording } from "./recording";

const LISTED_MOST = 60;

function makeSheet(title: string, ...parts: HTMLElement[]): HTMLDialogElement {
  const sheet = document.body.appendChild(document.createElement("dialog"));
  [sheet.className, sheet.ariaLabel] = ["paper sheet", title];
  const close = byId("tables-close").cloneNode(true) as HTMLElement;
  close.removeAttribute("id");
  onPress(close, () => sheet.close());
  sheet.append(close, make("h2", "", title), ...parts);
  return sheet;
}

function makeField(...parts: HTMLElement[]): HTMLElement {
  const field = make("div", "field");
  field.append(...parts);
  return field;
}

/** Returns what opens it. `name` is the player whose moments it lists at first, or empty. */
export function momentsSheet(
  recording: Recording,
  name: string,
  visit: (moment: Moment) => void,
): () => void {
  const search = document.createElement("input");
  const label = "Find a player";
  Object.assign(search, { type: "search", placeholder: label, ariaLabel: label, value: name });
  const [list, note] = [make("ol", "moments"), make("p", "aside")];
  const sheet = makeSheet(`Day ${recording.about.day}’s moments`, makeField(search), list, note);
  const fill = (): void => {
    const sought = search.value.trim().toLowerCase();
    const found = recording.moments.filter((moment) =>
      sought ? moment.name.toLowerCase().includes(sought) : moment.marked,
    );
    list.replaceChildren();
    for (const moment of found.slice(0, LISTED_MOST)) {
      const row = list.appendChild(make("li")).appendChild(make("button", `kind-${moment.kind}`));
      const sentence = make("span");
      sentence.append(make("bdi", "", moment.name), sentenceOf(moment).slice(moment.name.length));
      row.append(make("small", "", timeOf(recording, moment.frame)), sentence);
      onPress(row, () => {
        sheet.close();
        visit(moment);
      });
    }
    const none = sought ? "Nobody of that name played." : "Nothing stood out in this day.";
    const more = found.length > LISTED_MOST ? "There are more. Type more of the name." : "";
    setText(note, found.length > 0 ? more : none);
  };
  search.addEventListener("input", fill);
  fill();
  return () => sheet.showModal();
}

/** Returns what opens it with an address. */
export function linkSheet(): (address: string) => void {
  const link = document.createElement("input");
  Object.assign(link, { readOnly: true, ariaLabel: "The link" });
  const [button, note] = [make("button", "chief", "Copy"), make("p", "aside")];
  const words = make("p", "", "It opens at this moment, and follows the same player.");
  const sheet = makeSheet("A link to this moment", words, makeField(link, button), note);
  onPress(button, async () => setText(note, (await copy(link)) ? "Copied." : "Copy it by hand."));
  return (address) => {
    link.value = address;
    setText(note, "");
    sheet.showModal();
  };
}
