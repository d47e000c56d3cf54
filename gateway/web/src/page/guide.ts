// The first-time guide. Its lessons turn as the player does what they say.

import type { Game, GameEvent } from "../engine/game";
import type { Point, Scene } from "../scene";
import { byId, onPress, setShown, setText, usesTouch } from "./dom";
import { type Course, DOG_COURSE, HAND_COURSE } from "./lessons";
import { distance } from "./places";

export class Guide {
  private course: Course | null = null;
  private step = 0;
  private start: Point | null = null;
  private turnedAtMs = performance.now();
  private readonly card = byId("guide");
  private readonly title = byId("guide-title");
  private readonly count = byId("guide-count");
  private readonly text = byId("guide-text");

  constructor(private readonly game: Game) {
    game.listen((event) => this.notice(event));
    onPress("guide-skip", () => this.turnTo(this.course?.lessons.length ?? 0));
    onPress("guide-again", () => {
      byId<HTMLDialogElement>("help").close();
      this.turnTo(0);
    });
  }

  update({ dog, layout }: Scene): void {
    const course = layout.hands ? HAND_COURSE : DOG_COURSE;
    if (course !== this.course) [this.course, this.step] = [course, +course.reached.recall() || 0];
    if (this.hasRunItsCourse(dog)) this.turnTo(this.step + 1);
    const waits = (this.step > 0 || !course.warmsUp) && this.game.day?.phase !== "playing";
    const lesson = waits ? undefined : course.lessons.at(this.step);
    setShown(this.card, lesson !== undefined);
    if (!lesson) return;
    setText(this.title, lesson.title);
    setText(this.count, `${this.step + 1} of ${course.lessons.length}`);
    setText(this.text, lesson.text(usesTouch()));
  }

  private hasRunItsCourse(dog: Point | null): boolean {
    const { runM, longestMs } = this.course?.lessons.at(this.step) ?? {};
    if (longestMs) return performance.now() - this.turnedAtMs > longestMs;
    if (!runM || !dog) return false;
    this.start ??= { x: dog.x, y: dog.y };
    return distance(dog, this.start) > runM;
  }

  /** One deed may finish several lessons in a row. */
  private notice(event: GameEvent): void {
    if ("seat" in event && event.seat !== this.game.seat) return;
    while (this.course?.lessons.at(this.step)?.deeds?.includes(event.type)) {
      this.turnTo(this.step + 1);
    }
  }

  private turnTo(step: number): void {
    this.step = step;
    this.start = null;
    this.turnedAtMs = performance.now();
    this.course?.reached.keep(`${step}`);
  }
}
