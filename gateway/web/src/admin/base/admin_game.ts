// All that the admin page asks of a game.

import type { Pen } from "../../render/pen";
import type { Status, ValleyMap } from "./admin_api";

/** A rectangle of ground, or the disc inside it. */
export interface Ground {
  /** Left, top, right and bottom. */
  bounds: number[];
  round: boolean;
}

export interface AdminGame {
  /** What follows a number of points. */
  points: string;
  /** Plural nouns. A game may have no entities that a host would count. */
  avatars: string;
  entities?: string;
  /** What a held valley is like, and what the marks on the map are. */
  held: string;
  legend: string;
  /** By their labels. */
  figures(status: Status): Record<string, number>;
  groundOf(map: ValleyMap): Ground;
  /** The pen is in metres, and `px` is one CSS pixel. */
  drawGround(pen: Pen, map: ValleyMap, px: number): void;
}
