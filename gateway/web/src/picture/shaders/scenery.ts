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
  spray: 8,
  tree: 9,
  flag: 10,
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
  float radius = max(stand.z, (sort.x == STONE ? 1.0 : sort.x == BUSH ? 1.7 : 0.0) / zoom);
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
// Hooves wear a track that is widest in the opening, and frays into the grass at both ends.
void wear(vec4 rough) {
  vec2 p = local / vec2(prop.z, 1);
  vec4 streaks = textureLod(noise, local * sight.w / vec2(130, 26) + prop.y * 9.0, 0.0);
  float worn = 0.9 - length(p) + (streaks.b - 0.5) * 0.55 + (rough.r - 0.5) * 0.3 + (rough.a - 0.5) * 0.07;
  nib += 0.015;
  wash(#c3cc7e, 0.42 * inside(0.05 - worn));
  wash(#d9cf94, 0.62 * prop.w * inside(0.42 - worn));
  wash(#d2b983, 0.6 * prop.w * inside(0.74 - worn));
  paper.rgb *= 0.97 + 0.06 * rough.a;
}

void lilies(vec2 fromMiddle, float shore) {
  vec2 p = fromMiddle + vec2(0.65 * mod(floor(fromMiddle.y / 1.3), 2.0), 0);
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

// Two ducks paddle round and round, one behind the other.
void ducks(vec2 fromMiddle) {
  vec2 p = into(bearing(time * 0.3 / sight.w + prop.y * 90.0), fromMiddle);
  p = vec2(p.y, p.x - sight.w * 0.5);
  bool drake = p.x < -0.8;
  if (drake) p += vec2(2.1, 0.5);
  wash(CREAM, 0.5 * line(abs(p.y) - 0.2 + 0.3 * p.x, 0.05) * scallop(saturate(-p.x / 0.9)));
  wash(#3f7783, 0.5 * inside(oval(p + vec2(0.03, 0), vec2(0.44, 0.27))));
  fill(drake ? #b9b2a4 : #a67c52, limb(p, vec2(0.08, 0), vec2(-0.36, 0), 0.22, 0.08));
  fill(#f0b030, oval(p - vec2(0.45, 0), vec2(0.11, 0.06)));
  fill(drake ? #25694f : #7a5836, length(p - vec2(0.28, 0)) - 0.125);
}

void pond(vec4 rough) {
  float turns = turnsOf(local) * TURN, seed = prop.y * 50.0;
  float shore = length(local) - 0.95 + 0.04 * sin(turns * 2.0 + seed) + 0.035 * sin(turns * 3.0 - seed)
      + (rough.r - 0.5) * 0.08;
  wash(#6a9a55, 0.55 * blurred(shore - 0.17, 0.09));
  fill(#c9c48c, shore - 0.06 - (rough.r - 0.5) * 0.12);
  float depth = -shore + (rough.g - 0.5) * 0.2;
  vec3 water = mix(#9ccbc2, #78b4bb, inside(0.13 - depth));
  water = mix(water, #5c9db2, 0.5 * inside(0.36 - depth) + 0.5 * smoothstep(0.3, 0.9, depth));
  water = mix(water, #3f7783, 0.3 * blurred(-shore - 0.01 + 0.06 * dot(local, sight.xy), 0.01 + nib));
  float lap = fract(time * 0.11 + prop.y);
  water = mix(water, CREAM, 0.7 * line(shore + 0.16 * (1.0 - lap), 0.012) * scallop(lap) * saturate(rough.r * 3.0 - 0.8));
  vec2 glint = vec2(place.x + time * 0.12, place.y + 0.05 * sin(place.x * 4.0 + time)) / vec2(2.4, 0.9);
  vec4 luck = hash(glint);
  glint = (fract(glint) - 0.5) * vec2(2.4, 0.9);
  float shine = step(0.72, luck.x) * scallop(time * 0.15 + luck.y) * saturate(-shore * 6.0 - 1.0);
  water = mix(water, CREAM, 0.7 * shine * inside(oval(glint, vec2(0.7, 0.06)) / sight.w));
  fill(water, shore);
  lilies(local * sight.w, shore);
  if (sight.w > 6.0) ducks(local * sight.w);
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

// Flagstones lie level with the ground, across each gate.
void flag() {
  float edge = stoneShape(local);
  wash(#8d8659, 0.45 * inside(stoneShape(local - sight.xy * 0.1) - 0.05));
  fill(mix(#cdc5a3, #e4dcbf, prop.w), edge);
  paper *= 0.35 + 0.35 * prop.y;
}

void post() {
  float reach = length(local);
  wash(SHADE, 0.3 * blurred(limb(local, vec2(0), sight.xy * 1.0, 0.9, 0.85), 0.2));
  fill(#5e4129, reach - 1.0);
  float top = length(local + sight.xy * 0.08);
  fill(mix(#d2a86c, #a97c49, line(fract(top * 3.5) / 3.5 - 0.14, 0.06)), top - 0.74);
}

float hurdleShape(vec2 p) {
  float rails = box(vec2(p.x, abs(abs(p.y) - 0.5) - 0.25), vec2(prop.z, 0.1), 0.05);
  float stiles = box(vec2(abs(p.x) - prop.z + 0.3, p.y), vec2(0.15, 1), 0.08);
  float brace = limb(p, vec2(0.3 - prop.z, -0.75), vec2(prop.z - 0.3, 0.75), 0.1, 0.1);
  return min(rails, min(stiles, brace));
}

void hurdle() {
  float edge = hurdleShape(local);
  wash(SHADE, 0.25 * blurred(hurdleShape(local - sight.xy * 0.45), 0.15 + nib));
  fill(mix(#b0824f, #654429, line(edge, 0.07)), edge - 0.02);
}

// A cone of thatch, laid in courses. The fold's shelter is a large one.
void rick() {
  float reach = length(local), turns = turnsOf(local), courses = floor(1.5 + sight.w * 0.5);
  float stalks = floor(sight.w * 9.0);
  float stalk = textureLod(noise, vec2(turns * floor(sight.w * 0.4 + 1.0), reach * 0.03 + prop.y), 0.0).a;
  float ragged = reach + (0.12 - 0.12 * scallop(turns * stalks) + (stalk - 0.5) * 0.16) / sight.w;
  wash(SHADE, 0.28 * blurred(limb(local, vec2(0), sight.xy * 0.85, 1.0, 0.5), 0.09));
  float facing = dot(local, sight.xy) / (reach + 0.02);
  vec3 colour = mix(mix(#f0cf74, #bb8c3f, 0.5 + 0.5 * facing), mix(#dcb878, #96733f, 0.5 + 0.5 * facing), prop.w);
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
  else if (prop.x == FLAG) flag();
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
// Round bumps on a honeycomb. Taken from the edge of a circle, they make it a spray of leaves.
float leafy(vec2 p) {
  const vec2 COMB = vec2(1, 1.732);
  vec2 even = mod(p, COMB) - COMB * 0.5, odd = mod(p + COMB * 0.5, COMB) - COMB * 0.5;
  return min(dot(even, even), dot(odd, odd)) * 3.0 - 0.45;
}

vec3 dark, mid, light;
float bump;

void bough(vec2 middle, float radius, float lit) {
  vec2 p = local - middle;
  float edge = length(p) - radius + bump;
  float sunny = length(p + sight.xy * radius * 0.36) - radius * 0.66 + bump * 1.2;
  float under = length(p - sight.xy * radius * 0.2) - radius + bump;
  paper.rgb = mix(paper.rgb, dark * paper.a, 0.6 * inside(under) * step(0.9, paper.a));
  fill(mix(mix(dark, mid, 0.55 + 0.45 * lit), mix(mid, light, lit), inside(sunny)), edge);
}

void main() {
  nib = sight.z;
  paper = vec4(0);
  float seed = prop.y, tone = prop.w;
  bool tree = prop.x == TREE, turned = tone > 1.0;
  dark = turned ? #8a6a35 : mix(#2f5c45, #456c3a, tone);
  mid = turned ? #ab8f45 : mix(#467f52, #6b9445, tone);
  light = turned ? #cdb45e : mix(#6aa468, #9cba5a, tone);

  float leaf = tree ? 0.5 + 0.11 * sight.w : 0.6;
  vec4 rough = textureLod(noise, place / 40.0, 0.0);
  float leaves = leafy(local * sight.w / leaf + rough.ba * vec2(1.6, 0.25));
  bump = leaves * 0.3 * leaf / sight.w;

  if (prop.x == SPRAY) {
    bough(vec2(0), 0.95, 0.45 + 0.55 * fract(seed * 13.0));
    float petals = (leaves + 0.34) * leaf / sight.w;
    if (seed > 0.92) wash(seed > 0.975 ? #f0b9c0 : #f6f1dc, inside(petals) * paper.a * step(0.42, rough.b));
    return;
  }

  float lobes = 0.11 * scallop(turnsOf(local) * 5.0 + seed);
  float thrown = length(local - sight.xy * 0.46) - 0.92 + bump;
  wash(SHADE, (tree ? 0.27 : 0.2) * blurred(thrown, (tree ? 0.05 : 0.14) + nib));
  vec4 shadow = paper;
  fill(dark, length(local) - 0.84 - lobes + bump);
  if (!tree) return;

  for (float index = 0.0; index < 6.0; index++) {
    float luck = fract(seed * (7.3 + index * 11.7));
    vec2 way = bearing(index * 1.047 + luck * 0.5);
    bough(way * (0.5 + 0.1 * luck), 0.45 - 0.1 * fract(luck * 5.0), 0.5 - 0.45 * dot(way, sight.xy));
  }
  bough(sight.xy * -0.08, 0.46, 1.0);
  // The player's dog is never lost under a tree.
  paper = mix(shadow, paper, 0.3 + 0.7 * smoothstep(1.5, 5.5, length(place - ownDog)));
}`,
};
