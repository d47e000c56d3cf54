// The first-time guide. Its four steps turn as the player does what they say.

import type { Game, GameEvent } from "../engine/game";
import type { Point, Scene } from "../scene";
import { byId, onPress, setShown, setText, usesTouch } from "./dom";
import { guideStep } from "./memory";
import { distance } from "./places";

interface Step {
  title: string;
  text(touch: boolean): string;
}

const STEPS: readonly Step[] = [
  {
    title: "Run",
    text: (touch) =>
      touch
        ? "Hold a finger on the grass and your dog runs to it. The farther, the faster."
        : "Your dog runs to the cursor. The farther away you point, the faster it goes.",
  },
  {
    title: "Mark a flock",
    text: () => "Find some sheep and walk up to them, gently. Stay close until the ring closes.",
  },
  {
    title: "Drive and guard",
    text: (touch) =>
      `Sheep walk away from you. If a dog comes for them, ${touch ? "tap Bark" : "click to bark"}.`,
  },
  {
    title: "Bring them home",
    text: () => "Keep behind them, and take them through the gaps to the fold.",
  },
];
const [RUN, MARK, GUARD, HOME, DONE] = [0, 1, 2, 3, 4];
const RUN_M = 15;
/** Somebody who never barks still has to be told the way home. */
const GUARD_MS = 20_000;

export class Guide {
  private step = Number(guideStep.recall()) || RUN;
  private start: Point | null = null;
  private turnedAtMs = performance.now();
  private readonly card = byId("guide");
  private readonly title = byId("guide-title");
  private readonly count = byId("guide-count");
  private readonly text = byId("guide-text");

  constructor(private readonly game: Game) {
    game.listen((event) => this.notice(event));
    onPress("guide-skip", () => this.turnTo(DONE));
    onPress("guide-again", () => {
      byId<HTMLDialogElement>("help").close();
      this.start = null;
      this.turnTo(RUN);
    });
  }

  update({ dog }: Scene): void {
    if (dog && this.step === RUN) {
      this.start ??= { x: dog.x, y: dog.y };
      if (distance(dog, this.start) > RUN_M) this.turnTo(MARK);
    }
    if (this.step === GUARD && performance.now() - this.turnedAtMs > GUARD_MS) this.turnTo(HOME);
    // Only the first step makes sense in a valley with no sheep.
    const waits = this.step > RUN && this.game.day?.phase !== "playing";
    const step = waits ? undefined : STEPS.at(this.step);
    setShown(this.card, step !== undefined);
    if (!step) return;
    setText(this.title, step.title);
    setText(this.count, `${this.step + 1} of ${STEPS.length}`);
    setText(this.text, step.text(usesTouch()));
  }

  private notice(event: GameEvent): void {
    const own = "seat" in event && event.seat === this.game.seat;
    if (event.type === "mark" && own && this.step <= MARK) this.turnTo(GUARD);
    else if (event.type === "bark" && own && this.step === GUARD) this.turnTo(HOME);
    else if (event.type === "score" && this.step >= GUARD) this.turnTo(DONE);
  }

  private turnTo(step: number): void {
    this.step = step;
    this.turnedAtMs = performance.now();
    guideStep.keep(`${step}`);
  }
}
