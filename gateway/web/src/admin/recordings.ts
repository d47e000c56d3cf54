// The recording of the finished day that the results panel shows: how it stands, and its buttons.

import { byId, setShown, setText } from "../base/dom";
import { read } from "./base/admin_api";
import { change, keepFreshForHost } from "./base/panel";

interface Recording {
  day: number;
  bytes: number;
  kept: boolean;
  due: boolean;
  failure: string;
}

function describe(recording: Recording | undefined): string {
  if (recording?.due) return "Being recorded.";
  const failure = recording?.failure ? `The last attempt left none: ${recording.failure}.` : "";
  if (!recording?.bytes) return failure || "Not recorded.";
  const size = `${Math.max(recording.bytes / 1e6, 0.1).toFixed(1)} MB`;
  const again = recording.failure && ` It could not be made again: ${recording.failure}.`;
  return `Recorded, in ${size}. Players find it on the results page.${again}`;
}

export class Recordings {
  private readonly record = byId<HTMLButtonElement>("record-day");
  private readonly keep = byId<HTMLInputElement>("keep-day");
  private readonly refresh = keepFreshForHost(2_000, () => this.look());
  /** 0 while the day that is shown has not ended. */
  private day = 0;

  constructor() {
    this.record.addEventListener("click", () => change("record", { day: this.day }));
    this.keep.addEventListener("change", () => {
      change("keep", { day: this.day, clear: !this.keep.checked });
    });
  }

  show(day: number): void {
    if (day !== this.day) setShown(byId("recording"), false);
    this.day = day;
    this.refresh();
  }

  private async look(): Promise<void> {
    const listed = await read<{ recordings: Recording[]; journals_near_cap: boolean }>(
      "recordings",
    );
    const recording = listed.recordings.find(({ day }) => day === this.day);
    setShown(byId("journals-warning"), listed.journals_near_cap);
    setShown(byId("recording"), this.day > 0);
    setText(byId("recording-state"), describe(recording));
    setText(this.record, recording?.bytes ? "Record again" : "Record this day");
    this.record.disabled = !!recording?.due;
    this.keep.checked = !!recording?.kept;
  }
}
