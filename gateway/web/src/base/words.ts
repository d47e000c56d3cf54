// Numbers, times and tags, as the pages write them.

export function minutesAndSeconds(wholeSeconds: number): string {
  return `${Math.floor(wholeSeconds / 60)}:${`${wholeSeconds % 60}`.padStart(2, "0")}`;
}

/** Of a countdown, which may be long. */
export function timeLeft(wholeSeconds: number): string {
  const hours = Math.floor(wholeSeconds / 3600);
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  const rest = minutesAndSeconds(wholeSeconds % 3600);
  return hours ? `${hours}:${rest.padStart(5, "0")}` : rest;
}

/** In the reader's own zone. */
export function dayAndTime(time: Date, style?: "short" | "zoned"): string {
  return time.toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    year: style ? undefined : "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: style === "zoned" ? "short" : undefined,
  });
}

/** What is said of a score that no person made alone; or empty. */
export function tagsOf({ kind, assisted }: { kind?: string; assisted?: boolean }): string {
  return [kind !== "player" && kind, assisted && "autopilot"].filter(Boolean).join(", ");
}

export function grouped(count: number): string {
  return count.toLocaleString("en");
}

export function counted(count: number, thing: string): string {
  return `${grouped(count)} ${thing}${count === 1 ? "" : "s"}`;
}

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd" };

export function ordinal(rank: number): string {
  return `${grouped(rank)}${SUFFIXES[ORDINALS.select(rank)] ?? "th"}`;
}

/** Of a season or an event. */
export function daysOf({ first_day, last_day }: { first_day: number; last_day?: number }): string {
  if (!last_day) return `From day ${first_day}`;
  return first_day === last_day ? `Day ${first_day}` : `Days ${first_day} to ${last_day}`;
}
