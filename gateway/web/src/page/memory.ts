// What the page remembers. A browser may refuse storage, and then the game goes on without it.

export class Memory {
  constructor(
    private readonly shelf: "localStorage" | "sessionStorage",
    private readonly key: string,
  ) {}

  /** Empty if nothing was kept. */
  recall(): string {
    try {
      return window[this.shelf].getItem(this.key) ?? "";
    } catch {
      return "";
    }
  }

  keep(value: string): void {
    try {
      window[this.shelf].setItem(this.key, value);
    } catch {
      // It will be asked for again on the next visit.
    }
  }
}

export const dogName = new Memory("localStorage", "hirsel.name");
export const muted = new Memory("localStorage", "hirsel.muted");
export const dogLesson = new Memory("localStorage", "hirsel.guide");
export const handLesson = new Memory("localStorage", "hirsel.guide.hands");
/** Set while this tab has a dog, so that a refresh goes straight back to it. */
export const joined = new Memory("sessionStorage", `hirsel.joined ${location.pathname}`);
export const joinCode = new Memory("sessionStorage", `hirsel.code ${location.pathname}`);
