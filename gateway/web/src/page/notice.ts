// The card that says, in plain words, why the game cannot be played just now, and what to do.

import { byId, field, onPress, onSubmit, setShown, setText } from "../base/dom";
import { joinCode } from "../base/stored";
import type { Client } from "../client/client";
import { servedVersion } from "../client/download";
import type { State } from "../client/states";
import { LIMITS, limitText } from "./limits";

interface Action {
  label: string;
  act(): void;
}

interface Content {
  text: string;
  action?: Action;
  /** It may mend itself, so it is not mentioned unless it lasts. */
  waiting?: boolean;
  /** Whether to offer the games that need no valley. Their files have to be within reach. */
  ways?: boolean;
  unwatchable?: boolean;
  asksForCode?: boolean;
}

const PATIENCE_MS = 700;
const RELOAD: Action = { label: "Reload", act: () => location.reload() };
const LOST_PICTURE: Content = {
  text: "The browser has taken the picture away. Waiting for it to come back.",
  action: RELOAD,
  waiting: true,
};

/** Or a reload would try the refused code again, and an invitation would pass it on. */
function forgetCode(): void {
  joinCode.keep("");
  const address = new URL(location.href);
  address.searchParams.delete("code");
  history.replaceState(null, "", address);
}

function contentFor(client: Client, filesServed: boolean): Content | null {
  const retry = (label: string): Action => ({ label, act: () => client.retry() });
  const byState: Record<State, Omit<Content, "text"> | null> = {
    playing: null,
    connecting: { waiting: true },
    paused: { waiting: true },
    restarting: { waiting: true },
    reconnecting: { waiting: true, action: retry("Try now"), ways: filesServed, unwatchable: true },
    full: { waiting: true, ways: true },
    replaced: { action: retry("Play here instead") },
    locked: { asksForCode: true, ways: true },
    kicked: { action: retry("Join again") },
    idle: { action: retry("Join again") },
    banned: { ways: true },
    outdated: { action: RELOAD },
    otherGame: {
      action: { label: "Go to it", act: () => location.assign(`./${location.search}`) },
    },
    failed: { action: RELOAD },
  };
  const content = byState[client.state];
  return content && { ...content, text: client.cause };
}

export class Notice {
  private client: Client | null = null;
  private pictureLost = false;
  private filesServed = false;
  private content: Content | null = null;
  private timer = 0;

  constructor() {
    onPress("notice-action", () => this.content?.action?.act());
    const entry = field("code");
    limitText(entry, () => LIMITS.code);
    onSubmit("code-form", () => {
      const code = entry.value.trim();
      entry.value = "";
      joinCode.keep(code);
      this.client?.offerCode(code);
    });
    const canvas = byId("valley");
    canvas.addEventListener("webglcontextlost", () => this.review(true));
    canvas.addEventListener("webglcontextrestored", () => this.review(false));
    addEventListener("online", () => this.client?.state === "reconnecting" && this.client.retry());
  }

  wait(text: string): void {
    this.show({ text, waiting: true });
  }

  fail(text: string): void {
    this.client = null;
    this.show({ text, action: RELOAD });
  }

  /** From now on it reports the state of this client. */
  follow(client: Client): void {
    this.client = client;
    client.listen((event) => event.type === "state" && this.reviewState());
    this.reviewState();
  }

  private async reviewState(): Promise<void> {
    if (this.client?.state === "locked") forgetCode();
    this.filesServed = false;
    this.review(this.pictureLost);
    if (this.client?.state !== "reconnecting") return;
    // A static host has files and no valley, and so may a proxy that does not pass WebSockets on.
    this.filesServed = (await servedVersion()) !== null;
    this.review(this.pictureLost);
  }

  private review(pictureLost: boolean): void {
    this.pictureLost = pictureLost;
    if (!this.client) return;
    this.show(contentFor(this.client, this.filesServed) ?? (pictureLost ? LOST_PICTURE : null));
  }

  private show(content: Content | null): void {
    const fresh = this.content === null;
    this.content = content;
    if (content?.waiting && fresh) this.timer = setTimeout(() => this.draw(), PATIENCE_MS);
    else if (!content?.waiting || !this.timer) this.draw();
  }

  private draw(): void {
    const { content } = this;
    clearTimeout(this.timer);
    this.timer = 0;
    setShown(byId("notice"), content !== null);
    setText(byId("notice-text"), content?.text ?? "");
    setText(byId("notice-action"), content?.action?.label ?? "");
    setShown(byId("notice-action"), !!content?.action);
    setShown(byId("notice-ways"), !!content?.ways);
    setShown(byId("notice-watch"), !content?.unwatchable);
    setShown(byId("code-form"), !!content?.asksForCode);
    if (content?.asksForCode) field("code").focus();
    byId("notice").classList.toggle("waiting", !!content?.waiting);
  }
}
