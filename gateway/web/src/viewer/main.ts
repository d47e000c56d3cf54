// The viewer: makes a game's page play a recording. The page loads it when its address has
// ?recording=FILE. That may go on with &at=SECONDS, &dog=SEAT, &name=NAME and &paused.

import { byId, onSubmit, setShown } from "../base/dom";
import { type Seat, TENANCY_UNKNOWN } from "../base/scene";
import { joinCode } from "../base/stored";
import { addressOf, download } from "../client/download";
import { Keyboard } from "../input/keyboard";
import type { Notice } from "../page/notice";
import type { Showing } from "../page/screen";
import type { ViewerHost } from "../page/web_game";
import { Controls, sentenceOf } from "./controls";
import { Playhead } from "./playhead";
import { type Moment, Recording } from "./recording";
import { RemoteFile } from "./remote_file";
import { linkSheet, momentsSheet } from "./sheets";

const OPENING_POLL_MS = 20;
/** Browsers limit how often an address may be replaced. */
const ADDRESS_GAP_MS = 1_000;

/** The code goes only to the valley that it is for. */
function addressOfFile(name: string): string {
  const code = /^recordings\/\d+\.hirsel$/.test(name) ? joinCode.recall() : "";
  return code ? `${name}?code=${encodeURIComponent(code)}` : name;
}

/** A day that has been recorded again is opened afresh, at the moment that the address has. */
async function reportError(recording: Recording, notice: Notice): Promise<void> {
  if (await recording.file.wasReplaced()) return location.reload();
  if (!recording.file.refusal?.wantsCode) {
    notice.fail(`This recording cannot be played: ${recording.error}.`);
    return;
  }
  notice.fail(
    `${joinCode.recall() ? "That code did not open it. " : ""}This recording needs the valley’s join code.`,
  );
  setShown(byId("notice-action"), false);
  setShown(byId("code-form"), true);
  byId("code-form").querySelector("button")?.replaceChildren("Watch");
  onSubmit("code-form", () => location.reload());
}

async function open(name: string, notice: Notice): Promise<Recording> {
  const recording = new Recording(new RemoteFile(addressOfFile(name)));
  await recording.load(await download("viewer.wasm"));
  let said = "";
  while (!recording.open() && !recording.error) {
    const text = recording.file.delay || "Fetching the recording.";
    if (text !== said) notice.wait(text);
    said = text;
    await new Promise((resolve) => setTimeout(resolve, OPENING_POLL_MS));
  }
  return recording;
}

async function goToPageOf(game: string, notice: Notice): Promise<void> {
  const page = `${game}.html`;
  const isHere = location.pathname.endsWith(`/${page}`);
  if (isHere || !(await fetch(page, { method: "HEAD" })).ok) {
    notice.fail(`This recording cannot be played: this host lacks its game, ${game}.`);
    return;
  }
  location.replace(`${page}${location.search}`);
}

/** The game's first kind of moment if they have one, and at the least their arrival. */
function bestMomentOf(name: string, seat: Seat, moments: Moment[]): Moment | undefined {
  const named = moments.filter((moment) => moment.name === name);
  const own = named.some((moment) => moment.seat === seat)
    ? named.filter((moment) => moment.seat === seat)
    : named;
  const order = ({ kind }: Moment): number => (kind > 1 ? kind : 256 - kind);
  return own.sort((a, b) => order(a) - order(b))[0];
}

class Viewer {
  private readonly keyboard = new Keyboard();
  private readonly controls: Controls;
  /** To be followed once the picture has come, since a seat means somebody only at a moment. */
  private awaited: Seat = 0;
  private addressedAtMs = 0;

  constructor(
    private readonly recording: Recording,
    private readonly playhead: Playhead,
    private readonly showing: Showing,
    query: URLSearchParams,
  ) {
    const visit = (moment: Moment): void => this.visit(moment);
    const name = query.get("name") ?? "";
    const showLink = linkSheet();
    this.controls = new Controls(recording, playhead, this.keyboard, visit);
    this.controls.addButton("Moments", momentsSheet(recording, name, visit));
    this.controls.addButton("Link", () => showLink(this.address));

    const { role, view } = showing;
    view.cuts = true;
    showing.role = {
      aim: (scene, elapsedS) => {
        const hurried = playhead.playing && !this.keyboard.way;
        role.aim(scene, elapsedS * (hurried ? Math.max(playhead.speed, 1) : 1));
      },
      annotate: (scene) => role.annotate?.(scene),
    };

    this.awaited = Number(query.get("dog")) || 0;
    playhead.playing = !query.has("paused");
    playhead.seek((Number(query.get("at")) || 0) * recording.about.framesPerS);
    const best = name ? bestMomentOf(name, this.awaited, recording.moments) : undefined;
    if (best && !query.has("at")) this.visit(best);
  }

  update(nowMs: number): void {
    const { playhead, awaited: seat } = this;
    const { client, hud } = this.showing;
    playhead.advance(nowMs, (clockMs) => client.frame(clockMs));
    this.controls.update();
    if (playhead.seeking || playhead.waiting) return;
    if (seat) {
      hud?.tables.onChoose?.({ seat, tenancy: TENANCY_UNKNOWN, name: "", kind: "player" });
      this.awaited = 0;
    } else if (nowMs - this.addressedAtMs > ADDRESS_GAP_MS) {
      this.addressedAtMs = nowMs;
      if (this.address !== location.href) history.replaceState(null, "", this.address);
    }
  }

  private visit(moment: Moment): void {
    this.playhead.seek(moment.frame);
    this.playhead.playing = true;
    this.awaited = moment.seat;
    this.showing.hud?.say(sentenceOf(moment));
  }

  private get address(): string {
    const { position, playing } = this.playhead;
    const address = new URL(location.href);
    const query = new URLSearchParams({ recording: address.searchParams.get("recording") ?? "" });
    const seconds = Math.floor(position) / this.recording.about.framesPerS;
    query.set("at", `${Number(seconds.toFixed(2))}`);
    const seat = this.showing.hud?.tables.chosen;
    if (seat) query.set("dog", `${seat}`);
    address.search = `${query}${playing ? "" : "&paused"}`.replace(/%2F/g, "/");
    return address.href;
  }
}

export async function view({ game, screen, notice, join }: ViewerHost): Promise<void> {
  const address = new URL(location.href);
  const query = new URLSearchParams(address.search);
  // The page has kept it. In the address, a wrong one would outlast the right one.
  address.searchParams.delete("code");
  history.replaceState(null, "", address);
  const style = document.head.appendChild(document.createElement("link"));
  Object.assign(style, { rel: "stylesheet", href: addressOf("viewer.css") });

  const recording = await open(query.get("recording") ?? "", notice);
  if (recording.error) return reportError(recording, notice);
  if (recording.about.game !== game) return goToPageOf(recording.about.game, notice);
  const playhead = new Playhead(recording, screen.camera);
  const showing = await join({ dial: recording.dial, clock: () => playhead.clockMs });
  document.body.classList.add("recording");
  document.title = `Day ${recording.about.day} · ${document.title}`;
  const viewer = new Viewer(recording, playhead, showing, query);
  showing.clock = (nowMs) => {
    if (!recording.error) viewer.update(nowMs);
    if (recording.error) {
      screen.showing = null;
      document.body.classList.remove("recording");
      reportError(recording, notice);
    }
    return playhead.clockMs;
  };
}
