// Waiting for what another process does in its own time.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

/** Asks until the answer is something, and gives it. */
export async function eventually(ask, what = ask) {
  let failure = "";
  for (const endMs = Date.now() + PATIENCE_MS; Date.now() < endMs; await sleep(100)) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      failure = error;
    }
  }
  assert.fail(`never came true: ${what}\n${failure}`);
}

/** Calls `check` until it throws nothing, and gives what it returned. */
export const passes = async (check) => (await eventually(async () => [await check()], check))[0];

/**
 * Waits for a standby that is in sync, and gives its index in `admins` and the lead's. A stall of a
 * third of a second is enough to swap them, so ask just before each step that depends on it.
 */
export function settledRoles(admins, status) {
  return passes(() => {
    const { term, standbys } = status();
    assert.ok(standbys[0].in_sync);
    const standby = admins.indexOf(standbys[0].admin);
    return { term, standby, lead: 1 - standby };
  });
}
