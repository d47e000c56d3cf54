// The states that a client can be in, in a player's words, and which of them each farewell leads to.

import { ordinal } from "../base/words";

export const CAUSES = {
  connecting: "Connecting to the valley.",
  playing: "",
  paused: "The valley has stopped for a moment.",
  reconnecting: "The valley cannot be reached. Trying again.",
  restarting: "The server is restarting. Trying again.",
  full: "The valley is full. Waiting for a place.",
  replaced: "You are playing in another tab.",
  locked: "This valley has a join code. Your host can tell you it.",
  kicked: "The host has sent you home.",
  idle: "The valley was full and you had stopped playing, so your place went to somebody else.",
  banned: "The host has barred you from this valley.",
  outdated: "There is a newer version of the game. Reload the page to play on.",
  otherGame: "This valley is playing another game.",
  failed: "The game has stopped. Reload the page.",
};

export type State = keyof typeof CAUSES;

/** These wait for the player. The others retry by themselves. */
export const FINAL: State[] = [
  "replaced",
  "locked",
  "kicked",
  "idle",
  "banned",
  "outdated",
  "otherGame",
  "failed",
];

export interface Disconnect {
  state: State;
  cause?: string;
  retryMs?: number;
}

export function inLine(place: number, retryS: number): Disconnect {
  const cause = `The valley is full. You are ${place === 1 ? "next" : ordinal(place)} in line.`;
  return { state: "full", cause, retryMs: 1000 * retryS };
}

/** `reason` is the farewell's name. One that is not known here means "try later". */
export function disconnectOf(reason: string, text: string): Disconnect {
  const explained = (state: State): Disconnect => ({
    state,
    cause: text ? `${CAUSES[state]} “${text}”` : CAUSES[state],
  });
  const byReason: Record<string, Disconnect | undefined> = {
    bad_message: { state: "failed", cause: `The server refused this page: ${text}` },
    full: { state: "full" },
    busy: { state: "full" },
    address_seats: {
      state: "full",
      cause: "Too many are playing from your network. Waiting for a place.",
    },
    watchers: {
      state: "full",
      cause: "There is no room for another watcher. Waiting for a place.",
    },
    one_seat: {
      state: "full",
      cause:
        "You are playing in another tab, and this valley allows only one. Close that to play here.",
    },
    idle: { state: "idle" },
    replaced: { state: "replaced" },
    restarting: { state: "restarting" },
    code_needed: { state: "locked" },
    code_wrong: { state: "locked", cause: "That is not the join code." },
    guessing: { state: "locked", cause: "Too many wrong codes. Wait a moment, and try again." },
    kicked: explained("kicked"),
    banned: explained("banned"),
  };
  return byReason[reason] ?? { state: "reconnecting" };
}
