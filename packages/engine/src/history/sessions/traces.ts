// Reads sessions again with their tool calls, for the questions that need them.

import { Effect } from "effect";
import type { Item } from "../../domain/stay/ledger.ts";
import { parentAmong, type Track } from "../../domain/stay/track.ts";
import { ALWAYS, type Window } from "../../domain/stay/window.ts";
import { type Trace, traceOf } from "../../projections/postmortem/trace.ts";
import { type Examination, examine } from "../../projections/why/examine.ts";
import { snapshot } from "../../store/journal/snapshots.ts";
import { type FoldInputs, familyRevision, isCut, placeIn, sessionsOf, snapshotKey } from "./fold.ts";
import type { Family } from "./session-index.ts";

interface SessionId {
  readonly harness: string;
  readonly id: string;
}

const keyOf = (harness: string, id: string): string => `${harness} ${id}`;

function familiesOf({ families }: FoldInputs, sessions: readonly SessionId[]) {
  const wanted = new Set(sessions.map(({ harness, id }) => keyOf(harness, id)));
  return {
    families: families.filter((family) => family.some(({ harness, id }) => wanted.has(keyOf(harness, id)))),
    isWanted: ({ harness, session }: Pick<Trace, "harness" | "session">): boolean =>
      wanted.has(keyOf(harness, session)),
  };
}

export const traceFamily = Effect.fnUntraced(function* (
  family: Family,
  inputs: FoldInputs,
  itemise?: (item: Item, stay: string, session: string) => void,
) {
  const prices = yield* inputs.prices.list;
  const sessions = yield* sessionsOf(family, inputs.narrow);
  return sessions.map((session) => {
    const parent = parentAmong(sessions, session);
    const workflows = inputs.workflowsOf(placeIn(family, session).project);
    return traceOf(session, parent, workflows, prices, itemise && ((item, stay) => itemise(item, stay, session.id)));
  });
});

export const tracesOf = Effect.fnUntraced(function* (inputs: FoldInputs, sessions: readonly SessionId[]) {
  const { families, isWanted } = familiesOf(inputs, sessions);
  return (yield* Effect.forEach(families, (family) => traceFamily(family, inputs))).flat().filter(isWanted);
});

const cachedExaminations = (family: Family, inputs: FoldInputs, traces: ReturnType<typeof traceFamily>) => {
  const examineAll = Effect.map(traces, (all) => all.map((trace) => examine(trace, ALWAYS)));
  return snapshot(`examined ${snapshotKey(family, inputs)}`, familyRevision(family, inputs), examineAll);
};

/** With these inputs, a session that has to be folded is examined in the same pass. */
export const examining = (inputs: FoldInputs): FoldInputs => ({
  ...inputs,
  track: Effect.fnUntraced(function* (family) {
    const traces = yield* traceFamily(family, inputs);
    yield* cachedExaminations(family, inputs, Effect.succeed(traces));
    return traces.map(({ track }) => track);
  }),
});

export const examinationsOf = Effect.fnUntraced(function* (
  inputs: FoldInputs,
  sessions: readonly (SessionId & Pick<Track, "startedAt" | "endedAt">)[],
  window: Window,
) {
  const { families, isWanted } = familiesOf(inputs, sessions);
  const cut = new Set(sessions.flatMap((one) => (isCut(window, one) ? keyOf(one.harness, one.id) : [])));
  const all: Examination[] = [];
  for (const family of families) {
    const examinations = family.some(({ harness, id }) => cut.has(keyOf(harness, id)))
      ? (yield* traceFamily(family, inputs)).map((trace) => examine(trace, window))
      : yield* cachedExaminations(family, inputs, traceFamily(family, inputs));
    for (const examination of examinations) if (isWanted(examination)) all.push(examination);
  }
  return all;
});
