// How long a typed text may be, counted as the server counts it. A field's own maxlength counts
// UTF-16 units, and cuts what is pasted without a word.

import { make, setShown, setText } from "../base/dom";
import { counted } from "../base/words";

export interface Limit {
  /** Of UTF-8. */
  bytes: number;
  /** Not counting the marks on them. */
  letters?: number;
}

/** The browser tests hold these to the server's. */
export const LIMITS = {
  chosenName: { bytes: 48, letters: 24 },
  givenName: { bytes: 48 },
  code: { bytes: 32 },
  reason: { bytes: 80 },
  seriesName: { bytes: 80 },
  announcement: { bytes: 240 },
} satisfies Record<string, Limit>;

/** How many characters have to come off the end. */
function excess(text: string, limit: Limit): number {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(limit.bytes));
  const letters = text.match(/[^\p{M}\p{Cf}]/gu)?.length ?? 0;
  return Math.max([...text.slice(read)].length, letters - (limit.letters ?? letters));
}

/**
 * Says under the field's row when its text is too long, and keeps its form from being sent. Call
 * what it returns after setting the text from a script.
 */
export function limitText(field: HTMLInputElement, limit: () => Limit): () => void {
  const note = make("p", "trouble");
  note.setAttribute("role", "alert");
  field.closest(".field")?.after(note);
  const check = (): void => {
    const over = excess(field.value.trim(), limit());
    const complaint = over > 0 ? `That is ${counted(over, "character")} too long.` : "";
    field.setCustomValidity(complaint);
    setText(note, complaint);
    setShown(note, over > 0);
  };
  field.addEventListener("input", check);
  check();
  return check;
}
