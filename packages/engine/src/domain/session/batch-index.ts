// What is worked out from a batch of observations and stored beside them, to be read without them.

import { hash } from "../../base/text/hash.ts";
import type { Observation } from "../../harness/observation.ts";

export interface BatchPlace {
  readonly cwd: string;
  readonly repository?: string | undefined;
  readonly remote?: string | undefined;
  readonly commit?: string | undefined;
  readonly at: number | null;
  readonly isSubagent: boolean;
  /** The folders that the session changed into. */
  readonly entered?: readonly string[];
  /** Those of `entered` that the session itself was moved to. */
  readonly movedTo?: readonly string[];
  /** The batch does not say where the session began, and `cwd` is only the first of `entered`. */
  readonly isLater?: true;
  /** The session of another harness that this one was imported from. A batch that says no more has an empty `cwd`. */
  readonly original?: string;
}

export interface BatchIndex {
  readonly place: BatchPlace | null;
  /** The time of the batch's latest activity. */
  readonly lastAt: number | null;
  /** Hashes of what two sessions share when one copies or launches the other. A false match costs only time. */
  readonly marks: Float64Array;
}

/** `writtenAt` is when the source last changed, for a harness that does not time its facts. */
export function indexBatch(
  harness: string,
  session: string,
  observations: readonly Observation[],
  writtenAt: number | null,
): BatchIndex {
  const markOf = (id: string): number => hash(`${harness} ${id}`);
  const marks = new Set([markOf(session)]);
  let place: BatchPlace | null = null;
  let lastAt = writtenAt;
  let original: string | undefined;
  const folders = new Set<string>();
  const moves = new Set<string>();
  for (const fact of observations) {
    if (fact.at !== null && (lastAt === null || fact.at > lastAt)) lastAt = fact.at;
    if (fact.type === "request-made" || fact.type === "turn-started") marks.add(hash(fact.key));
    else if (fact.type === "history-copied" && fact.from) marks.add(markOf(fact.from));
    else if (fact.type === "subagent-started" && fact.agent) marks.add(markOf(fact.agent));
    else if (fact.type === "work-started" && fact.child) marks.add(markOf(fact.child));
    else if (fact.type === "subagent-launched" && fact.apart && fact.task) marks.add(markOf(fact.task));
    else if (fact.type === "place-changed" && fact.folder) {
      folders.add(fact.folder);
      if (fact.moved && fact.agent === undefined) moves.add(fact.folder);
    } else if (fact.type === "session-seen") {
      if (fact.task) marks.add(markOf(fact.task));
      original ??= fact.original;
      if (fact.parent) marks.add(markOf(fact.parent));
      const isSubagent = fact.agent !== undefined;
      if (fact.cwd && (!place || (place.isSubagent && !isSubagent))) {
        const { cwd, repository, remote, commit, at } = fact;
        place = { cwd, repository, remote, commit, at, isSubagent };
      }
    }
  }
  const entered = [...folders];
  if (entered[0]) place = { ...(place ?? { cwd: entered[0], at: null, isSubagent: false, isLater: true }), entered };
  if (place && moves.size > 0) place = { ...place, movedTo: [...moves] };
  if (original) place = { ...(place ?? { cwd: "", at: null, isSubagent: false, isLater: true }), original };
  return { place, lastAt, marks: Float64Array.from(marks) };
}
