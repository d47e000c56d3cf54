// names.ts: the names under the dogs, or over the hands. Each is lettered once into a texture, in the page's own font.
// In a crowd only the nearest are shown, and none on top of another.

import type { Dog, Scene, Seat } from "../scene";
import type { Camera } from "./camera";
import { type Batch, LETTERING_UNIT } from "./layer";
import { dogScale } from "./shaders/dog";
import { handScale } from "./shaders/hand";

const SHOWN_MOST = 14;
/** In pixels to a metre. In a wider view, names would hide the dogs. */
const LEAST_ZOOM = 4.5;
const FADE_S = 0.25;
const FONT_PX = 12;
const SLOT_WIDTH_PX = 160;
const SLOT_HEIGHT_PX = 20;
const SLOTS = 40;
/** Texels to a CSS pixel. */
const DENSITY = 2;

interface Plate {
  name: string;
  slot: number;
  widthPx: number;
  opacity: number;
  /** Its dog, if that is on the screen in this frame. */
  dog: Dog | null;
  wanted: boolean;
}

export class Names {
  private readonly plates: Map<Seat, Plate> = new Map();
  private readonly freeSlots: number[] = Array.from({ length: SLOTS }, (_, slot) => slot);
  private readonly sheet: HTMLCanvasElement = document.createElement("canvas");

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly fontFamily: string,
  ) {
    this.sheet.width = SLOT_WIDTH_PX * DENSITY;
    this.sheet.height = SLOT_HEIGHT_PX * DENSITY;
    gl.activeTexture(gl.TEXTURE0 + LETTERING_UNIT);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, this.sheet.width, this.sheet.height * SLOTS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  }

  gather(batch: Batch, scene: Scene, camera: Camera, elapsedS: number): Float32Array {
    batch.clear();
    this.choose(scene, camera);
    const px = 1 / camera.pxPerM;
    for (const [seat, plate] of this.plates) {
      const change = (plate.wanted ? elapsedS : -elapsedS) / FADE_S;
      plate.opacity = Math.min(1, Math.max(0, plate.opacity + change));
      // A plate that is only hidden by another is kept while slots are plentiful.
      if (!plate.dog || (!plate.wanted && plate.opacity === 0 && this.freeSlots.length === 0)) {
        this.plates.delete(seat);
        this.freeSlots.push(plate.slot);
        continue;
      }
      const { x, y, opacity } = plate.dog;
      const own = seat === scene.seat;
      const hand = scene.layout.hands ? handScale(camera.pxPerM, own) : 0;
      const below = hand
        ? -2.1 * hand - 9 * px
        : (own ? 1.55 : 1.2) * dogScale(camera.pxPerM, own) + 10 * px;
      batch.add(x + 0.9 * hand, y + below, (plate.widthPx / 2) * px, (SLOT_HEIGHT_PX / 2) * px);
      batch.add(0.5, (plate.slot + 0.5) / SLOTS, plate.widthPx / SLOT_WIDTH_PX / 2, 0.5 / SLOTS);
      batch.add(plate.opacity * opacity * (own ? 1 : 0.85), 0, 0, 0);
    }
    return batch.filled;
  }

  private choose(scene: Scene, camera: Camera): void {
    for (const plate of this.plates.values()) plate.dog = null;
    if (camera.pxPerM < LEAST_ZOOM / 2) return;
    const focus = scene.dog ?? camera;
    // A name that is already shown counts as nearer, so that two do not keep changing places.
    const rank = (dog: Dog): number =>
      Math.hypot(dog.x - focus.x, dog.y - focus.y) * (this.plates.get(dog.seat)?.wanted ? 0.7 : 1);
    const dogs = scene.dogs.filter((dog) => dog.name !== "" && camera.sees(dog.x, dog.y, 3));
    dogs.sort((a, b) => rank(a) - rank(b));

    const shown: Plate[] = [];
    for (const dog of dogs) {
      const room = shown.length < SHOWN_MOST && camera.pxPerM > LEAST_ZOOM;
      const plate = this.plates.get(dog.seat) ?? (room ? this.newPlate(dog.seat) : undefined);
      if (!plate) continue;
      if (plate.name !== dog.name) this.letter(plate, dog.name);
      plate.dog = dog;
      const covers = ({ dog: other, widthPx }: Plate): boolean =>
        other !== null &&
        Math.abs(other.x - dog.x) * camera.pxPerM < (widthPx + plate.widthPx) / 2 &&
        Math.abs(other.y - dog.y) * camera.pxPerM < SLOT_HEIGHT_PX;
      plate.wanted = room && !shown.some(covers);
      if (plate.wanted) shown.push(plate);
    }
  }

  private newPlate(seat: Seat): Plate | undefined {
    const slot = this.freeSlots.pop();
    if (slot === undefined) return undefined;
    const plate = { name: "", slot, widthPx: 0, opacity: 0, dog: null, wanted: false };
    this.plates.set(seat, plate);
    return plate;
  }

  private letter(plate: Plate, name: string): void {
    const { gl, sheet } = this;
    const pen = sheet.getContext("2d", { willReadFrequently: true });
    if (!pen) return;
    const margin = 4;
    const room = SLOT_WIDTH_PX - 2 * margin;
    pen.setTransform(DENSITY, 0, 0, DENSITY, sheet.width / 2, sheet.height / 2);
    pen.clearRect(-SLOT_WIDTH_PX, -SLOT_HEIGHT_PX, 2 * SLOT_WIDTH_PX, 2 * SLOT_HEIGHT_PX);
    pen.font = `bold ${FONT_PX}px ${this.fontFamily}`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    pen.lineWidth = 3;
    pen.strokeStyle = "#2f4a2ec0";
    pen.strokeText(name, 0, 0, room);
    pen.fillStyle = "#fffaeb";
    pen.fillText(name, 0, 0, room);
    plate.name = name;
    plate.widthPx = Math.min(room, pen.measureText(name).width) + 2 * margin;

    gl.activeTexture(gl.TEXTURE0 + LETTERING_UNIT);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    const top = plate.slot * sheet.height;
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, top, gl.RGBA, gl.UNSIGNED_BYTE, sheet);
  }
}
