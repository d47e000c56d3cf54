// A colour for each shard, kept for as long as the shard is there.

const FIELDS = [
  "#9dbb66",
  "#e3bd62",
  "#7fb3c8",
  "#d4907a",
  "#ab98c9",
  "#6fb79b",
  "#d9a0bd",
  "#b9a27c",
];
const GOLDEN_ANGLE_DEGREES = 137.5;

const places = new Map<number, number>();

export function colourOf(shard: number): string {
  let place = places.get(shard);
  if (place === undefined) {
    const taken = new Set(places.values());
    for (place = 0; taken.has(place); ) place++;
    places.set(shard, place);
  }
  return FIELDS[place] ?? `hsl(${place * GOLDEN_ANGLE_DEGREES} 40% ${58 + (place % 3) * 6}%)`;
}

export function keepColoursOf(shards: number[]): void {
  for (const shard of places.keys()) if (!shards.includes(shard)) places.delete(shard);
}
