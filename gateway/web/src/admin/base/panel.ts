// What every panel does: makes a change and says how it went, and keeps itself up to date.

import { ADMIN_GAMES } from "../../../games/list";
import { byId, setText } from "../../base/dom";
import { type Caller, Refusal, call } from "./admin_api";

const OUTCOME_MS = 5_000;
const refreshes: (() => void)[] = [];
const unanswered = new Set<string>();
let outcomeTimer = 0;

/** The valley's game, once the status has named it. */
export let game = Object.values(ADMIN_GAMES)[0];

export function noteGame(name: string): void {
  game = ADMIN_GAMES[name] ?? game;
}

/** Whose pass the page has, once the lead has said. */
export let role: Caller["role"] | undefined;

export function noteCaller(caller: Caller): void {
  const isNew = role !== caller.role;
  role = caller.role;
  document.body.classList.toggle("moderator", role === "moderator");
  setText(byId("signed-in"), role === "moderator" ? `Moderating as ${caller.name}` : "");
  if (isNew) refreshAll();
}

/** Runs `look` now, after each change, and otherwise every so often while the page can be seen. */
export function keepFresh(everyMs: number, look: () => Promise<void>): () => void {
  let [timer, looking, again] = [0, false, false];
  const refresh = async (): Promise<void> => {
    again = looking;
    if (looking) return;
    clearTimeout(timer);
    looking = true;
    // The header says when the lead cannot be heard, so a panel just keeps what it has.
    if (!document.hidden) await look().catch(() => {});
    looking = false;
    timer = setTimeout(refresh, again ? 0 : everyMs);
  };
  refreshes.push(refresh);
  refresh();
  return refresh;
}

/** The same, for a panel that a moderator is not shown. */
export function keepFreshForHost(everyMs: number, look: () => Promise<void>): () => void {
  return keepFresh(everyMs, async () => (role === "host" ? look() : undefined));
}

export function refreshAll(): void {
  for (const refresh of refreshes) refresh();
}

function say(sentence: string, tone: "plain" | "alarm"): void {
  const outcome = byId("outcome");
  outcome.className = tone;
  setText(outcome, sentence);
  clearTimeout(outcomeTimer);
  outcomeTimer = setTimeout(() => setText(outcome, ""), OUTCOME_MS * (tone === "alarm" ? 2 : 1));
}

export function complain(error: unknown): void {
  const sentence = error instanceof Refusal ? error.message : "The lead did not answer.";
  // An open dialog dims everything else.
  if (byId<HTMLDialogElement>("question").open) setText(byId("question-refusal"), sentence);
  else say(sentence, "alarm");
}

/** Resolves to whether it was done. It is not sent again while it waits for its answer. */
export async function change<Answer>(
  route: string,
  fields: object,
  answered?: (answer: Answer) => void,
): Promise<boolean> {
  const request = JSON.stringify([route, fields]);
  if (unanswered.has(request)) return false;
  unanswered.add(request);
  try {
    const answer = await (await call(route, fields)).json();
    say(answer.done, "plain");
    answered?.(answer);
    return true;
  } catch (error) {
    complain(error);
    return false;
  } finally {
    unanswered.delete(request);
    refreshAll();
  }
}
