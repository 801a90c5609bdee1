// Finds the piece of work, session, run, squad or plan that a user means by an id, the start of one, or a name.

import { Clock, Data, Effect } from "effect";
import { sortedBy } from "../../base/collections.ts";
import type { PlacedTrack, Run } from "../../domain/run/run.ts";
import type { Window } from "../../domain/stay/window.ts";
import { isRequest } from "../../domain/work/doors.ts";
import type { Piece } from "../../domain/work/fold.ts";
import { nameOf } from "../../projections/postmortem/runs.ts";
import { isAhead } from "../../projections/status/standing.ts";
import type { KnownSquad } from "../orchestrated/known-squad.ts";
import { type FoldedHistory, foldHistory, foldInputsOf } from "../sessions/fold.ts";
import { EVERYWHERE, type Scope, type SessionIndex } from "../sessions/session-index.ts";
import { type KnownPlan, plansIn } from "./plans.ts";
import { squadsIn } from "./squads.ts";

const MAX_LISTED = 8;

export class TargetError extends Data.TaggedError("TargetError")<{ readonly message: string }> {}

export const ambiguity = (wanted: string, found: readonly string[]): TargetError =>
  new TargetError({
    message: [`"${wanted}" matches ${found.length}. Give one of their ids:`, ...found.slice(0, MAX_LISTED)].join(
      "\n  ",
    ),
  });

export type Target =
  | { readonly kind: "work"; readonly piece: Piece }
  | { readonly kind: "session"; readonly session: PlacedTrack }
  | { readonly kind: "run"; readonly run: Run }
  | { readonly kind: "squad"; readonly squad: KnownSquad }
  | { readonly kind: "plan"; readonly plan: KnownPlan };

/** A target's id, and then its names. */
function labelsOf(target: Target): [id: string, ...names: string[]] {
  switch (target.kind) {
    case "work":
      return [target.piece.id, target.piece.name];
    case "run":
      return [target.run.id, nameOf(target.run)];
    case "squad":
      return [target.squad.id, target.squad.name];
    case "plan":
      return [target.plan.id, target.plan.title, target.plan.name];
    default:
      return [target.session.id, target.session.title ?? ""];
  }
}

export const idOf = (target: Target): string => labelsOf(target)[0];

/** Among targets with one name, the larger whole is meant. A run that only borrows its piece's name ranks after it. */
function rankOf(target: Target): number {
  if (target.kind === "run") return isRequest(target.run.stays[0]?.stay.args ?? "") ? 1 : 3;
  return { squad: 0, plan: 0, work: 2, session: 4 }[target.kind];
}

/** The targets that match best: by id, else by name, else by the start of an id, else by a part of a name. */
function matches(
  wanted: string,
  { sessions, runs, pieces }: FoldedHistory,
  { squads, plans }: { readonly squads: readonly KnownSquad[]; readonly plans: readonly KnownPlan[] },
  kind: Target["kind"] | undefined,
  now: number,
): Target[] {
  if (wanted === "last") {
    const past = (at: number | null | undefined): number => (!at || isAhead(at, now) ? 0 : at);
    const session = sortedBy(sessions, ({ endedAt, stays, id }) => [Number(stays.length > 0), past(endedAt), id]).at(
      -1,
    );
    const run = sortedBy(runs, (candidate) => [past(candidate.horizon), candidate.id]).at(-1);
    const piece = sortedBy(pieces, ({ turns, id }) => [past(turns.at(-1)?.endedAt), id]).at(-1);
    if (kind === "work") return piece ? [{ kind, piece }] : [];
    if (kind === "run") return run ? [{ kind, run }] : [];
    return session ? [{ kind: "session", session }] : [];
  }
  const all = [
    ...squads.map((squad): Target => ({ kind: "squad", squad })),
    ...plans.map((plan): Target => ({ kind: "plan", plan })),
    ...pieces.map((piece): Target => ({ kind: "work", piece })),
    ...runs.map((run): Target => ({ kind: "run", run })),
    ...sessions.map((session): Target => ({ kind: "session", session })),
  ].filter((target) => (kind ?? target.kind) === target.kind);
  const text = wanted.toLowerCase();
  const named = (fits: (name: string) => boolean) =>
    [0, 1, 2, 3, 4].map(
      (rank) => (target: Target) =>
        rankOf(target) === rank &&
        labelsOf(target)
          .slice(1)
          .some((label) => fits(label.toLowerCase())),
    );
  const tests: ((target: Target) => boolean)[] = [
    (target) => idOf(target) === wanted,
    ...named((name) => name === text),
    (target) => idOf(target).startsWith(wanted),
    ...named((name) => name.includes(text)),
  ];
  return tests.map((test) => all.filter(test)).find((found) => found.length > 0) ?? [];
}

/** Looks in the scope first, then everywhere. `last` stays within the scope. */
export const findTarget = Effect.fnUntraced(function* (
  index: SessionIndex,
  scope: Scope,
  window: Window,
  wanted: string,
  kind?: Target["kind"],
) {
  const now = yield* Clock.currentTimeMillis;
  const search = Effect.fnUntraced(function* (within: Scope) {
    const inputs = yield* foldInputsOf(index, within);
    const history = yield* foldHistory(inputs, window);
    const squads = yield* squadsIn(index, within, history.sessions);
    const plans = yield* plansIn(index, within);
    return { found: matches(wanted, history, { squads, plans }, kind, now), ...history, squads, plans, inputs };
  });
  const near = yield* search(scope);
  const { found, ...around } =
    near.found.length > 0 || scope === EVERYWHERE || wanted === "last" ? near : yield* search(EVERYWHERE);
  const [target] = found;
  if (!target) {
    const noun = kind === "work" ? "piece of work" : kind;
    const what = noun ?? "piece of work, session, run, squad, plan or transcript";
    const missing = wanted === "last" ? `There is no ${noun ?? "session"} here yet` : `No ${what} matches "${wanted}"`;
    return yield* new TargetError({ message: `${missing}. \`escouade replay --all\` lists what there is.` });
  }
  if (found.length > 1)
    return yield* ambiguity(
      wanted,
      found.map((one) => `${one.kind} ${idOf(one)}  ${labelsOf(one)[1]}`),
    );
  return { target, ...around };
});
