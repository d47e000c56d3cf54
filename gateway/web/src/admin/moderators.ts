// The moderators' passes, and the audit log of what they and the host have done.

import { byId, copy, field, make, onPress, onSubmit, setShown, setText } from "../base/dom";
import { LIMITS, limitText } from "../page/limits";
import { type AuditEntry, read } from "./base/admin_api";
import { change, keepFresh, keepFreshForHost } from "./base/panel";
import { ask } from "./base/question";
import { type Cell, actions, button, cell, fillRows, moment, named } from "./base/rows";

const ROWS_MOST = 200;

interface Moderator {
  name: string;
  at: string;
}

function moderatorRow({ name, at }: Moderator): Cell[] {
  const revoke = button("Revoke", () =>
    ask({
      title: `Revoke the pass of ${name}?`,
      text: "It stops working at once. What they did stands.",
      choices: { "Revoke it": () => change("revoke", { name }) },
    }),
  );
  return [named(name, `since ${moment(at)}`), actions(name, revoke)];
}

export function showModerators(): void {
  let granted = "";
  keepFreshForHost(5_000, async () => {
    const { moderators } = await read<{ moderators: Moderator[] }>("moderators");
    fillRows("moderators", moderators.map(moderatorRow));
    const stands = moderators.some(({ name }) => name === granted);
    setShown(byId("granted"), stands);
  });
  const entry = field("grant-name");
  limitText(entry, () => LIMITS.givenName);
  onSubmit("grant-form", () => {
    const name = entry.value.trim();
    change("grant", { name }, ({ pass }: { pass: string }) => {
      granted = name;
      entry.value = "";
      setText(byId("granted-text"), `Give ${name} this address. It cannot be shown again.`);
      field("granted-link").value = `${location.origin}${location.pathname}#pass=${pass}`;
    });
  });
  onPress("granted-copy", () => copy(field("granted-link")));
}

function auditRow({ at, by, subject, detail, text }: AuditEntry): Cell[] {
  const what = named(text, detail && `“${detail}”`);
  what.title = subject;
  what.prepend(make("b"), ": ");
  what.firstElementChild?.append(make("bdi", "", by));
  return [cell(moment(at), "aside whole"), what];
}

export function showAudit(): void {
  keepFresh(5_000, async () => {
    const { audit } = await read<{ audit: AuditEntry[] }>("audit");
    fillRows("audit", audit.slice(-ROWS_MOST).reverse().map(auditRow));
  });
}
