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
import { type KnownPlan, plansIn } from "../orchestrated/plans.ts";
import { squadsIn } from "../orchestrated/squads.ts";
import { type FoldedHistory, foldHistory } from "../sessions/fold.ts";
import { EVERYWHERE, type Scope, type SessionIndex } from "../sessions/session-index.ts";
import { replayInputsOf } from "../workflow-usage/with-mined.ts";

const MAX_LISTED = 8;

export class TargetError extends Data.TaggedError("TargetError")<{ readonly message: string }> {}

export function ambiguity(wanted: string, found: readonly string[]): TargetError {
  const lines = [`"${wanted}" matches ${found.length}. Give one of their ids:`, ...found.slice(0, MAX_LISTED)];
  return new TargetError({ message: lines.join("\n  ") });
}

export type Target = { readonly id: string; readonly names: readonly string[] } & (
  | { readonly kind: "work"; readonly piece: Piece }
  | { readonly kind: "session"; readonly session: PlacedTrack }
  | { readonly kind: "run"; readonly run: Run }
  | { readonly kind: "squad"; readonly squad: KnownSquad }
  | { readonly kind: "plan"; readonly plan: KnownPlan }
);

const targetsIn = ({ sessions, runs, pieces }: FoldedHistory, squads: KnownSquad[], plans: KnownPlan[]): Target[] => [
  ...squads.map((squad): Target => ({ kind: "squad", id: squad.id, names: [squad.name], squad })),
  ...plans.map((plan): Target => ({ kind: "plan", id: plan.id, names: [plan.title, plan.name], plan })),
  ...pieces.map((piece): Target => ({ kind: "work", id: piece.id, names: [piece.name], piece })),
  ...runs.map((run): Target => ({ kind: "run", id: run.id, names: [nameOf(run)], run })),
  ...sessions.map((session): Target => ({ kind: "session", id: session.id, names: [session.title ?? ""], session })),
];

/** Among targets with one name, the larger whole is meant. A run that only borrows its piece's name ranks after it. */
function rankOf(target: Target): number {
  if (target.kind === "run") return isRequest(target.run.stays[0]?.stay.args ?? "") ? 1 : 3;
  return { squad: 0, plan: 0, work: 2, session: 4 }[target.kind];
}

/** A session with stays beats one with none, and a time in the future counts as no time. */
function latest(targets: readonly Target[], now: number): Target[] {
  const past = (at: number | null | undefined): number => (!at || isAhead(at, now) ? 0 : at);
  return sortedBy(targets, (one) => {
    if (one.kind === "session") return [Number(one.session.stays.length > 0), past(one.session.endedAt), one.id];
    if (one.kind === "run") return [past(one.run.horizon), one.id];
    return [one.kind === "work" ? past(one.piece.turns.at(-1)?.endedAt) : 0, one.id];
  }).slice(-1);
}

/** The targets that match best: by id, else by name, else by the start of an id, else by a part of a name. */
function bestMatches(targets: readonly Target[], wanted: string): Target[] {
  const text = wanted.toLowerCase();
  const named = (fits: (name: string) => boolean) =>
    [0, 1, 2, 3, 4].map(
      (rank) => (one: Target) => rankOf(one) === rank && one.names.some((name) => fits(name.toLowerCase())),
    );
  const tests: ((target: Target) => boolean)[] = [
    ({ id }) => id === wanted,
    ...named((name) => name === text),
    ({ id }) => id.startsWith(wanted),
    ...named((name) => name.includes(text)),
  ];
  return tests.map((test) => targets.filter(test)).find((found) => found.length > 0) ?? [];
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
    const inputs = yield* replayInputsOf(index, within);
    const history = yield* foldHistory(inputs, window);
    const squads = yield* squadsIn(index, within, history.sessions);
    const plans = yield* plansIn(index, within);
    const only = kind ?? (wanted === "last" ? "session" : undefined);
    const targets = targetsIn(history, squads, plans).filter((one) => only === undefined || one.kind === only);
    return { found: wanted === "last" ? latest(targets, now) : bestMatches(targets, wanted), history, squads, inputs };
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
  const choices = found.map((one) => `${one.kind} ${one.id}  ${one.names[0]}`);
  return choices.length > 1 ? yield* ambiguity(wanted, choices) : { target, ...around };
});
