// One piece of work against the earlier ones of its project.

import type { Comparison, Measures } from "../documents/answers.ts";
import type { WorkView } from "../documents/work.ts";
import { COSTS_UNKNOWN, ENOUGH, MAX_EARLIER, medianOf, mediansOf, NO_COMPARISON, tooFew } from "./compare.ts";

function measuresOf(piece: WorkView): Measures {
  const { costUsd, unpricedRequests, activeMs, reworkUsd, reworkUnknownUsd, reworkMs, rounds } = piece;
  const isJudged = reworkUnknownUsd === 0 && (reworkUsd ?? reworkMs ?? rounds[0]) !== undefined;
  return {
    costUsd: unpricedRequests > 0 ? null : costUsd,
    activeMs,
    returns: rounds.filter(({ cause }) => cause === "return").length,
    reworkUsd: isJudged && unpricedRequests === 0 ? reworkUsd : null,
    rounds: isJudged ? rounds.length : null,
  };
}

/** `all` are a project's whole pieces, oldest first. Pieces differ too much in size for the result to be a finding. */
export function compareWork(all: readonly WorkView[], id: string): Comparison {
  const own = all.find((piece) => piece.id === id);
  if (!own) return NO_COMPARISON;
  // A piece that wrote nothing is a question or a job, and would make any real work look dear.
  const earlier = all
    .slice(0, all.indexOf(own))
    .filter(({ startedAt, filesWritten }) => startedAt !== null && (filesWritten > 0 || own.filesWritten === 0))
    .slice(-MAX_EARLIER);
  const measures = measuresOf(own);
  const others = earlier.map(measuresOf);
  const median = { ...mediansOf(others), rounds: medianOf(others.flatMap(({ rounds }) => rounds ?? [])) };
  const few =
    own.startedAt === null
      ? "This piece of work has no times, so which came before it is not known."
      : earlier.length === 0
        ? "There is no earlier piece of work in this project."
        : tooFew(earlier.length, "earlier piece");
  const isPriced = earlier.length === 0 || (measures.costUsd !== null && median.costUsd !== null);
  return {
    ...NO_COMPARISON,
    work: own.id,
    earlier: earlier.map((piece) => piece.id),
    overall: { own: measures, median, runs: earlier.length },
    unanswered: [...(earlier.length < ENOUGH ? [few] : []), ...(isPriced ? [] : [COSTS_UNKNOWN])],
  };
}
