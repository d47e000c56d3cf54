// The lead and its standbys: whether one could take over, and the way to whichever leads now.

import { byId, make, setShown, setText } from "../base/dom";
import { Refusal, type Standby, type Status, pageAt } from "./base/admin_api";

const UNHEARD = "The lead does not answer. What is shown is out of date. Trying again.";

let successor: Standby | undefined;

export function showStandbys({ term, standbys }: Status): void {
  successor = standbys.find(({ in_sync }) => in_sync);
  const sentences = standbys.map(
    ({ host, in_sync }) => `The standby on ${host} is ${in_sync ? "in sync" : "not in sync"}.`,
  );
  const line = byId("standbys");
  line.className = successor ? "" : "trouble";
  setText(line, sentences.join(" ") || "There is no standby.");
  setShown(line, term > 0);
}

function alarm(sentence: string, linkText = "", address = ""): HTMLElement {
  const line = make("p", "alarm", `${sentence} `);
  if (address) {
    const link = make("a", "", `${linkText} at ${address}`);
    link.setAttribute("href", pageAt(address));
    line.append(link);
  }
  return line;
}

/** After the status could not be read. Gives a line that says why, and where else to look. */
export function findLead(error: unknown): HTMLElement {
  const standby = error instanceof Refusal && error.standby;
  if (!standby) return alarm(UNHEARD, "Try its standby", successor?.admin);
  // Through a tunnel or a proxy, the lead's own address may lead elsewhere or nowhere.
  const direct = standby.admin === location.host;
  if (direct && standby.lead && standby.lead !== standby.admin) {
    location.replace(pageAt(standby.lead));
  }
  return alarm(error.message, "Go to the lead", standby.lead);
}
