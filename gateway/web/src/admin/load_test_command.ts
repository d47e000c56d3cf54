// Writes out the command for a stepped load test.

import { byId, field, setText } from "../base/dom";
import type { Status } from "./base/admin_api";

const STEPS = 10;

const quoted = (word: string): string =>
  /^[\w:/.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

let joinCode = "";

function write(): void {
  const bots = field("rehearsal-bots").valueAsNumber || STEPS;
  const words = [
    `hirsel loadtest ${quoted(field("rehearsal-url").value.trim())}`,
    `--bots ${bots} --step ${Math.ceil(bots / STEPS)} --report rehearsal.html`,
    joinCode && `--code ${quoted(joinCode)}`,
  ];
  setText(byId("rehearsal"), words.join(" ").trim());
}

export function showLoadTestCommand({ gateways: [first] }: Status, code: string): void {
  // A field shows its default only until somebody types in it.
  if (first) field("rehearsal-url").defaultValue = `ws://${first.address}/ws`;
  joinCode = code;
  write();
}

export function offerLoadTestCommand(): void {
  for (const id of ["rehearsal-url", "rehearsal-bots"]) byId(id).addEventListener("input", write);
}
