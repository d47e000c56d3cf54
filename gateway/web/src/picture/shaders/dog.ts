// dog.ts: a collie, with a neckerchief in its dye. From far off it is a counter of that dye.

import type { Shader } from "../layer";
import { glsl } from "./prelude";

/** Dogs are drawn larger than life, and more so from further off. */
export function dogScale(pxPerM: number): number {
  return 1.12 * Math.max(1, (15 / pxPerM) ** 0.55);
}

export const DOGS: Shader = {
  name: "dogs",
  vectors: 3,
  varyings: glsl`
VARYING vec2 local; // x is forward
flat VARYING vec4 sight; // where its shadow falls, nib, opacity
flat VARYING vec4 fore, hind; // the left paw and the right
flat VARYING vec4 tail; // its middle and its tip
flat VARYING vec4 trunk; // the hips, and the way that the head points
flat VARYING vec4 manner; // bark, run, the counter's share, its radius
flat VARYING vec4 coat; // colour, and which of the markings
flat VARYING vec3 dye;`,
  vertex: glsl`
layout(location = 0) in vec4 stand; // x, y, heading
layout(location = 1) in vec4 body; // speed, gait, seconds since a bark, opacity
layout(location = 2) in vec4 who; // seat, bend, leap, scale

const vec3 COATS[] = vec3[](#26242a, #26242a, #2b2728, #6b3d28, #26242a, #5b616e, #2b2728);

void main() {
  float moving = smoothstep(0.1, 1.2, body.x), run = smoothstep(3.5, 7.5, body.x);
  float phase = body.y * TURN, bend = who.y, leap = who.z, own = float(isOwn(who.x));
  float bark = sin(saturate(body.z / 0.3) * TURN / 2.0);

  // At a trot the diagonal legs move together. At a gallop the pairs do, and the back flexes.
  float lag = mix(TURN / 2.0, 0.7, run), swing = moving * (0.24 + 0.2 * run);
  vec2 reach = mix(sin(vec2(phase, phase - lag)), vec2(1), leap) * swing;
  vec2 kick = mix(sin(vec2(phase, phase - lag) - 0.4 * run), vec2(1), leap) * swing;
  vec2 hips = vec2(-0.4 - 0.07 * run * sin(phase), 0.2 * bend + 0.025 * moving * (1.0 - run) * sin(phase));
  float wide = 0.2 + 0.03 * moving;
  fore = vec4(0.44 + reach.x, -wide, 0.44 + reach.y, wide);
  hind = hips.xyxy + vec4(-0.06 - kick.x, -wide - 0.02, -0.06 - kick.y, wide + 0.02);

  float idle = time + who.x * 3.7;
  float wag = mix(0.55 * sin(idle * 8.0) * smoothstep(-0.4, 0.5, sin(idle * 0.8)) + 0.2, 0.22 * sin(phase - 1.0), moving);
  vec2 middle = hips - bearing(-0.7 * bend + wag * 0.55) * 0.48;
  tail = vec4(middle, middle - bearing(-1.2 * bend + wag * 1.5) * 0.33);
  trunk = vec4(hips, bearing(0.55 * bend + (1.0 - moving) * 0.35 * sin(idle * 0.6) * sin(idle * 0.23)));

  float scale = who.w * (1.0 + 0.2 * leap + lively * (0.03 * run * sin(phase) + 0.08 * bark));
  float counter = 1.0 - smoothstep(1.8, 3.0, zoom);
  manner = vec4(bark, run, counter, (own > 0.0 ? 5.5 : 2.1) / (zoom * scale));
  int litter = int(who.x) % COATS.length();
  coat = vec4(COATS[litter], litter);
  dye = dyeOf(who.x);
  sight = vec4(into(stand.zw, SHADEWARD) * (0.15 + 0.45 * leap), pixel / scale, body.w);
  local = corner() * max(vec2(1.5, 0.95) + 0.4 * leap, counter * manner.w * 1.8);
  put(stand.xy + outOf(stand.zw, local) * scale);
}`,
  fragment: glsl`
const vec3 WHITE = #fbf8ef;

void leg(vec2 from, vec2 paw) {
  float edge = limb(local, from, paw, 0.085, 0.062);
  vec3 colour = mix(coat.rgb, WHITE, inside(length(local - paw) - 0.17));
  fill(mix(colour, coat.rgb, 0.6 * line(edge, 0.025)), edge);
}

void head() {
  vec2 p = into(trunk.zw, local - vec2(0.54 + 0.06 * manner.y + 0.08 * manner.x, 0.06 * trunk.w));
  vec2 side = vec2(p.x, abs(p.y));
  float skull = weld(oval(p - vec2(0.14, 0), vec2(0.21, 0.19)), limb(p, vec2(0.25, 0), vec2(0.5, 0), 0.1, 0.062), 0.08);
  vec2 tip = mix(vec2(0.02, 0.33), vec2(-0.13, 0.27), manner.y);
  float ear = limb(side, vec2(0.08, 0.14), tip, 0.095, 0.025);
  fill(#d9737a, limb(p, vec2(0.4, 0.03), vec2(0.42, 0.03) + vec2(0.02, 0.11) * max(manner.x, manner.y), 0.04, 0.045));

  vec3 colour = coat.rgb + 0.05 * blurred(length(p - vec2(0.14, 0)) - 0.1, 0.1);
  if (coat.a == 2.0 || coat.a == 5.0) colour = mix(colour, #b9773c, inside(length(side - vec2(0.29, 0.16)) - 0.075));
  float blaze = side.y - 0.02 - 0.022 * mod(coat.a, 2.0) - 0.11 * smoothstep(0.24, 0.44, p.x);
  colour = mix(colour, WHITE, inside(max(blaze, -0.01 - p.x)));
  float edge = min(skull, ear);
  fill(coat.rgb, edge - 0.014);
  fill(colour, edge);
  fill(#18161a, oval(p - vec2(0.54, 0), vec2(0.042, 0.05)));
  if (nib < 0.04) {
    fill(#c98f45, length(side - vec2(0.255, 0.098)) - 0.028);
    fill(#0e0d0f, length(side - vec2(0.26, 0.098)) - 0.018);
    wash(#a87470, 0.5 * inside(ear + 0.045) * step(0.19, side.y));
  }
}

void collie() {
  vec2 hips = trunk.xy;
  wash(SHADE, 0.32 * blurred(limb(local - sight.xy, hips - vec2(0.25, 0), vec2(0.75, 0), 0.27, 0.24), 0.11));
  bool left = local.y < hips.y * 0.5;
  if (local.x > 0.0) leg(vec2(0.24, left ? -0.14 : 0.14), left ? fore.xy : fore.zw);
  else leg(hips + vec2(0, left ? -0.13 : 0.13), left ? hind.xy : hind.zw);

  // The long coat hangs in points that trail backward.
  float shag = fract(local.x * 5.5 + abs(local.y) * 3.0 + float(left) * 0.4);
  shag = min(shag * 5.0, (1.0 - shag) * 1.25) - 0.5;
  float brush = weld(limb(local, hips, tail.xy, 0.05, 0.125), limb(local, tail.xy, tail.zw, 0.115, 0.035), 0.03);
  float back = weld(oval(local - vec2(0.22, 0), vec2(0.4, 0.275)), limb(local, vec2(0, hips.y * 0.25), hips, 0.19, 0.215), 0.08);
  float edge = weld(back, brush, 0.06) - 0.03 * shag;

  vec3 colour = coat.rgb + 0.075 * blurred(limb(local + sight.xy * 0.4, vec2(0.2, 0), hips, 0.07, 0.07), 0.09);
  if (coat.a == 5.0) colour = mix(colour, #2b2b33, smoothstep(0.52, 0.58, textureLod(noise, local * 0.16, 0.0).b));
  float locks = 0.05 * scallop(local.y * 8.0);
  float ruff = 0.1 + 0.035 * mod(coat.a, 3.0) + locks - local.x;
  colour = mix(colour, WHITE, inside(min(ruff, length(local - tail.zw) - 0.19 - locks)));
  fill(coat.rgb, edge - 0.018);
  fill(colour, edge);

  float kerchief = max(max(local.x - 0.58, 0.17 + abs(local.y) * 0.95 - local.x) * 0.75, back - 0.035);
  fill(dye * 0.6, kerchief - 0.016);
  fill(dye, kerchief);
  if (local.x > 0.2) head();
}

void main() {
  nib = sight.z;
  paper = vec4(0);
  if (manner.z < 1.0) collie();
  vec4 near = paper;
  paper = vec4(0);
  fill(dye * 0.45, length(local) - manner.w * 1.25);
  fill(dye, length(local) - manner.w);
  paper = mix(near, paper, manner.z) * sight.w;
}`,
};
