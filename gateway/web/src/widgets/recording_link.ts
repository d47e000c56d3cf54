// Under a day's result, the way to the player's own moments in its recording.

import { byId, setShown } from "../base/dom";
import { joinCode } from "../base/stored";

/** The lead starts on a recording once it has stored the day, which a slow disk may delay. */
const WAITS_MS = [1_500, 6_000, 24_000];
let offered = 0;

/** `day` is 0 while no result is shown, and in a valley that does not record every day. */
export function offerRecording(day: number, name: string, seat: number): void {
  if (day === offered) return;
  offered = day;
  const [link, file] = [byId("tables-recording"), `recordings/${day}.hirsel`];
  const code = joinCode.recall();
  const query = new URLSearchParams({ recording: file, name, dog: `${seat}`, code });
  link.setAttribute("href", `./?${query}`);
  setShown(link, false);
  const look = async (): Promise<void> => {
    if (day !== offered || !link.hidden) return;
    const { ok } = await fetch(`${file}?${query}`, { headers: { Range: "bytes=0-0" } });
    if (ok && day === offered) setShown(link, true);
  };
  if (day) for (const waitMs of WAITS_MS) setTimeout(() => look().catch(() => {}), waitMs);
}
