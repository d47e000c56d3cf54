// The first-time guide. Its lessons turn as the player does what they say.

import { byId, onPress, setShown, setText, usesTouch } from "../base/dom";
import { distance } from "../base/geometry";
import type { Point, Scene } from "../base/scene";
import type { StoredText } from "../base/stored_text";
import type { Client } from "../client/client";
import type { ClientEvent } from "../client/types";

interface Lesson {
  title: string;
  text(touch: boolean): string;
  /** It is over when the player has done one of these, has run this far, or has had this long. */
  endedBy?: ClientEvent["type"][];
  runM?: number;
  longestMs?: number;
}

export interface Course {
  lessons: readonly Lesson[];
  reached: StoredText;
  /** Whether the first lesson makes sense in a valley that is held. */
  warmsUp: boolean;
}

export class Guide {
  private course: Course | null = null;
  private step = 0;
  private start: Point | null = null;
  private turnedAtMs = performance.now();
  private readonly card = byId("guide");
  private readonly title = byId("guide-title");
  private readonly count = byId("guide-count");
  private readonly text = byId("guide-text");

  constructor(private readonly client: Client) {
    client.listen((event) => this.notice(event));
    onPress("guide-skip", () => this.turnTo(this.course?.lessons.length ?? 0));
    onPress("guide-again", () => {
      byId<HTMLDialogElement>("help").close();
      this.turnTo(0);
    });
  }

  update({ avatar }: Scene, course: Course): void {
    if (course !== this.course) [this.course, this.step] = [course, +course.reached.recall() || 0];
    if (this.lessonIsOver(avatar)) this.turnTo(this.step + 1);
    const waits = (this.step > 0 || !course.warmsUp) && this.client.day?.phase !== "playing";
    const lesson = waits ? undefined : course.lessons.at(this.step);
    setShown(this.card, lesson !== undefined);
    if (!lesson) return;
    setText(this.title, lesson.title);
    setText(this.count, `${this.step + 1} of ${course.lessons.length}`);
    setText(this.text, lesson.text(usesTouch()));
  }

  private lessonIsOver(avatar: Point | null): boolean {
    const { runM, longestMs } = this.course?.lessons.at(this.step) ?? {};
    if (longestMs) return performance.now() - this.turnedAtMs > longestMs;
    if (!runM || !avatar) return false;
    this.start ??= { x: avatar.x, y: avatar.y };
    return distance(avatar, this.start) > runM;
  }

  /** One event may finish several lessons in a row. */
  private notice(event: ClientEvent): void {
    if ("seat" in event && event.seat !== this.client.seat) return;
    while (this.course?.lessons.at(this.step)?.endedBy?.includes(event.type)) {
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
