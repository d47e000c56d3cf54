// Gathers the standings and the overview from the calls that wasm/news.c makes.

import type { Seat } from "../scene";
import type { GameEvent, Overview, Player, Standing, Standings } from "./game";
import type { Flag, Pointer } from "./module";
import type { Names } from "./names";

const KINDS: readonly Player["kind"][] = ["player", "bot", "watcher", "house"];

export class Tables {
  standings: Standings | null = null;
  finalStandings: Standings | null = null;
  allTime: Standings | null = null;
  overview: Overview | null = null;

  private readonly best: Standing[] = [];
  private dots: Overview = { flocks: [], dogs: [] };

  constructor(
    private readonly names: Names,
    private readonly text: (at: Pointer) => string,
    private readonly tell: (event: GameEvent) => void,
  ) {}

  readonly imports = {
    host_nameplate: (seat: Seat, tenancy: number, kind: number, name: Pointer): void => {
      this.names.learn({ seat, kind: KINDS[kind], name: this.text(name) }, tenancy);
    },

    host_standing: (seat: Seat, kind: number, name: Pointer, score: number): void => {
      this.best.push({ seat, kind: KINDS[kind], name: this.text(name), score });
    },

    host_standings: (day: number, dogs: number, final: Flag, allTime: Flag): void => {
      const standings = { day, dogs, best: this.best.splice(0) };
      if (allTime) {
        this.allTime = standings;
      } else if (final) {
        this.finalStandings = standings;
        this.tell({ type: "dayEnd", standings });
      } else {
        this.standings = standings;
      }
    },

    host_flock_dot: (id: number, x: number, y: number, count: number, owner: Seat): void => {
      this.dots.flocks.push({ id, x, y, count, owner });
    },

    host_dog_dot: (seat: Seat, x: number, y: number): void => {
      this.dots.dogs.push({ seat, x, y });
    },

    host_overview: (): void => {
      this.overview = this.dots;
      this.dots = { flocks: [], dogs: [] };
    },
  };
}
