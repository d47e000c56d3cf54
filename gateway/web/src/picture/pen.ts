// A canvas, cleared and sized for the screen's density, to be drawn on in CSS pixels.

export type Pen = CanvasRenderingContext2D;

export function freshPen(canvas: HTMLCanvasElement): Pen | null {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen?.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
