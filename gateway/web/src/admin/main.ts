// The admin page: takes the pass from its address, and keeps the panels and the header up to date.

import { byId, field, make, onSubmit, setShown, setText } from "../base/dom";
import { grouped } from "../base/words";
import { ignoreRepeatedPresses } from "../input/presses";
import type { Caller, Status } from "./base/admin_api";
import { GLANCE_MS, NO_PASS, Refusal, hasPass, offerPass, read } from "./base/admin_api";
import { game, keepFresh, noteCaller, noteGame, refreshAll, role } from "./base/panel";
import { fillChildren, moment } from "./base/rows";
import { offerDayControls, showDay } from "./day";
import { findLead, showStandbys } from "./leads";
import { showIncidents, showLoad } from "./load";
import { offerLoadTestCommand, showLoadTestCommand } from "./load_test_command";
import { showMap } from "./map";
import { showAudit, showModerators } from "./moderators";
import { showBans, showPlayers } from "./players";
import { Results } from "./results";
import { showSeries } from "./series";

const STATUS_EVERY_MS = 500;
const WRONG_PASS = "That is not this valley’s pass, or it has been revoked.";
const PAUSED = "The valley is paused while it recovers. Players keep their connections.";
const SLOW = "The valley is running slow, and takes no new players.";
const UNSAVED = "The valley is not being saved. The lead’s log says why.";

function slowBanner({ slow_shard }: Status): string {
  return slow_shard ? `${SLOW} It is waiting for shard ${slow_shard}.` : SLOW;
}

function backupBanner({ backups }: Status): string | false {
  if (role !== "host" || !(backups?.failing || backups?.late)) return false;
  const trouble = backups.failing
    ? "Backups are failing. The lead’s log says why."
    : "A backup is late.";
  return `${trouble} ${backups.last_at ? `The last was at ${moment(backups.last_at)}.` : "There is none yet."}`;
}

function showFigures(status: Status): void {
  const figures = {
    [`players of ${grouped(status.max_players)}`]: status.players,
    "of them bots": status.bots,
    [`house ${game.avatars}`]: status.house_dogs,
    watching: status.watchers,
    ...game.figures(status),
    "ticks a second": Math.round(status.ticks_per_s),
    recoveries: status.recoveries,
    ...(status.term > 0 && { term: status.term }),
  };
  const pairs = Object.entries(figures).map(([name, value]) => {
    const pair = make("div");
    pair.append(make("dt", "", name), make("dd", "", grouped(value)));
    return pair;
  });
  fillChildren(byId("figures"), pairs);
  setText(byId("version"), status.version);
}

function showWords(): void {
  setText(byId("legend"), game.legend);
  setText(byId("avatars"), game.avatars);
  setText(byId("entities"), game.entities ?? "");
}

function warn(alarms: (string | false)[], hint = ""): void {
  const lines = alarms.flatMap((text) => (text ? [make("p", "alarm", text)] : []));
  fillChildren(byId("warnings"), hint ? [...lines, make("p", "", hint)] : lines);
}

function setLocked(locked: boolean): void {
  setShown(byId("unlock"), locked);
  setShown(byId("signed-in"), !locked);
  setShown(document.querySelector("main") as Element, !locked);
}

function takePassFromAddress(): void {
  if (/pass=|[0-9a-f]{64}/.test(location.hash)) offerPass(location.hash);
  // So that it is not in the history, or on a screen that is being shared.
  history.replaceState(null, "", location.pathname);
  refreshAll();
}

ignoreRepeatedPresses();
takePassFromAddress();
addEventListener("hashchange", takePassFromAddress);
document.addEventListener("visibilitychange", refreshAll);
onSubmit("unlock", () => {
  offerPass(field("pass").value);
  field("pass").value = "";
  warn([]);
  refreshAll();
});

const results = new Results();
keepFresh(STATUS_EVERY_MS, async () => {
  const offered = hasPass();
  try {
    const status = await read<Status>("status", GLANCE_MS);
    if (status.awaiting_standby) {
      document.body.classList.add("unheard");
      return warn([status.hint.text]);
    }
    // The status may be open to all, so something else has to try the pass.
    noteCaller(await read<Caller>("whoami", GLANCE_MS));
    const code = role === "host" ? (await read<{ code: string }>("code", GLANCE_MS)).code : "";
    noteGame(status.game);
    showWords();
    setLocked(false);
    document.body.classList.remove("unheard");
    warn(
      [
        status.paused && PAUSED,
        status.slow && slowBanner(status),
        !status.saving && UNSAVED,
        backupBanner(status),
      ],
      role === "host" ? status.hint.text : "",
    );
    showFigures(status);
    showDay(status, code);
    showLoadTestCommand(status, code);
    showLoad(status);
    showStandbys(status);
    results.notice(status);
  } catch (error) {
    const locked = error instanceof Refusal && error.status === NO_PASS;
    if (locked) setLocked(true);
    document.body.classList.add("unheard");
    if (locked) warn([offered && WRONG_PASS]);
    else fillChildren(byId("warnings"), [findLead(error)]);
  }
});
showMap();
showIncidents();
showPlayers();
showSeries();
showBans();
showModerators();
showAudit();
offerDayControls();
offerLoadTestCommand();
