// All that a post-mortem takes from a session's tool calls. It is plain JSON, so that it can be kept as a snapshot,
// and it grows with the session's turns and mishaps, not with its requests.
import { isInside, type Window } from "../../domain/stay/window.ts";
import { isOf, type Trace } from "../postmortem/trace.ts";
import { lostCaches } from "./cache.ts";
import { largeContexts } from "./context.ts";
import { type EditOrCheck, inOrder, lastChecksOf } from "./edits-and-checks.ts";
import { toolErrors } from "./errors.ts";
import { type Incident, threadsOf } from "./incident.ts";
import { timelinesOf } from "./lanes.ts";
import { failingCommands, rewrittenFiles } from "./thrash.ts";
import { type Stint, stintsOf } from "./time-split.ts";
import { type TurnNote, turnNotesOf } from "./turn-notes.ts";

export interface Examination {
  readonly harness: string;
  readonly session: string;
  /** The stints of the session's own agent. */
  readonly stints: readonly Stint[];
  readonly incidents: readonly Incident[];
  readonly turns: readonly TurnNote[];
  /** The last edits, and the checks that followed them, in order. */
  readonly trail: readonly EditOrCheck[];
  readonly showsOutcomes: boolean;
}

/** Any window that holds the whole session gives the same examination. */
export function examine(trace: Trace, window: Window): Examination {
  const threads = threadsOf(trace);
  const own = threads.find(({ agent }) => agent === undefined);
  const recorded = new Set(threads.flatMap(({ moments }) => moments.find(isOf("tool-ended"))?.role ?? []));
  const finders = [failingCommands, rewrittenFiles, toolErrors, lostCaches, largeContexts];
  const incidents = threads.flatMap((thread) => finders.flatMap((find) => find(thread, window)));
  return {
    harness: trace.harness,
    session: trace.session,
    stints: stintsOf(timelinesOf(trace)[0]?.spans ?? [], window),
    incidents: incidents.filter(({ evidence }) => isInside(window, evidence[0]?.at ?? null)),
    turns: own ? turnNotesOf(own, window) : [],
    trail: inOrder(threads.flatMap((thread) => lastChecksOf(thread, recorded))),
    showsOutcomes: trace.moments.some(isOf("tool-ended")) || !trace.moments.some(isOf("tool-called")),
  };
}
