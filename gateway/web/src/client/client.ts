// One player or watcher in a valley: joins the C client (wasm/play.h) to a connection, and keeps
// what a page asks about. Each game extends it with its own scene and controls.

import { type Point, type Scene, type Seat, TENANCY_UNKNOWN } from "../base/scene";
import { Connection } from "./connection";
import { KEY_BYTES, type Keys } from "./keys";
import type { Dial } from "./link";
import { Names } from "./names";
import { CAUSES, type Disconnect, FINAL, type State, disconnectOf, inLine } from "./states";
import type {
  ClientEvent,
  ClientOptions,
  Day,
  Overview,
  Player,
  Standing,
  Standings,
} from "./types";
import { type Flag, type Pointer, WasmModule } from "./wasm_module";

interface PlayExports {
  play_start(watcher: boolean, hasNear: boolean, nearX: number, nearY: number): void;
  play_offer_code(): void;
  play_subprotocol(): Pointer;
  play_opened(): void;
  play_closed(): void;
  play_receive(nowMs: number): Flag;
  play_leave(): void;
  play_steer(hasCursor: boolean, x: number, y: number): void;
  play_look(x: number, y: number, width: number, height: number): void;
  play_ask_name(seat: Seat): Flag;
  play_keep_in_sight(seat: Seat): void;
  play_others(seat: Seat): number;
  play_frame(nowMs: number): Flag;
  play_known_entity(index: number): Pointer;
}

/** Everything that a client takes from outside, so that a test can supply its own. */
export interface Environment {
  code: BufferSource;
  dial: Dial;
  keys: Keys;
  /** Milliseconds, on the same scale as the times given to frame(). */
  clock(): number;
  isOutdated(): Promise<boolean>;
}

/** By Autopilot, DayPhase, Kind and Period. */
const AUTOPILOT_RULES = ["on", "marked", "off"] as const;
const PHASES = ["playing", "held", "countdown"] as const;
const KINDS = ["player", "bot", "watcher", "house"] as const;
const TABLES = ["today", "finalStandings", "allTime"] as const;

export abstract class Client<GameExports = unknown> {
  state: State = "connecting";
  /** The state in a plain sentence; empty while playing. */
  cause = CAUSES.connecting;
  seat: Seat = 0;
  /** As others see it. */
  name = "";
  score = 0;
  day: Day | null = null;
  /** By the host or a moderator. Snapshots go on coming, but nothing in them moves. */
  dayPaused = false;
  autopilotRule: (typeof AUTOPILOT_RULES)[number] = "on";
  /** Of a day that the host has scheduled. */
  startsAt: Date | null = null;
  /** The valley records every day as it ends. */
  recordsDays = false;
  /** Where a rival most threatens the player. */
  alert: Point | null = null;
  /** Each of these is a new object when it changes. The first is of the last day that ended. */
  finalStandings: Standings | null = null;
  allTime: Standings | null = null;
  overview: Overview | null = null;

  abstract readonly scene: Scene;
  /** What follows a number of points, and what is said while the valley is held. */
  abstract readonly words: { points: string; held: string };
  /** While it is set, the game's AI makes the inputs. */
  abstract autopilot: boolean;
  /** The functions that the game's own C calls. */
  protected abstract readonly gameImports: object;

  protected module!: WasmModule<PlayExports & GameExports>;
  protected play!: PlayExports & GameExports;
  protected readonly names: Names;
  /** Listeners may call the module, so they are not called from inside it. */
  protected readonly events: ClientEvent[] = [];
  private connection!: Connection;
  private readonly listeners: ((event: ClientEvent) => void)[] = [];
  private farewell: Disconnect | null = null;
  private today: Standings | null = null;
  /** The end of a day that was over before the page opened is not announced. */
  private firstDaySeen = Number.POSITIVE_INFINITY;
  /** The parts of a message, until the call that ends it. */
  private comingOverview: Overview = { summaries: [], avatars: [] };
  private readonly comingRows: Standing[] = [];

  constructor(private readonly environment: Environment) {
    this.names = new Names((seat) => !!this.play.play_ask_name(seat), environment.clock);
  }

  async join({ watch, name, near, code }: ClientOptions): Promise<this> {
    const { environment, imports, gameImports } = this;
    const { keys, dial, clock } = environment;
    this.module = await WasmModule.start(environment.code, { ...imports, ...gameImports });
    this.play = this.module.exports;
    const nameBytes = new TextEncoder().encode(name);
    this.module.post(Uint8Array.from([...keys.token, ...keys.identity, ...nameBytes]));
    this.play.play_start(watch, near !== null, near?.x ?? 0, near?.y ?? 0);
    this.keepCode(code ?? "");
    const listener = {
      opened: (): void => this.play.play_opened(),
      message: (message: Uint8Array): void => this.receive(message),
      closed: (): void => this.lose(),
      failed: (cause: string): void => this.stop("failed", cause),
    };
    const subprotocol = this.module.text(this.play.play_subprotocol());
    this.connection = new Connection(dial, subprotocol, listener, clock);
    this.connection.open();
    return this;
  }

  private keepCode(code: string): void {
    this.module.post(new TextEncoder().encode(code));
    this.play.play_offer_code();
  }

  private readonly imports = {
    host_send: (at: Pointer, size: number): void => {
      this.connection.send(this.module.bytes(at, size));
    },

    host_welcome: (seat: Seat, token: Pointer, resumed: Flag, name: Pointer): void => {
      if (this.state !== "connecting") this.checkVersion();
      this.environment.keys.keepToken(this.module.bytes(token, KEY_BYTES));
      this.seat = this.scene.seat = seat;
      this.name = this.module.text(name);
      this.day = null;
      this.dayPaused = false;
      this.names.forget();
      if (seat)
        this.names.learn({ seat, tenancy: TENANCY_UNKNOWN, name: this.name, kind: "player" });
      this.events.push({ type: "welcome", resumed: !!resumed });
    },

    host_snapshot: (...[score, day, phase, secondsLeft, alert]: number[]): void => {
      if (this.day && day !== this.day.number) this.events.push({ type: "dawn", day });
      if (this.day && score > this.score) {
        this.events.push({ type: "score", gained: score - this.score });
      }
      this.score = score;
      this.scene.day = day;
      this.day = { number: day, phase: PHASES[phase], secondsLeft };
      if (this.day.phase === "playing") this.firstDaySeen = Math.min(this.firstDaySeen, day);
      this.alert = alert ? this.module.point(alert) : null;
      this.connection.expect(true);
      this.enter("playing");
    },

    host_paused: (): void => {
      this.connection.expect(false);
      this.enter("paused");
    },

    host_farewell: (reason: Pointer, text: Pointer, place: number, retryS: number): void => {
      this.farewell = place
        ? inLine(place, retryS)
        : disconnectOf(this.module.text(reason), this.module.text(text));
    },

    host_other_game: (): void => {
      this.farewell = { state: "otherGame" };
    },

    host_announcement: (number: number, text: Pointer, dayPaused: Flag): void => {
      this.dayPaused = !!dayPaused;
      this.events.push({ type: "announcement", number, text: this.module.text(text) });
    },

    host_day_rules: (autopilot: number, startsUnixS: number, recorded: number): void => {
      this.autopilotRule = AUTOPILOT_RULES[autopilot];
      this.startsAt = startsUnixS ? new Date(1000 * startsUnixS) : null;
      this.recordsDays = !!recorded;
    },

    host_seat_name: (seat: Seat, tenancy: number, kind: number, name: Pointer): void => {
      this.names.learn({ seat, tenancy, kind: KINDS[kind], name: this.module.text(name) });
    },

    host_standing: (...[seat, tenancy, kind, nameAt, rank, score, aided]: number[]): void => {
      const name = this.module.text(nameAt);
      this.comingRows.push({
        seat,
        tenancy,
        kind: KINDS[kind],
        name,
        rank,
        score,
        assisted: !!aided,
      });
    },

    host_standings: (
      ...[period, day, avatars, scorers, leaders, rank, score, aided]: number[]
    ): void => {
      const own = score ? { rank, score, assisted: !!aided } : null;
      const standings = { day, avatars, scorers, leaders, own, best: this.comingRows.splice(0) };
      const hadEnded = this.finalStandings?.day === day;
      this[TABLES[period]] = standings;
      if (standings === this.finalStandings && !hadEnded && day >= this.firstDaySeen) {
        this.events.push({ type: "dayEnd", standings });
      }
    },

    host_summary_dot: (id: number, x: number, y: number, count: number, owner: Seat): void => {
      this.comingOverview.summaries.push({ id, x, y, count, owner });
    },

    host_avatar_dot: (seat: Seat, x: number, y: number): void => {
      this.comingOverview.avatars.push({ seat, x, y });
    },

    host_overview: (): void => {
      this.overview = this.comingOverview;
      this.comingOverview = { summaries: [], avatars: [] };
    },
  };

  private receive(message: Uint8Array): void {
    this.module.post(message);
    const understood = this.play.play_receive(this.environment.clock());
    const { farewell } = this;
    if (farewell && FINAL.includes(farewell.state)) this.stop(farewell.state, farewell.cause);
    else if (farewell || !understood) this.connection.drop(farewell?.retryMs);
    if (farewell?.state === "failed") this.checkVersion();
    this.noticeRenaming();
    this.dispatchEvents();
  }

  private noticeRenaming(): void {
    const name = this.names.recall(this.seat)?.name ?? this.name;
    if (name !== this.name) this.events.push({ type: "renamed" });
    this.name = name;
  }

  private lose(): void {
    const waiting = this.state === "restarting" ? "restarting" : "reconnecting";
    // A page that is too old may be refused before it hears anything.
    if (this.state !== "playing" && !this.farewell) this.checkVersion();
    this.disconnected(this.farewell?.state ?? waiting, this.farewell?.cause);
  }

  private stop(state: State, cause?: string): void {
    this.connection.close();
    this.disconnected(state, cause);
  }

  private disconnected(state: State, cause?: string): void {
    this.play.play_closed();
    this.farewell = this.alert = null;
    this.enter(state, cause);
    this.dispatchEvents();
  }

  private checkVersion(): void {
    this.environment.isOutdated().then((outdated) => outdated && this.stop("outdated"));
  }

  private enter(state: State, cause = CAUSES[state]): void {
    if (state === this.state && cause === this.cause) return;
    this.state = state;
    this.cause = cause;
    this.events.push({ type: "state" });
  }

  private dispatchEvents(): void {
    for (let event = this.events.shift(); event; event = this.events.shift()) {
      for (const listener of this.listeners) listener(event);
    }
  }

  /** Of the day in play, and null between days. */
  get standings(): Standings | null {
    const { day, today } = this;
    return day?.phase === "playing" && today?.day === day.number ? today : null;
  }

  /** The place in the valley that the avatar runs to, or null to stop. */
  setCursor(cursor: Point | null): void {
    this.play.play_steer(cursor !== null, cursor?.x ?? 0, cursor?.y ?? 0);
  }

  /** What the camera shows, in metres. Call it every frame: it is sent only when it matters. */
  setView(centre: Point, width: number, height: number): void {
    this.play.play_look(centre.x, centre.y, width, height);
  }

  /** `now` is requestAnimationFrame's. Null until the first snapshot; it lasts through a retry. */
  frame(now: number): this["scene"] | null {
    const { scene } = this;
    scene.time = now / 1000;
    scene.avatar = null;
    scene.avatars.length = scene.summaries.length = 0;
    if (!this.play.play_frame(now)) return null;
    for (const avatar of scene.avatars) avatar.others = this.play.play_others(avatar.seat);
    this.dispatchEvents();
    return scene;
  }

  /** That seat's avatar is sent however large the crowd, in place of the last that was asked for. */
  keepInSight(seat: Seat): void {
    this.play.play_keep_in_sight(seat);
  }

  /** Null until it is known, which asking brings about. */
  player(seat: Seat): Player | null {
    return this.names.find(seat, TENANCY_UNKNOWN);
  }

  /** So that player() asks again. */
  forgetPlayer(seat: Seat): void {
    this.names.forgetSeat(seat);
  }

  listen(listener: (event: ClientEvent) => void): void {
    this.listeners.push(listener);
  }

  /** Connects again now. */
  retry(): void {
    this.disconnected(FINAL.includes(this.state) ? "connecting" : this.state);
    this.connection.open();
  }

  offerCode(code: string): void {
    this.keepCode(code);
    this.retry();
  }

  /** Gives the seat up, for good. */
  leave(): void {
    this.play.play_leave();
    this.environment.keys.keepToken(new Uint8Array(KEY_BYTES));
    this.stop("failed", "You have left the valley.");
  }
}
