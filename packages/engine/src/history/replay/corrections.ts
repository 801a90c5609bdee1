// A person's word on which stays make a run. It is kept as an event, and applies at every later replay.
import { Effect } from "effect";
import { sortedBy } from "../../base/collections.ts";
import type { Event } from "../../domain/event.ts";
import type { Run } from "../../domain/run/run.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { postmortemOf } from "../../projections/postmortem/postmortem.ts";
import { catchUp, listHistory } from "../../store/ingest/catch-up.ts";
import { Journal } from "../../store/journal/journal.ts";
import { CORRECTIONS } from "../sessions/fold.ts";
import { openSessionIndex, scopeAround } from "../sessions/session-index.ts";
import { findTarget, type Target, TargetError } from "./target.ts";

export const findAll = Effect.fnUntraced(function* (folder: string, wanted: readonly string[], kind: Target["kind"]) {
  yield* catchUp(yield* listHistory);
  const archive = yield* openSessionIndex(folder);
  const found = yield* Effect.forEach(wanted, (name) =>
    findTarget(archive, scopeAround(archive.here), ALWAYS, name, kind),
  );
  return found.map(({ target }) => target);
});

const findRuns = (folder: string, wanted: readonly string[]) =>
  Effect.map(findAll(folder, wanted, "run"), (found) => found.flatMap((one) => (one.kind === "run" ? one.run : [])));

const record = Effect.fnUntraced(function* (stays: Run["stays"], joins: (stay: string) => string | null) {
  const events = stays.map(({ stay }): Event => ({ type: "run-corrected", stay: stay.id, joins: joins(stay.id) }));
  yield* (yield* Journal).decide(CORRECTIONS, () => events);
});

/** The stay with that number in the run's post-mortem, and all after it, become a run of their own. */
export const splitRun = Effect.fnUntraced(function* (folder: string, wanted: string, number: number) {
  const [run] = yield* findRuns(folder, [wanted]);
  const sessions = [...new Set(run?.stays.map(({ session }) => session))];
  const listed = run
    ? postmortemOf({ sessions, runs: [run], pieces: [], only: run, window: ALWAYS, adapters: [] }).runs[0]?.stays
    : undefined;
  const index = run?.stays.findIndex(({ stay }) => stay.id === listed?.[number - 1]) ?? -1;
  const first = run?.stays[index]?.stay.id;
  if (!run || first === undefined || index === 0) {
    const message = `Run ${run?.id} cannot be split at stay ${number}. Give the number of a step after its first, from \`escouade replay ${run?.id}\`.`;
    return yield* new TargetError({ message });
  }
  yield* record(run.stays.slice(index), (stay) => (stay === first ? null : first));
  return { runs: [run.id, first] };
});

/** The later run becomes part of the earlier one. */
export const joinRuns = Effect.fnUntraced(function* (folder: string, one: string, other: string) {
  const found = yield* findRuns(folder, [one, other]);
  const [earlier, later] = sortedBy(found, ({ stays: [first] }) => [
    first?.stay.at ?? 0,
    first?.session.harness ?? "",
    first?.session.id ?? "",
  ]);
  const homeOf = ({ stays: [first] }: Run): string => `${first?.session.project} ${first?.graph.workflow.id}`;
  if (!earlier || !later || earlier.id === later.id)
    return yield* new TargetError({ message: "Those are one run already. Give two runs." });
  if (homeOf(earlier) !== homeOf(later)) {
    return yield* new TargetError({
      message: `Runs ${earlier.id} and ${later.id} cannot be joined: they are not of one workflow in one project.`,
    });
  }
  yield* record(later.stays, () => earlier.id);
  return { runs: [earlier.id] };
});
