/** A clock that jumps from one appointment to the next, so that hours are played in no time. */
export class Agenda {
  now: number;
  readonly #due: { readonly at: number; readonly act: () => void }[] = [];
  readonly #begun = new Set<string>();

  constructor(start: number) {
    this.now = start;
  }

  at(at: number, act: () => void): void {
    this.#due.push({ at, act });
  }

  after(seconds: number, act: () => void): void {
    this.at(this.now + seconds * 1000, act);
  }

  /** An intent stays in the state until its outcome, and is to be taken up only the first time that it is seen. */
  isNew(intent: string): boolean {
    return this.#begun.size < this.#begun.add(intent).size;
  }

  /** `look` makes the appointments that are called for, at the start and after each one. */
  play(look: () => void): void {
    for (;;) {
      look();
      const next = this.#due.sort((one, other) => one.at - other.at).shift();
      if (!next) return;
      this.now = next.at;
      next.act();
    }
  }
}
