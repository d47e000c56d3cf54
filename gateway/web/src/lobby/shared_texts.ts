// One name and identity across valleys. Under one origin they share the browser's storage anyway.
// On several ports of one host they do not, but they do share its cookies.

import type { StoredText } from "../base/stored_text";

const YEAR_S = 365 * 24 * 3600;

export function isOnAnotherPort(address: URL): boolean {
  return address.hostname === location.hostname && address.origin !== location.origin;
}

function cookie(name: string): string | null {
  const pair = document.cookie.split("; ").find((each) => each.startsWith(`${name}=`));
  return pair === undefined ? null : new URLSearchParams(pair).get(name);
}

/** Each takes the cookie's value if there is one, and from now on keeps the cookie up to date. */
export function shareAcrossPorts(texts: StoredText[]): void {
  const secure = location.protocol === "https:" ? "; secure" : "";
  for (const text of texts) {
    text.onKeep = (value): void => {
      const pair = `${text.key}=${encodeURIComponent(value)}`;
      document.cookie = `${pair}; path=/; max-age=${YEAR_S}; samesite=strict${secure}`;
    };
    const value = cookie(text.key) ?? (text.recall() || null);
    if (value !== null) text.keep(value);
  }
}
