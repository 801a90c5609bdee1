/** From `since`, included, to `until`, excluded, in epoch milliseconds. */
export interface Window {
  readonly since: number;
  readonly until: number;
}

export const ALWAYS: Window = { since: Number.NEGATIVE_INFINITY, until: Number.POSITIVE_INFINITY };

export const isAlways = ({ since, until }: Window): boolean => since === ALWAYS.since && until === ALWAYS.until;

/** An instant that is unknown is inside no window but `ALWAYS`. */
export function isInside(window: Window, at: number | null): boolean {
  return at === null ? isAlways(window) : at >= window.since && at < window.until;
}
