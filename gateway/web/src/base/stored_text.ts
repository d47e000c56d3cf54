// A text that the browser keeps. It may refuse, and then the game goes on without it.

export class StoredText {
  onKeep?: (value: string) => void;

  constructor(
    private readonly storage: "localStorage" | "sessionStorage",
    readonly key: string,
  ) {}

  /** Empty if nothing was kept. */
  recall(): string {
    try {
      return globalThis[this.storage].getItem(this.key) ?? "";
    } catch {
      return "";
    }
  }

  keep(value: string): void {
    try {
      globalThis[this.storage].setItem(this.key, value);
      this.onKeep?.(value);
    } catch {
      // It will be asked for again on the next visit.
    }
  }
}
