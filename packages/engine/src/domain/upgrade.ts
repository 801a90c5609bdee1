// Stored events are never rewritten, so those of earlier releases are brought to today's shape as they are read.
import type { StopCause } from "./agent/events.ts";
import type { Event } from "./event.ts";

/** Release 0.1.0 stored only these sentences where an event now has a field. */
const CAUSES: readonly (readonly [start: string, StopCause])[] = [
  ["It reached its cap", "cap"],
  ["It reached its time limit", "time"],
  ["It was silent", "silence"],
];
const CHANGED = /^Changed (.+), which it does not own\.$/;

export function upgraded(event: Event): Event {
  if (event.type === "stop-asked" && !event.cause) {
    const cause = CAUSES.find(([start]) => event.reason?.startsWith(start))?.[1];
    return cause ? { ...event, cause } : event;
  }
  if (event.type === "agent-noted" && event.kind === "violation" && !event.changed) {
    const changed = CHANGED.exec(event.text)?.[1];
    return changed ? { ...event, changed } : event;
  }
  return event;
}

/** Decodes an event of the journal. It was checked when it was written or imported. */
export const decodeEvent = (json: string): Event => upgraded(JSON.parse(json));

export const decodeEvents = (json: string): Event[] => (JSON.parse(json) as Event[]).map(upgraded);
