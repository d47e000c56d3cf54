// What the first-time guide teaches, in a valley of dogs and in one of hands.

import type { GameEvent } from "../engine/game";
import { type Memory, dogLesson, handLesson } from "./memory";

export interface Lesson {
  title: string;
  text(touch: boolean): string;
  /** It is over when the player has done one of these, has run this far, or has had this long. */
  deeds?: GameEvent["type"][];
  runM?: number;
  longestMs?: number;
}

export interface Course {
  lessons: readonly Lesson[];
  reached: Memory;
  /** Whether the first lesson makes sense in a valley that has no sheep yet. */
  warmsUp: boolean;
}

export const DOG_COURSE: Course = {
  reached: dogLesson,
  warmsUp: true,
  lessons: [
    {
      title: "Run",
      text: (touch) =>
        touch
          ? "Hold a finger on the grass and your dog runs to it. The farther, the faster."
          : "Your dog runs to the cursor. The farther away you point, the faster it goes.",
      runM: 15,
      deeds: ["mark"],
    },
    {
      title: "Mark a flock",
      text: () => "Find some sheep and walk up to them, gently. Stay close until the ring closes.",
      deeds: ["mark"],
    },
    {
      title: "Drive and guard",
      text: (touch) =>
        `Sheep walk away from you. If a dog comes for them, ${touch ? "tap Bark" : "click to bark"}.`,
      deeds: ["bark", "score"],
      // Somebody who never barks still has to be told the way home.
      longestMs: 20_000,
    },
    {
      title: "Bring them home",
      text: () => "Keep behind them, and take them through the gaps to the fold.",
      deeds: ["score"],
    },
  ],
};

export const HAND_COURSE: Course = {
  reached: handLesson,
  warmsUp: false,
  lessons: [
    {
      title: "Lift a sheep",
      text: (touch) => `${touch ? "Put a finger" : "Press"} on a sheep, and keep hold of it.`,
      deeds: ["lift"],
    },
    {
      title: "Carry it",
      text: () => "Take it to the round patch of straw, stop, and let go. Sheep are heavy.",
      deeds: ["score"],
    },
    {
      title: "Or toss it",
      text: () =>
        "Swing toward the straw and let go mid-swing. Faster is farther, but a long toss strays.",
      deeds: ["toss"],
    },
  ],
};
