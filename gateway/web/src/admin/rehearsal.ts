// Writes out the command for a stepped load test.

import { byId, setText } from "../page/dom";
import { field } from "./desk";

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
  byId("rehearsal").addEventListener("pointerenter", write);
  write();
}
