// Records a person's corrections: which stays make a run, which turns make a piece of work, and which turns are rework.
// They are kept as events, and apply at every later replay.
import { Effect } from "effect";
import { sortedBy } from "../../base/collections.ts";
import type { EventOf } from "../../domain/event.ts";
import type { Run } from "../../domain/run/run.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import type { Correction } from "../../domain/work/corrections.ts";
import type { Piece } from "../../domain/work/fold.ts";
import { postmortemOf } from "../../projections/postmortem/postmortem.ts";
import { catchUp, listHistory } from "../../store/ingest/catch-up.ts";
import { Journal } from "../../store/journal/journal.ts";
import { findTarget, type Target, TargetError } from "../replay/target.ts";
import { CORRECTIONS } from "../sessions/fold.ts";
import { openSessionIndex, scopeAround } from "../sessions/session-index.ts";

function findAll<Kind extends Target["kind"], Names extends string[]>(folder: string, kind: Kind, ...names: Names) {
  return Effect.gen(function* () {
    yield* catchUp(yield* listHistory);
    const index = yield* openSessionIndex(folder);
    const scope = scopeAround(index.here);
    const found = yield* Effect.forEach(names as string[], (name) => findTarget(index, scope, ALWAYS, name, kind));
    return found.map(({ target }) => target) as { [Index in keyof Names]: Extract<Target, { kind: Kind }> };
  });
}

export const recordCorrections = (events: readonly Correction[]) =>
  Effect.flatMap(Effect.service(Journal), (journal) => journal.decide(CORRECTIONS, () => events));

const refuse = (message: string): TargetError => new TargetError({ message });

const placeOf = ({ project }: { readonly project: string | null }) => (project === null ? {} : { project });

const pins = (stays: Run["stays"], joins: (stay: string) => string | null): Correction[] =>
  stays.map(({ stay, session }) => ({
    type: "run-corrected",
    ...placeOf(session),
    stay: stay.id,
    joins: joins(stay.id),
  }));

/** The stay with that number in the run's post-mortem, and all after it, become a run of their own. */
export const splitRun = Effect.fnUntraced(function* (folder: string, wanted: string, number: number) {
  const [{ run }] = yield* findAll(folder, "run", wanted);
  const sessions = [...new Set(run.stays.map(({ session }) => session))];
  const [view] = postmortemOf({ sessions, runs: [run], pieces: [], only: run, window: ALWAYS, adapters: [] }).runs;
  const index = run.stays.findIndex(({ stay }) => stay.id === view?.stays[number - 1]);
  const first = run.stays[index]?.stay.id;
  if (first === undefined || index === 0)
    return yield* refuse(
      `Run ${run.id} cannot be split at stay ${number}. Give the number of a step after its first, from \`escouade replay ${run.id}\`.`,
    );
  yield* recordCorrections(pins(run.stays.slice(index), (stay) => (stay === first ? null : first)));
  return { runs: [run.id, first] };
});

/** The later run becomes part of the earlier one. */
export const joinRuns = Effect.fnUntraced(function* (folder: string, one: string, other: string) {
  const found = (yield* findAll(folder, "run", one, other)).map(({ run }) => run);
  const [earlier, later] = sortedBy(found, ({ stays: [first] }) => [
    first?.stay.at ?? 0,
    first?.session.harness ?? "",
    first?.session.id ?? "",
  ]);
  const homeOf = ({ stays: [first] }: Run): string => `${first?.session.project} ${first?.graph.workflow.id}`;
  if (!earlier || !later || earlier.id === later.id) return yield* refuse("Those are one run already. Give two runs.");
  if (homeOf(earlier) !== homeOf(later))
    return yield* refuse(
      `Runs ${earlier.id} and ${later.id} cannot be joined: they are not of one workflow in one project.`,
    );
  yield* recordCorrections(pins(later.stays, () => earlier.id));
  return { runs: [earlier.id] };
});

const idsOf = (turns: Piece["turns"]): string[] => turns.map(({ id }) => id);

const noSuchTurn = ({ id, turns }: Piece, number: number, from: number): TargetError =>
  refuse(
    from > turns.length
      ? `The piece of work ${id} has only one turn, so it cannot be split.`
      : `The piece of work ${id} has no turn ${number}${from > 1 ? " to split at" : ""}. Give one from ${from} to ${turns.length}, as \`escouade replay ${id} --turns\` numbers them.`,
  );

/** The turn with that number, and all after it, become a piece of their own. */
export const splitWork = Effect.fnUntraced(function* (folder: string, wanted: string, number: number) {
  const [{ piece }] = yield* findAll(folder, "work", wanted);
  if (number < 2 || number > piece.turns.length) return yield* noSuchTurn(piece, number, 2);
  const turns = idsOf(piece.turns.slice(number - 1));
  yield* recordCorrections([{ type: "work-split", ...placeOf(piece), turns }]);
  return { work: [piece.id, ...turns.slice(0, 1)] };
});

/** The joined piece has the id of the one that began first. */
export const joinWork = Effect.fnUntraced(function* (folder: string, one: string, other: string) {
  const [{ piece: first }, { piece: second }] = yield* findAll(folder, "work", one, other);
  if (first.id === second.id) return yield* refuse("Those are one piece of work already. Give two.");
  if (first.project !== second.project)
    return yield* refuse(`The pieces ${first.id} and ${second.id} cannot be joined: they are in two projects.`);
  const turns = idsOf([...first.turns, ...second.turns].sort((a, b) => a.rank - b.rank));
  yield* recordCorrections([{ type: "work-joined", ...placeOf(first), turns }]);
  return { work: turns.slice(0, 1) };
});

/** With no cause, the turns are marked as no rework. */
export const markWork = Effect.fnUntraced(function* (
  folder: string,
  wanted: string,
  numbers: readonly number[],
  cause: EventOf<"rework-marked">["cause"],
) {
  const [{ piece }] = yield* findAll(folder, "work", wanted);
  const missing = numbers.find((number) => !piece.turns[number - 1]);
  if (missing !== undefined) return yield* noSuchTurn(piece, missing, 1);
  const turns = idsOf(numbers.flatMap((number) => piece.turns[number - 1] ?? []));
  yield* recordCorrections(turns.map((turn) => ({ type: "rework-marked", ...placeOf(piece), turn, cause })));
  return { work: [piece.id], turns: numbers, cause };
});
