// What the page remembers.

import { StoredText } from "./stored_text";

export const playerName = new StoredText("localStorage", "hirsel.name");
export const muted = new StoredText("localStorage", "hirsel.muted");
/** Set while this tab has a seat, so that a refresh goes straight back to it. */
export const joined = new StoredText("sessionStorage", `hirsel.joined ${location.pathname}`);
/** A valley's pages share a folder. */
const folder = location.pathname.replace(/[^/]*$/, "");
export const joinCode = new StoredText("sessionStorage", `hirsel.code ${folder}`);
