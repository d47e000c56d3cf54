// The results page. Its address names the table, and it keeps that fresh while it can be seen.

import { ADMIN_GAMES } from "../../games/list";
import { byId, field, onPress, onSubmit, setShown, setText } from "../base/dom";
import { joinCode } from "../base/stored";
import { showIndex } from "./index";
import { showNow } from "./now";
import { type Index, Refusal, type Subject, readInfo, readResults } from "./results_api";
import { showSheet } from "./sheet";

/** A whole school may have this open from one address, whose requests are limited. */
const REFRESH_S = 30;
const RETRY_S = 5;
const UNHEARD = "The valley is not answering. This page will keep trying.";
const REFUSALS: Record<string, string> = {
  code_needed: "This valley’s results need its join code.",
  code_wrong: "That is not this valley’s join code.",
  guessing: "There have been too many wrong codes from here. Wait a moment, and try again.",
  banned: "This address is banned from the valley.",
  watchers: "This valley’s results are not public.",
};

const query = new URLSearchParams(location.search);
const kind = ["event", "season"].find((name) => query.has(name)) ?? "day";
const number = query.get(kind) || "0";
const wanted = { all: "", before: "" };
let latest: { subject: Subject; index: Index; unit: string; hasAll: boolean } | null = null;
let [timer, turn] = [0, 0];

function draw(): void {
  if (!latest) return;
  showSheet(latest.subject, latest.index, latest.unit, latest.hasAll);
  showIndex(latest.index, !wanted.before);
}

function absence(): string {
  if (number === "0")
    return kind === "day" ? "No day has finished yet." : "There has been no event.";
  return kind === "day"
    ? "That day has not finished, or is not stored."
    : `There is no such ${kind}.`;
}

async function readSubject(): Promise<Subject> {
  try {
    return await readResults({ [kind]: number, all: wanted.all });
  } catch (error) {
    if (error instanceof Refusal && [400, 404].includes(error.status)) return {};
    throw error;
  }
}

/** Gives the seconds until it is worth looking again. */
async function look(own: number): Promise<number> {
  const info = await readInfo();
  showNow(info);
  setText(byId("valley"), info.title);
  const subject = await readSubject();
  const index = await readResults<Index>({ before: wanted.before });
  if (own !== turn) return 0;
  const read = {
    subject,
    index,
    unit: ADMIN_GAMES[info.game]?.points ?? "points",
    hasAll: !!wanted.all,
  };
  const found = Object.keys(subject).length > 0;
  setText(byId("trouble"), found ? "" : absence());
  setShown(byId("code-form"), false);
  // Left alone, a name can be selected and a link pressed.
  const changed = JSON.stringify(read) !== JSON.stringify(latest);
  latest = read;
  if (changed) draw();
  document.title = `${found ? byId("title").textContent : "Results"} · ${info.title}`;
  if (info.phase === "held" || info.paused) return REFRESH_S;
  return Math.min(info.seconds_left + 2 + RETRY_S * Math.random(), REFRESH_S);
}

/** Likewise, or 0 if asking again would not help, or would count as another guess. */
function explain(error: unknown): number {
  const reason = error instanceof Refusal ? error.reason : "";
  setText(byId("trouble"), REFUSALS[reason] ?? UNHEARD);
  if (!reason) {
    showNow(null);
    return RETRY_S;
  }
  latest = null;
  for (const id of ["sheet", "index"]) setShown(byId(id), false);
  setShown(byId("code-form"), reason.startsWith("code") || reason === "guessing");
  return 0;
}

async function refresh(change: Partial<typeof wanted> = {}): Promise<void> {
  Object.assign(wanted, change);
  clearTimeout(timer);
  if (document.hidden && latest) return;
  const own = ++turn;
  const waitS = await look(own).catch((error) => (own === turn ? explain(error) : 0));
  if (waitS && own === turn) timer = setTimeout(refresh, 1_000 * waitS);
}

if (query.has("code")) {
  joinCode.keep(query.get("code") ?? "");
  query.delete("code");
  history.replaceState(null, "", `results${`${query}` && `?${query}`}`);
}
document.documentElement.classList.add("scripted");
document.addEventListener("visibilitychange", () => refresh());
onSubmit("code-form", () => {
  joinCode.keep(field("code").value.trim());
  refresh();
});
onPress("all", () => refresh({ all: "1" }));
onPress("earlier", () => refresh({ before: `${latest?.index.days.slice(-1)[0]?.number}` }));
onPress("later", () => refresh({ before: "" }));
field("find").addEventListener("input", () => {
  draw();
  if (!wanted.all) refresh({ all: "1" });
});
refresh();
