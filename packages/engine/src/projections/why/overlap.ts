type Timed = readonly [from: number, to: number, ...rest: unknown[]];

/** Both lists are in order. Each part keeps what its span held besides its times. */
export function overlapOf<Span extends Timed>(spans: readonly Span[], within: readonly Timed[]): Span[] {
  const parts: Span[] = [];
  let first = 0;
  for (const span of spans) {
    while ((within[first]?.[1] ?? Number.POSITIVE_INFINITY) <= span[0]) first++;
    let from = span[0];
    for (let index = first; (within[index]?.[0] ?? Number.POSITIVE_INFINITY) < span[1]; index++) {
      const [start, end] = within[index] as Timed;
      const times = [Math.max(from, start), Math.min(span[1], end)] as const;
      if (times[0] < times[1]) parts.push(Object.assign([...span], times) as unknown as Span);
      from = Math.max(from, times[1]);
    }
  }
  return parts;
}
