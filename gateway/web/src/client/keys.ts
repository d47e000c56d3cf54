// The two secrets that a browser keeps: who the player is, and which seat this tab has.

import { StoredText } from "../base/stored_text";

export const KEY_BYTES = 16;

export interface Keys {
  identity: Uint8Array;
  /** All zeros if there is no seat to resume. */
  token: Uint8Array;
  keepToken(token: Uint8Array): void;
}

export const storedIdentity = new StoredText("localStorage", "hirsel.identity");
let identity: Uint8Array | null = null;

const toHex = (bytes: Iterable<number>): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (hex: string): Uint8Array =>
  Uint8Array.from(hex.match(/[0-9a-f]{2}/g) ?? [], (pair) => Number(`0x${pair}`));

function recall(stored: StoredText): Uint8Array | null {
  const key = fromHex(stored.recall());
  return key.length === KEY_BYTES ? key : null;
}

export function keepIdentity(key: Uint8Array): Uint8Array {
  identity = key;
  storedIdentity.keep(toHex(key));
  return key;
}

/** The one that this browser has, if any. Asking does not settle it for this page. */
export function knownIdentity(): Uint8Array | null {
  return identity ?? recall(storedIdentity);
}

/** It is made on first use. After that, another tab cannot change it for this page. */
export function ownIdentity(): Uint8Array {
  identity = knownIdentity();
  return identity ?? keepIdentity(crypto.getRandomValues(new Uint8Array(KEY_BYTES)));
}

/** For a person to copy: groups of four digits, of which the last is a check on the others. */
export function codeOf(key: Uint8Array): string {
  const check = key.reduce((sum, byte) => (sum * 256 + byte) % 65_521, 1);
  return toHex([...key, check >> 8, check & 255]).replace(/.{4}(?!$)/g, "$&-");
}

/** Null unless it is a whole code that passes its check. Case, spaces and dashes do not matter. */
export function identityOf(code: string): Uint8Array | null {
  const digits = (text: string): string => text.toLowerCase().replace(/[\s\p{Pd}]/gu, "");
  const key = fromHex(digits(code)).slice(0, KEY_BYTES);
  return key.length === KEY_BYTES && digits(codeOf(key)) === digits(code) ? key : null;
}

/** Keys that open nothing and are not kept. */
export function blankKeys(): Keys {
  const blank = new Uint8Array(KEY_BYTES);
  return { identity: blank, token: blank, keepToken: () => {} };
}

/** `valley` tells apart valleys that share an origin. */
export function storedKeys(valley: string): Keys {
  const stored = new StoredText("sessionStorage", `hirsel.token ${valley}`);
  return {
    identity: ownIdentity(),
    token: recall(stored) ?? new Uint8Array(KEY_BYTES),
    keepToken: (token) => stored.keep(toHex(token)),
  };
}
