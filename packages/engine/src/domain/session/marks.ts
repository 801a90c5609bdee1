const FIRST_SIZE = 1024;

/** The first session to show each mark. Every request has one, so a `Map` would take five times the memory. */
export class MarkTable {
  #marks = new Float64Array(FIRST_SIZE);
  /** Each holder plus one, so that 0 is an empty slot. */
  #holders = new Uint32Array(FIRST_SIZE);
  #count = 0;

  /** Returns the mark's first holder, which is the given one if the mark is new. */
  claim(mark: number, holder: number): number {
    const mask = this.#marks.length - 1;
    // A mark is a hash already.
    let slot = mark & mask;
    for (; this.#holders[slot] !== 0; slot = (slot + 1) & mask)
      if (this.#marks[slot] === mark) return (this.#holders[slot] ?? 0) - 1;
    this.#marks[slot] = mark;
    this.#holders[slot] = holder + 1;
    if (++this.#count > mask * 0.75) this.#grow();
    return holder;
  }

  #grow(): void {
    const marks = this.#marks;
    const holders = this.#holders;
    this.#marks = new Float64Array(marks.length * 2);
    this.#holders = new Uint32Array(marks.length * 2);
    this.#count = 0;
    for (let slot = 0; slot < marks.length; slot++)
      if (holders[slot] !== 0) this.claim(marks[slot] ?? 0, (holders[slot] ?? 0) - 1);
  }
}
