// Under a day's result, the way to the player's own moments in its recording, if the valley makes one.

import { byId, setShown } from "../base/dom";
import { joinCode } from "../base/stored";

/** The lead starts on a recording once it has stored the day. */
const WAIT_MS = 1_500;
let offered = 0;

/** `day` is 0 while no result is shown. */
export function offerRecording(day: number, name: string, seat: number): void {
  if (day === offered || document.body.matches(".local, .recording")) return;
  offered = day;
  const [link, file] = [byId("tables-recording"), `recordings/${day}.hirsel`];
  const code = joinCode.recall();
  const query = new URLSearchParams({ recording: file, name, dog: `${seat}`, code });
  link.setAttribute("href", `./?${query}`);
  setShown(link, false);
  const look = (): unknown =>
    fetch(`${file}?${query}`, { headers: { Range: "bytes=0-0" } }).then(
      ({ ok }) => setShown(link, ok && day === offered),
      () => {},
    );
  if (day) setTimeout(look, WAIT_MS);
}
