// Turns the mouse, a pen and fingers on the valley into a few gestures, in the canvas's pixels.

import { clamp, distance } from "../base/geometry";
import type { Point } from "../base/scene";

interface GestureListener {
  /** The mouse is over this point, or a lone finger is on it; null when that ends. */
  point?(at: Point | null, byMouse: boolean): void;
  press?(byMouse: boolean): void;
  drag?(xPx: number, yPx: number): void;
  /** A press that ended where it began. */
  tap?(at: Point): void;
  /** A press has lasted, and is no part of a pinch. */
  hold?(): void;
  /** A second finger has landed, so the first was not pointing after all. */
  pinch?(): void;
  zoom(factor: number): void;
}

const TAP_PX = 8;
/** The two fingers of a pinch land within this of each other, and lift within it too. */
const HOLD_MS = 250;
const WHEEL_PX_PER_DOUBLING = 350;
const WHEEL_PX_PER_LINE = 30;
/** A trackpad reports a pinch as small turns of the wheel with Ctrl held. */
const TRACKPAD_GAIN = 5;

export function listenForGestures(canvas: HTMLElement, listener: GestureListener): void {
  const pressed = new Map<number, Point>();
  let travelledPx = 0;
  let pinching = false;
  let holdTimer: ReturnType<typeof setTimeout> | undefined;

  const placeOf = (event: PointerEvent): Point => ({ x: event.clientX, y: event.clientY });
  const isMouse = (event: PointerEvent): boolean => event.pointerType === "mouse";
  const spreadPx = (): number => {
    const [first, second] = pressed.values();
    return Math.max(1, distance(first, second));
  };

  /** A finger that stays down alone is pointing, even if it was once half of a pinch. */
  const awaitHold = (): void => {
    clearTimeout(holdTimer);
    if (pressed.size !== 1) return;
    holdTimer = setTimeout(() => {
      const [place] = pressed.values();
      if (pinching) listener.point?.(place, false);
      pinching = false;
      listener.hold?.();
    }, HOLD_MS);
  };
  const release = (event: PointerEvent): boolean => {
    const wasPressed = pressed.delete(event.pointerId);
    if (wasPressed) awaitHold();
    return wasPressed;
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, placeOf(event));
    pinching = pressed.size > 1;
    travelledPx = pinching ? Number.POSITIVE_INFINITY : 0;
    awaitHold();
    if (pinching) return listener.pinch?.();
    listener.point?.(placeOf(event), isMouse(event));
    listener.press?.(isMouse(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), placeOf(event)];
    if (from && pressed.size > 1) {
      const beforePx = spreadPx();
      pressed.set(event.pointerId, to);
      listener.zoom(spreadPx() / beforePx);
    } else if (from) {
      pressed.set(event.pointerId, to);
      if (pinching) return;
      travelledPx += distance(from, to);
      listener.point?.(to, isMouse(event));
      if (travelledPx > TAP_PX) listener.drag?.(to.x - from.x, to.y - from.y);
    } else if (isMouse(event)) {
      listener.point?.(to, true);
    }
  });

  canvas.addEventListener("pointerup", (event) => {
    if (release(event) && travelledPx <= TAP_PX) listener.tap?.(placeOf(event));
  });

  // This follows the lifting of a finger, and a cancelled touch too.
  canvas.addEventListener("pointerleave", (event) => {
    release(event);
    listener.point?.(null, isMouse(event));
  });

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const unitPx = event.deltaMode ? WHEEL_PX_PER_LINE : event.ctrlKey ? TRACKPAD_GAIN : 1;
      listener.zoom(2 ** clamp((-event.deltaY * unitPx) / WHEEL_PX_PER_DOUBLING, -0.5, 0.5));
    },
    { passive: false },
  );
}
