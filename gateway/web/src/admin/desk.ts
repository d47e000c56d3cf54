// What every panel does: asks the host a question, makes a change and says how it went, and keeps
// itself up to date.

import { byId, make, setShown, setText } from "../page/dom";
import { Refusal, call } from "./port";

const OUTCOME_MS = 5_000;
const refreshes: (() => void)[] = [];
let outcomeTimer = 0;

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
  say(error instanceof Refusal ? error.message : "The lead did not answer.", "alarm");
}

/** Resolves to whether it was done. */
export async function change(route: string, fields: object = {}): Promise<boolean> {
  try {
    say((await (await call(route, fields)).json()).done, "plain");
    return true;
  } catch (error) {
    complain(error);
    return false;
  } finally {
    refreshAll();
  }
}

export function field(id: string): HTMLInputElement {
  return byId<HTMLInputElement>(id);
}

export function onSubmit(id: string, act: () => unknown): void {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

interface Question {
  title: string;
  text?: string;
  /** Something to type, and what it starts as. */
  entry?: { label: string; value: string; longest: number };
  /** By the words on its button. The first is what Enter chooses. */
  choices: Record<string, (typed: string) => unknown>;
}

export function ask({ title, text, entry, choices }: Question): void {
  const answer = field("answer");
  setText(byId("question-title"), title);
  setText(byId("question-text"), text ?? "");
  setShown(byId("question-field"), entry !== undefined);
  setText(byId("question-label"), entry?.label ?? "");
  answer.value = entry?.value ?? "";
  answer.maxLength = entry?.longest ?? 0;
  const offered: Question["choices"] = { ...choices, Cancel: () => {} };
  const buttons = Object.entries(offered).map(([label, act], index) => {
    const button = make("button", index === 0 ? "chief" : "", label);
    button.addEventListener("click", () => act(answer.value.trim()));
    return button;
  });
  byId("question-choices").replaceChildren(...buttons);
  byId<HTMLDialogElement>("question").showModal();
  if (entry) answer.select();
}
