/** A map that forgets its oldest entries, so that no stream can make it grow without end. The newest always stays. */
export class BoundedMap<Value> {
  readonly #entries = new Map<string, { readonly value: Value; readonly weight: number }>();
  readonly #capacity: number;
  #weight = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  entries(): [key: string, value: Value][] {
    return Array.from(this.#entries, ([key, { value }]) => [key, value]);
  }

  set(key: string, value: Value, weight = 1): void {
    this.take(key);
    for (const oldest of this.#entries.keys()) {
      if (this.#weight + weight <= this.#capacity) break;
      this.take(oldest);
    }
    this.#entries.set(key, { value, weight });
    this.#weight += weight;
  }

  take(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    this.#weight -= entry?.weight ?? 0;
    return entry?.value;
  }
}
