// Tables that are filled again every second. A cell is replaced only when it has changed, so that
// text can be selected and buttons pressed meanwhile.

import { byId, make } from "../../base/dom";
import { grouped } from "../../base/words";

export type Cell = HTMLElement;

export function cell(text: string, className = ""): Cell {
  return make("td", className, text);
}

export function count(value: number): Cell {
  return cell(grouped(value), "number");
}

/** In the reader's time zone, and with its date unless that is today's. */
export function moment(iso: string): string {
  const at = new Date(iso);
  const today = at.toDateString() === new Date().toDateString();
  const date = today ? {} : ({ day: "numeric", month: "short" } as const);
  return at.toLocaleString("en-GB", { ...date, hour: "2-digit", minute: "2-digit" });
}

/** Isolated, so that a name written from right to left cannot turn the row round. */
export function named(name: string, note: string): Cell {
  const label = make("td");
  label.append(make("bdi", "", name), make("small", "", note && ` ${note}`));
  return label;
}

export function button(label: string, act: () => unknown): HTMLElement {
  const element = make("button", "", label);
  element.addEventListener("click", act);
  return element;
}

/** `subject` is everything that the buttons act on, so that they are replaced when it changes. */
export function actions(subject: string, ...buttons: HTMLElement[]): Cell {
  const holder = make("td", "actions");
  holder.dataset.subject = subject;
  holder.append(...buttons);
  return holder;
}

export function fillChildren(parent: Element, children: Element[]): void {
  children.forEach((child, index) => {
    const old = parent.children[index];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastElementChild?.remove();
}

export function fillRows(id: string, rows: Cell[][]): void {
  const body = byId<HTMLTableSectionElement>(id);
  rows.forEach((cells, index) => fillChildren(body.rows[index] ?? body.insertRow(), cells));
  while (body.rows.length > rows.length) body.deleteRow(-1);
}
