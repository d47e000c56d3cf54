// scenery.ts: everything that stands still, from a worn gateway to an oak.

import type { Shader } from "../layer";
import { glsl } from "./prelude";

export const Prop = {
  wear: 0,
  pond: 1,
  stone: 2,
  post: 3,
  hurdle: 4,
  rick: 5,
  trough: 6,
  bush: 7,
  tree: 8,
} as const;

const VARYINGS = glsl`
VARYING vec2 local; // in radii, along the prop's own axis
VARYING vec2 place;
flat VARYING vec4 prop; // kind, seed, stretch, tone
flat VARYING vec4 sight; // the way that shadows fall, nib, radius
${Object.entries(Prop)
  .map(([name, kind]) => `const float ${name.toUpperCase()} = ${kind}.0;`)
  .join("\n")}
`;

/** `shadow` is how far the square must reach beyond the prop, in radii, away from the sun. */
function vertex(shadow: string): string {
  return glsl`
layout(location = 0) in vec4 stand; // x, y, radius, angle
layout(location = 1) in vec4 sort;

void main() {
  // From far off, hedges and walls keep the weight of a pen line.
  float radius = max(stand.z, sort.x == STONE ? 0.8 / zoom : sort.x == HURDLE ? 0.0 : 1.7 / zoom);
  vec2 axis = bearing(stand.w), shadeward = into(axis, SHADEWARD);
  float thrown = ${shadow} * 0.5;
  local = corner() * (vec2(sort.z, 1) + 0.3 + abs(shadeward) * thrown) + shadeward * thrown;
  place = stand.xy + outOf(axis, local) * radius;
  prop = sort;
  sight = vec4(shadeward, pixel / radius, radius);
  float sway = sort.x == TREE ? 0.012 * radius * sin(time * 0.9 + stand.x * 0.13 + local.y) : 0.0;
  put(place + vec2(sway, 0));
}`;
}

export const FLATS: Shader = {
  name: "flats",
  vectors: 2,
  varyings: VARYINGS,
  vertex: vertex("0.0"),
  fragment: glsl`
void wear(vec4 rough) {
  float worn = 1.0 - length(local / vec2(prop.z, 1)) + (rough.r - 0.5) * 0.7 + (rough.b - 0.5) * 0.2;
  float edge = 0.03 + nib;
  wash(#c4c680, 0.42 * smoothstep(0.0, 0.35, worn));
  wash(#d3c08a, 0.55 * prop.w * smoothstep(0.42 - edge, 0.42 + edge, worn));
  wash(#c4a974, 0.4 * prop.w * smoothstep(0.7 - edge, 0.7 + edge, worn));
  paper.rgb *= 0.94 + 0.12 * rough.a;
}

void lilies(vec2 p, float shore) {
  vec4 luck = hash(p / 1.3);
  vec2 pad = into(bearing(luck.z * TURN), (fract(p / 1.3) - 0.35 - 0.3 * luck.xy) * 1.3);
  vec2 middle = (floor(p / 1.3) + 0.5) * 1.3 / sight.w;
  float afloat = step(length(middle - bearing(prop.y * 40.0) * 0.45), 0.42) * step(0.3, luck.w);
  afloat *= step(length(middle), 0.9 - 0.7 / sight.w) * inside(shore);
  nib = pixel;
  float leaf = max(length(pad) - 0.24 - 0.2 * luck.w, min(pad.x, pad.x * 0.3 - abs(pad.y)));
  wash(mix(#6fa55e, #93bd6c, luck.x), afloat * inside(leaf));
  wash(#f9dfe2, afloat * step(0.82, luck.y) * inside(length(pad) - 0.1 - 0.08 * scallop(turnsOf(pad) * 6.0)));
}

void pond(vec4 rough) {
  float turns = turnsOf(local) * TURN, seed = prop.y * 50.0;
  float shore = length(local) - 0.95 + 0.04 * sin(turns * 2.0 + seed) + 0.035 * sin(turns * 3.0 - seed)
      + (rough.r - 0.5) * 0.08;
  wash(#6a9a55, 0.55 * blurred(shore - 0.17, 0.09));
  fill(#cdc08c, shore - 0.06 - (rough.b - 0.5) * 0.08);
  float depth = -shore + (rough.g - 0.5) * 0.2;
  vec3 water = mix(#9ccbc2, #78b4bb, inside(0.13 - depth));
  water = mix(water, #5c9db2, 0.5 * inside(0.36 - depth) + 0.5 * smoothstep(0.3, 0.9, depth));
  water = mix(water, #3f7783, 0.4 * blurred(-shore - 0.09 + 0.1 * dot(local, sight.xy), 0.025 + nib));
  float lap = fract(time * 0.11 + prop.y);
  water = mix(water, CREAM, line(shore + 0.16 * (1.0 - lap), 0.012) * scallop(lap) * saturate(rough.r * 3.0 - 0.8));
  vec2 glint = vec2(place.x + time * 0.12, place.y + 0.05 * sin(place.x * 4.0 + time)) / vec2(2.4, 0.9);
  vec4 luck = hash(glint);
  glint = (fract(glint) - 0.5) * vec2(2.4, 0.9);
  float shine = step(0.72, luck.x) * scallop(time * 0.15 + luck.y) * saturate(-shore * 6.0 - 1.0);
  water = mix(water, CREAM, 0.7 * shine * inside(oval(glint, vec2(0.7, 0.06)) / sight.w));
  fill(water, shore);
  lilies(local * sight.w, shore);
}

void main() {
  nib = sight.z;
  paper = vec4(0);
  vec4 rough = texture(noise, place / 31.0);
  if (prop.x == WEAR) wear(rough);
  else pond(rough);
}`,
};

export const BUILT: Shader = {
  name: "built",
  vectors: 2,
  varyings: VARYINGS,
  vertex: vertex("0.8"),
  fragment: glsl`
float stoneShape(vec2 p) {
  p += p.yx * (fract(prop.y * vec2(17, 31)) - 0.5) * 0.22;
  return box(p, vec2(prop.z, 1) * 0.95, 0.5 + 0.35 * prop.y);
}

void stone() {
  float edge = stoneShape(local);
  wash(SHADE, 0.3 * blurred(stoneShape(local - sight.xy * 0.5), 0.3));
  vec3 colour = mix(#8f9088, #d2cdbb, prop.w) + (fract(prop.y * 7.0) - 0.5) * vec3(0.05, 0.02, -0.02);
  colour *= 1.0 - 0.2 * inside(-stoneShape(local + sight.xy * 0.3));
  float moss = textureLod(noise, place / 14.0, 0.0).b;
  colour = mix(colour, #a3b066, 0.6 * smoothstep(0.64, 0.68, moss));
  fill(mix(colour, #55554f, 0.75 * line(edge + 0.05, 0.13)), edge);
}

void post() {
  float reach = length(local);
  wash(SHADE, 0.3 * blurred(limb(local, vec2(0), sight.xy * 1.0, 0.9, 0.85), 0.2));
  fill(#5e4129, reach - 1.0);
  float top = length(local + sight.xy * 0.08);
  fill(mix(#d2a86c, #a97c49, line(fract(top * 3.5) / 3.5 - 0.14, 0.06)), top - 0.74);
}

float hurdleShape(vec2 p) {
  float rails = box(vec2(p.x, abs(abs(p.y) - 0.5) - 0.25), vec2(prop.z, 0.13), 0.05);
  float stiles = box(vec2(abs(p.x) - prop.z + 0.3, p.y), vec2(0.2, 1), 0.08);
  float brace = limb(p, vec2(0.3 - prop.z, -0.75), vec2(prop.z - 0.3, 0.75), 0.14, 0.14);
  return min(rails, min(stiles, brace));
}

void hurdle() {
  float edge = hurdleShape(local);
  wash(SHADE, 0.25 * blurred(hurdleShape(local - sight.xy * 0.45), 0.15 + nib));
  fill(mix(#a87946, #654429, line(edge, 0.12)), edge - 0.02);
}

// A cone of thatch, laid in courses. The fold's shelter is a large one.
void rick() {
  float reach = length(local), turns = turnsOf(local), courses = floor(1.5 + sight.w * 0.5);
  float stalks = floor(sight.w * 9.0);
  float stalk = textureLod(noise, vec2(turns * floor(sight.w * 0.4 + 1.0), reach * 0.03 + prop.y), 0.0).a;
  float ragged = reach + (0.12 - 0.12 * scallop(turns * stalks) + (stalk - 0.5) * 0.16) / sight.w;
  wash(SHADE, 0.28 * blurred(limb(local, vec2(0), sight.xy * 0.85, 1.0, 0.5), 0.09));
  float facing = dot(local, sight.xy) / (reach + 0.02);
  vec3 colour = mix(mix(#f0cf74, #bb8c3f, 0.5 + 0.5 * facing), mix(#c9a066, #7f5c3a, 0.5 + 0.5 * facing), prop.w);
  float detail = saturate(zoom / 8.0);
  colour *= 1.0 + detail * ((stalk - 0.5) * 0.3 - 0.17 * (1.0 - smoothstep(0.0, 0.4, fract(ragged * courses))));
  fill(mix(colour, #7d5a2e, 0.7 * line(ragged - 0.99, 0.09 / sight.w)), ragged - 1.0);
  fill(#6b4a2c, reach - 0.07);
}

void trough() {
  vec2 reach = vec2(prop.z, 1);
  float edge = box(local, reach, 0.2);
  wash(SHADE, 0.28 * blurred(box(local - sight.xy * 0.6, reach, 0.3), 0.25));
  fill(mix(#a87946, #654429, line(edge + 0.05, 0.14)), edge);
  fill(mix(#4f8798, #83bcc2, inside(box(local - sight.xy * 0.3, reach - 0.32, 0.1))), edge + 0.32);
}

void main() {
  nib = sight.z;
  paper = vec4(0);
  if (prop.x == STONE) stone();
  else if (prop.x == POST) post();
  else if (prop.x == HURDLE) hurdle();
  else if (prop.x == RICK) rick();
  else trough();
}`,
};

export const FOLIAGE: Shader = {
  name: "foliage",
  vectors: 2,
  varyings: VARYINGS,
  vertex: vertex("0.6"),
  fragment: glsl`
float crown(vec2 p, float radius, float lobes, float seed) {
  float turns = turnsOf(p) + seed;
  float wander = scallop(turns * 3.0 + seed * 5.0);
  return length(p) - radius * (0.8 + 0.14 * scallop(turns * lobes + wander * 0.3) + 0.07 * wander);
}

void main() {
  nib = sight.z;
  paper = vec4(0);
  bool tree = prop.x == TREE;
  float seed = prop.y, tone = prop.w, lobes = tree ? 11.0 : 7.0;
  vec2 sunward = -sight.xy;

  // Leaves are dabs on a lattice, which nibble the edge of each coat of green.
  vec2 lattice = local * sight.w * (tree ? 1.5 : 2.4) + seed * 90.0;
  lattice.x += 0.5 * floor(lattice.y);
  vec4 luck = hash(lattice);
  vec2 dab = fract(lattice) - 0.38 - 0.24 * luck.xy;
  float near = smoothstep(7.0, 16.0, zoom);
  float leaf = near * saturate((0.33 - length(dab * vec2(1, 1.35))) / (pixel * 2.2) + 0.5);

  float edge = crown(local, 1.0, lobes, seed);
  float thrown = crown(local + sunward * (tree ? 0.5 : 0.42), 1.0, lobes, seed);
  wash(SHADE, (tree ? 0.3 : 0.24) * blurred(thrown, (tree ? 0.07 : 0.16) + nib));
  vec4 shadow = paper;

  vec3 dark = mix(#2f5e45, #4b7039, tone), mid = mix(#417a50, #6a9343, tone), light = mix(#5f9a5f, #92b354, tone);
  if (tone > 1.0) { dark = #8d6232; mid = #bb8639; light = #dbab4c; }
  float middle = crown(local - sunward * 0.13, 0.8, lobes - 2.0, seed * 3.0);
  float top = crown(local - sunward * 0.3, 0.46, lobes - 3.0 - float(tree), seed * 7.0);
  vec3 colour = mix(mix(dark, mid, inside(middle)), light, inside(top) * (tree ? 0.9 : 0.65));
  colour = mix(colour, middle > 0.0 ? mid : light * (top > 0.0 ? 1.0 : 1.12), leaf * step(0.55, luck.z) * 0.7);
  if (!tree && seed > 0.86) colour = mix(colour, seed > 0.96 ? #f0b9c0 : #f6f1dc, leaf * step(0.5, luck.w));
  fill(mix(colour, dark * 0.78, 0.7 * line(edge, 0.1 / sight.w)), edge);

  // The player's dog is never lost under a tree.
  if (tree) paper = mix(shadow, paper, 0.3 + 0.7 * smoothstep(1.5, 5.5, length(place - ownDog)));
}`,
};
