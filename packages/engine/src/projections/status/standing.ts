// An agent's status at an instant. A harness that is killed says nothing, so what is not confirmed expires.
import type { Standing, TripView } from "../documents/board.ts";
import type { Status } from "../documents/status.ts";
import type { Pulse } from "./pulse.ts";

const MINUTE = 60_000;
/** The silence after which a working agent is stalled. A tool may rightly take longer than a model. */
const STALL_MS = { model: 5 * MINUTE, tool: 15 * MINUTE };
/** A stalled agent was probably closed, and so was one that nobody has answered for half a day. */
export const EXPIRY_MS = { stall: 60 * MINUTE, wait: 12 * 60 * MINUTE };

/** Whether a time is so far ahead that its clock was wrong, and says nothing of the present. */
export const isAhead = (at: number, now: number): boolean => at - now > 60 * MINUTE;

/** Drops the refusals that came before the person's last prompt, since the person has seen those. */
export const unseenTrips = ({ promptedAt }: Pulse, trips: readonly TripView[]): TripView[] =>
  trips.filter(({ enforced, at }) => !enforced || (at ?? 0) >= (promptedAt ?? 0));

export function standingOf(pulse: Pulse, trips: readonly TripView[], now: number): Standing {
  const { activity, since, lastSeenAt, lastRequestAt } = pulse;
  const silence = lastSeenAt === null || isAhead(lastSeenAt, now) ? Number.POSITIVE_INFINITY : now - lastSeenAt;
  const is = (status: Status, from = since, needsPerson = false): Standing => ({
    status,
    waitingFor: null,
    needsPerson,
    since: from,
  });
  const waits = (wait: Standing["waitingFor"], from = since): Standing =>
    silence > EXPIRY_MS.wait
      ? is("idle", lastSeenAt)
      : { status: "waiting", waitingFor: wait, needsPerson: wait !== "usage limit", since: from };

  if (activity === "done") return is("done");
  const stop = trips.findLast(({ enforced }) => enforced);
  // A refused door leaves the agent free to do something else.
  const goesOn = activity === "working" && (lastRequestAt ?? 0) > (stop?.at ?? 0);
  if (stop && !goesOn) return waits("brake", stop.at);

  switch (activity) {
    case "idle":
      return is("idle");
    case "failed":
      return is("failed", since, silence <= EXPIRY_MS.wait);
    case "starting":
      return is(silence > STALL_MS.model ? "idle" : "starting");
    case "working":
      if (silence > EXPIRY_MS.stall) return is("idle", lastSeenAt);
      if (silence > STALL_MS[pulse.tool === null ? "model" : "tool"]) return is("stalled", lastSeenAt, true);
      return is("working", since, trips.length > 0);
    default:
      return waits(activity);
  }
}

const ORDER: readonly Status[] = ["waiting", "failed", "stalled", "working", "starting", "idle"];

/** Ranks agents: first those that need a person, longest waiting first, then the busy by their start, then the rest. */
export function urgencyOf({ status, needsPerson, since }: Standing, startedAt: number | null): number[] {
  if (needsPerson) return [0, ORDER.indexOf(status), since ?? 0];
  return isActive(status) ? [1, 0, startedAt ?? 0] : [2, 0, -(since ?? 0)];
}

export const isActive = (status: Status): boolean =>
  status === "starting" || status === "working" || status === "waiting" || status === "stalled";
