// A file on a server, read by range requests. It keeps the ranges that were fetched last.

const KEPT_BYTES = 32 << 20;
/** A recording's header and index, which are read first and say where all the rest is. */
const OPENING_RANGES = 2;
const RETRY_MS = 1_000;
const CAUSES: Record<number, string> = {
  403: "the host does not allow it",
  404: "there is no such file",
};

/** The server's own answer, which asking again will not change. */
export class Refusal extends Error {
  readonly wantsCode: boolean;

  constructor({ status, headers }: Response) {
    super(CAUSES[status] ?? `the server answered ${status}`);
    this.wantsCode = /^(code|guessing)/.test(headers.get("Hirsel-Refusal") ?? "");
  }
}

export class RemoteFile {
  refusal: Refusal | null = null;
  /** Why it is trying again; empty while all is well. */
  delay = "";
  /** By where each starts. Null is one that is on its way. */
  private readonly ranges = new Map<number, Uint8Array | null>();
  private keptBytes = 0;
  private readonly opening: { at: number; bytes: Uint8Array }[] = [];
  /** From a server that knows nothing of ranges. */
  private whole: Promise<Blob> | null = null;

  constructor(private readonly address: string) {}

  /** Null until it has come, which asking brings about. It is short at the end of the file. */
  read(at: number, size: number): Uint8Array | null {
    if (!this.ranges.has(at)) {
      this.ranges.set(at, null);
      this.fetchRange(at, size).then(
        (bytes) => this.keep(at, bytes),
        (error) => this.fail(at, error),
      );
    }
    return this.ranges.get(at) ?? null;
  }

  /** Whether another file has taken its name since it was opened. */
  async wasReplaced(): Promise<boolean> {
    for (const { at, bytes } of this.opening) {
      const now = await this.fetchRange(at, bytes.length).catch(() => bytes);
      if (bytes.some((byte, i) => byte !== now[i])) return true;
    }
    return false;
  }

  /** A server may send less than it is asked for. */
  private async fetchRange(at: number, size: number): Promise<Uint8Array> {
    const pieces: Blob[] = [];
    for (let got = 0; got < size; ) {
      const piece = await this.fetchPiece(at + got, at + size);
      if (piece.size === 0) break;
      pieces.push(piece);
      got += piece.size;
    }
    return new Uint8Array(await new Blob(pieces).arrayBuffer());
  }

  private async fetchPiece(from: number, to: number): Promise<Blob> {
    if (!this.whole) {
      // A browser's cache lets only one request for a file through at a time.
      const headers = { Range: `bytes=${from}-${to - 1}` };
      const response = await fetch(this.address, { headers, cache: "no-store" });
      const { status } = response;
      if (status === 206) return response.blob();
      if (status === 416) return new Blob();
      if (status === 202)
        throw new Error("This day is still being recorded. It will start by itself.");
      if (status === 429 || status >= 502) throw new Error("The server is busy. Trying again.");
      if (status !== 200) throw new Refusal(response);
      this.whole = response.blob();
    }
    return (await this.whole).slice(from, to);
  }

  private keep(at: number, bytes: Uint8Array): void {
    this.delay = "";
    if (this.opening.length < OPENING_RANGES) this.opening.push({ at, bytes });
    for (const [oldest, kept] of this.ranges) {
      if (this.keptBytes <= KEPT_BYTES) break;
      if (kept) this.ranges.delete(oldest);
      this.keptBytes -= kept?.length ?? 0;
    }
    this.ranges.set(at, bytes);
    this.keptBytes += bytes.length;
  }

  private fail(at: number, error: Error): void {
    if (error instanceof Refusal) this.refusal = error;
    this.delay = error instanceof TypeError ? "The recording cannot be reached." : error.message;
    this.whole = null;
    setTimeout(() => this.ranges.delete(at), RETRY_MS);
  }
}
