import type { Window } from "../../domain/stay/window.ts";

/** The day that holds an instant, in local time like replay's days. */
export function dayAround(at: number): Window {
  const since = new Date(at).setHours(0, 0, 0, 0);
  return { since, until: new Date(since).setHours(24) };
}

export const daySubject = (at: number): string => String(dayAround(at).since);
