// The player's part in any game: steering by mouse, finger or keys, the autopilot, invitations,
// and leaving. A game extends it.

import { byId, onPress, setPressed, setShown, setText, usesTouch } from "../base/dom";
import type { Point, Scene } from "../base/scene";
import { joined, playerName } from "../base/stored";
import type { Client } from "../client/client";
import type { ClientEvent } from "../client/types";
import { listenForGestures } from "../input/gestures";
import type { Keyboard } from "../input/keyboard";
import { dyeOf } from "../render/dyes";
import { Guide } from "../widgets/guide";
import { Pins } from "../widgets/pins";
import type { CameraControl } from "./camera_control";
import type { Hud, Role } from "./hud";
import { Invitation, invitedTo, offerInvitations } from "./invite";

/** How far ahead of the avatar the keys put its cursor. */
const RUN_M = 6;
const WALK_M = 1.3;
const WARNING_HOLDS_MS = 10_000;

export abstract class Playing<GameClient extends Client> implements Role {
  /** The mouse or a finger, on the screen. The place under it changes as the camera moves. */
  private pointer: Point | null = null;
  /** Where a finger was lifted, in the valley. */
  private destination: Point | null = null;
  private place: Point | null = null;
  private hasHadAvatar = false;
  private wasWide = false;
  private warnedUntilMs = 0;
  /** The last on which the autopilot played. */
  private assistedDay = -1;
  protected readonly guide: Guide;
  protected readonly pins: Pins;
  private readonly query = new URLSearchParams(location.search);
  protected readonly invitation = invitedTo(this.query) && new Invitation(this.query);
  private readonly autopilotButton = byId("autopilot");

  constructor(
    protected readonly client: GameClient,
    protected readonly view: CameraControl,
    protected readonly keyboard: Keyboard,
    protected readonly hud: Hud,
  ) {
    this.guide = new Guide(client);
    this.pins = new Pins(view.camera);
    offerInvitations(client, () => this.place);
    client.listen((event) => this.report(event));
    this.listenToPointers();
    this.listenToButtons();
  }

  /** What a click or Space does. */
  protected abstract act(): void;
  /** Moves the camera, in each frame that has the player's avatar. */
  protected abstract follow(scene: Scene, avatar: Point, elapsedS: number): void;
  /** What the autopilot is doing, to start a sentence. */
  protected abstract get activity(): string;

  steer(scene: Scene): void {
    if (!scene.avatar) return;
    // A change of scale would put a mouse that has not moved hundreds of metres away.
    if (this.view.wide !== this.wasWide) this.stop();
    this.wasWide = this.view.wide;
    const { way } = this.keyboard;
    if (way) {
      this.stop();
      this.client.autopilot = false;
    }
    this.client.setCursor(way ? this.keyed(scene.avatar, way) : (this.pointed ?? this.destination));
  }

  aim(scene: Scene, elapsedS: number): void {
    if (!scene.avatar) return;
    this.place = { x: scene.avatar.x, y: scene.avatar.y };
    this.follow(scene, scene.avatar, elapsedS);
  }

  annotate(_scene: Scene): void {
    const { client } = this;
    const offered = client.autopilotRule !== "off";
    if (!offered) client.autopilot = false;
    if (client.autopilot && client.day) this.assistedDay = client.day.number;
    setShown(this.autopilotButton, offered);
    setPressed(this.autopilotButton, client.autopilot);
    setText(this.hud.caption, this.remark);
  }

  /** The caption under the player. */
  protected get remark(): string {
    const undo = `${usesTouch() ? "Tap" : "Click"} to take over.`;
    const price = this.client.autopilotRule === "marked" ? ", unranked" : "";
    return this.client.autopilot ? `${this.activity} for you${price}. ${undo}` : "";
  }

  /** Where the keys put the cursor. */
  protected keyed(avatar: Point, way: Point): Point | null {
    const reachM = this.keyboard.shift ? WALK_M : RUN_M;
    return { x: avatar.x + way.x * reachM, y: avatar.y + way.y * reachM };
  }

  protected get pointed(): Point | null {
    return this.pointer && this.view.camera.toValley(this.pointer.x, this.pointer.y);
  }

  private stop(): void {
    this.pointer = this.destination = null;
  }

  private listenToPointers(): void {
    const { client, view } = this;
    listenForGestures(byId("valley"), {
      point: (at, byMouse) => {
        this.destination = at || byMouse ? null : this.pointed;
        this.pointer = at;
      },
      press: (byMouse) => {
        if (byMouse && !client.autopilot) this.act();
        if (byMouse) client.autopilot = false;
      },
      // A finger that has only just landed may be the first half of a pinch.
      tap: () => this.setAutopilot(false),
      drag: () => this.setAutopilot(false),
      hold: () => this.setAutopilot(false),
      pinch: () => this.stop(),
      zoom: (factor) => {
        this.stop();
        view.zoomBy(factor);
      },
    });
    this.keyboard.on(" ", () => this.act());
    // A hidden tab draws no frames, so the avatar has to be told now.
    document.addEventListener("visibilitychange", () => {
      this.stop();
      client.setCursor(null);
    });
  }

  private listenToButtons(): void {
    const { client } = this;
    const toggleAutopilot = (): void => this.setAutopilot(!client.autopilot);
    onPress("autopilot", toggleAutopilot);
    this.keyboard.on("r", toggleAutopilot);
    onPress("map-button", () => this.hud.toggleWide());
    onPress("leave", () => {
      client.leave();
      joined.keep("");
      location.reload();
    });
  }

  /** One stray key would otherwise cost a day's rank. */
  private warnsOfAutopilot(): boolean {
    const { autopilotRule, day } = this.client;
    const costs = autopilotRule === "marked" && day?.number !== this.assistedDay;
    if (!costs || performance.now() < this.warnedUntilMs) return false;
    this.warnedUntilMs = performance.now() + WARNING_HOLDS_MS;
    this.hud.say("A day with the autopilot is out of the ranks. Press again to go ahead.");
    return true;
  }

  private setAutopilot(on: boolean): void {
    if (on && (this.client.autopilotRule === "off" || this.warnsOfAutopilot())) return;
    if (on) this.stop();
    this.client.autopilot = on;
  }

  private greeting(resumed: boolean): string {
    const { hasHadAvatar } = this;
    const noun = this.client.scene.layout.avatarName;
    if (resumed && this.invitation && !hasHadAvatar) {
      return `You already have a ${noun} here, so the invitation has not moved it.`;
    }
    if (resumed) return `Your ${noun} was waiting for you.`;
    if (hasHadAvatar) return `Your place was given up, so this is a new ${noun}.`;
    const { name, seat } = this.client;
    const dye = `Your dye is ${dyeOf(seat).name}.`;
    // The server may have tidied the name, or the host may have blocked it.
    return name === playerName.recall() ? dye : `Your ${noun} is called ${name}. ${dye}`;
  }

  protected report(event: ClientEvent): void {
    const { client, hud } = this;
    if (event.type === "welcome") {
      document.body.style.setProperty("--dye", dyeOf(client.seat).colour);
      hud.say(this.greeting(event.resumed));
      this.hasHadAvatar = true;
    } else if (event.type === "renamed") {
      hud.say(`Your ${client.scene.layout.avatarName} is now called ${client.name}.`);
    } else if (event.type === "dawn") {
      this.destination = null;
    }
  }
}
