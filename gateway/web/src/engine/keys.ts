// The two secrets that a browser keeps: who the player is, and which seat this tab has.

export const KEY_BYTES = 16;

export interface Keys {
  identity: Uint8Array;
  /** All zeros if there is no seat to resume. */
  token: Uint8Array;
  keepToken(token: Uint8Array): void;
}

type Shelf = "localStorage" | "sessionStorage";

function recall(shelf: Shelf, name: string): Uint8Array | null {
  try {
    const pairs = globalThis[shelf].getItem(name)?.match(/[0-9a-f]{2}/g);
    return pairs?.length === KEY_BYTES
      ? Uint8Array.from(pairs, (pair) => Number(`0x${pair}`))
      : null;
  } catch {
    return null;
  }
}

function keep(shelf: Shelf, name: string, key: Uint8Array): void {
  try {
    const pairs = Array.from(key, (byte) => byte.toString(16).padStart(2, "0"));
    globalThis[shelf].setItem(name, pairs.join(""));
  } catch {
    // Storage is turned off, so the key lasts only as long as the page.
  }
}

/** Keys that open nothing and are not kept. */
export function blankKeys(): Keys {
  const blank = new Uint8Array(KEY_BYTES);
  return { identity: blank, token: blank, keepToken: () => {} };
}

/** `valley` tells apart valleys that share an origin. */
export function storedKeys(valley: string): Keys {
  const tokenName = `hirsel.token ${valley}`;
  const identity =
    recall("localStorage", "hirsel.identity") ?? crypto.getRandomValues(new Uint8Array(KEY_BYTES));
  keep("localStorage", "hirsel.identity", identity);
  return {
    identity,
    token: recall("sessionStorage", tokenName) ?? new Uint8Array(KEY_BYTES),
    keepToken: (token) => keep("sessionStorage", tokenName, token),
  };
}
