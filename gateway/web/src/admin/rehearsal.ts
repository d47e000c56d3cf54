// Writes out the command for a stepped load test.

import { byId, setText } from "../page/dom";
import { field, keepFresh } from "./desk";

const STEPS = 10;

const quoted = (word: string): string =>
  /^[\w:/.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export function offerRehearsal(): void {
  const write = (): void => {
    const bots = field("rehearsal-bots").valueAsNumber || STEPS;
    const code = field("code").value.trim();
    const words = [
      `hirsel loadtest ${quoted(field("rehearsal-url").value.trim())}`,
      `--bots ${bots} --step ${Math.ceil(bots / STEPS)} --report rehearsal.html`,
      code && `--code ${quoted(code)}`,
    ];
    setText(byId("rehearsal"), words.join(" ").trim());
  };
  addEventListener("input", write);
  // The code's field also changes when the lead says so, and that is no input.
  keepFresh(1_000, async () => write());
}
