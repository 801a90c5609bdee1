// Adds to a post-mortem the answers to further questions: an instant, a comparison, what-if caps and an explanation.

import { Effect } from "effect";
import { sortedBy } from "../../../base/collections.ts";
import type { Run } from "../../../domain/run/run.ts";
import { ALWAYS, isAlways, type Window } from "../../../domain/stay/window.ts";
import type { Piece } from "../../../domain/work/fold.ts";
import { PLAN_MODE } from "../../../domain/workflow/plan-mode.ts";
import type { Limit } from "../../../projections/documents/answers.ts";
import type { Postmortem } from "../../../projections/documents/postmortem.ts";
import { byCost } from "../../../projections/postmortem/findings.ts";
import { postmortemOf } from "../../../projections/postmortem/postmortem.ts";
import { compare, NO_COMPARISON } from "../../../projections/why/compare.ts";
import { compareWork } from "../../../projections/why/compare-work.ts";
import { explain, figureNamed } from "../../../projections/why/explain.ts";
import { type Spender, spendersOf, withoutParts } from "../../../projections/why/spenders.ts";
import { indexTraces } from "../../../projections/why/traces.ts";
import { mayReach, whatIf } from "../../../projections/why/what-if.ts";
import { Installation } from "../../../store/installation.ts";
import { type FoldedHistory, foldHistory } from "../../sessions/fold.ts";
import { tracesOf } from "../../sessions/traces.ts";
import type { Answer, ReplayContext, ReplayRequest } from "../request.ts";
import { TargetError } from "../target.ts";

/** A window chooses the runs and the pieces, which are then taken whole. */
const wholeHistory = ({ inputs, history, window }: ReplayContext) =>
  isAlways(window) ? Effect.succeed(history) : foldHistory(inputs, ALWAYS);

/** Some pieces, each with all its turns, whatever part of it the post-mortem holds. */
const wholeWork = Effect.fnUntraced(function* (history: FoldedHistory, isWanted: (piece: Piece) => boolean) {
  const { adapters } = yield* Installation;
  const wanted = history.pieces.filter(isWanted);
  const served = new Set<unknown>(wanted.flatMap(({ turns }) => turns.map(({ session }) => session)));
  const sessions = history.sessions.filter((session) => served.has(session));
  const ids = new Set(wanted.map(({ id }) => id));
  return postmortemOf({ ...history, sessions, window: ALWAYS, adapters }).work.filter(({ id }) => ids.has(id));
});

const kindOf = ({ stays }: Run): string =>
  JSON.stringify([stays.at(-1)?.session.project, stays.at(-1)?.graph.workflow.name]);

const withComparison = Effect.fnUntraced(function* (postmortem: Postmortem, context: ReplayContext) {
  const { adapters } = yield* Installation;
  const history = yield* wholeHistory(context);
  const { kind } = context.subject;
  const { runs } = history;
  // Plan mode is no process that a team has chosen, so its runs are compared only when one is named.
  const declared = new Map(
    runs.flatMap((run) => (kind === "run" || run.stays[0]?.graph !== PLAN_MODE ? [[run.id, run]] : [])),
  );
  const own =
    kind === "work" ? undefined : declared.get(postmortem.runs.findLast(({ id }) => declared.has(id))?.id ?? "");
  if (!own) {
    const latest = sortedBy(postmortem.work, ({ endedAt }) => [endedAt ?? 0]).at(-1);
    if (!latest) return { ...postmortem, compare: NO_COMPARISON };
    const peers = yield* wholeWork(history, ({ project }) => project === latest.project);
    return { ...postmortem, compare: compareWork(peers, latest.id) };
  }
  const alike = runs.filter((run) => kindOf(run) === kindOf(own));
  const sessions = [...new Set(alike.flatMap(({ stays }) => stays.map(({ session }) => session)))];
  const { comparison, findings } = compare({
    history: postmortemOf({ sessions, runs: alike, pieces: [], window: ALWAYS, adapters }),
    run: own.id,
    entriesInto: (name) =>
      own.stays.flatMap(({ stay }) =>
        stay.step === name ? { ...stay.opened, at: stay.at, what: `It entered ${name}.` } : [],
      ),
  });
  return { ...postmortem, compare: comparison, findings: byCost([...postmortem.findings, ...findings]) };
});

const withWhatIf = Effect.fnUntraced(function* (
  postmortem: Postmortem,
  context: ReplayContext,
  caps: readonly Limit[],
) {
  const { subject, inputs } = context;
  const history = yield* wholeHistory(context);
  const listed = new Set(postmortem.work.map(({ id }) => id));
  const all = spendersOf(postmortem, history, yield* wholeWork(history, ({ id }) => listed.has(id)));
  const paying =
    "id" in subject ? all.filter(({ kind, id }) => kind === subject.kind && id === subject.id) : withoutParts(all);
  const heldTo = ({ kind }: Limit): Spender[] =>
    kind === "usd" ? paying : all.filter(({ run, work }) => (kind === "rounds" ? work : run));
  const reaching = caps.flatMap((cap) => heldTo(cap).filter((spender) => mayReach(spender, cap)));
  const sessions = reaching.flatMap(({ shares }) => shares.map(({ session }) => session));
  const traces = indexTraces(yield* tracesOf(inputs, sessions));
  return { ...postmortem, whatIf: caps.map((cap) => whatIf(heldTo(cap), cap, traces)) };
});

const withExplanation = Effect.fnUntraced(function* (postmortem: Postmortem, context: ReplayContext, name: string) {
  const figure = figureNamed(name, postmortem, context);
  if (typeof figure === "string") return yield* new TargetError({ message: figure });
  const sessions = figure.portions.map(({ session }) => session);
  return {
    ...postmortem,
    explain: explain(figure, indexTraces(yield* tracesOf(context.inputs, sessions)), context.window),
  };
});

export const goFurther = Effect.fnUntraced(function* <Needs>(
  first: Answer,
  { at, caps = [], figure, compare: isCompared }: ReplayRequest,
  within: (window: Window) => Effect.Effect<Answer, Error, Needs>,
) {
  // `at.ts` loads the machines of squads and plans, which no other question needs.
  const answer =
    at === undefined ? first : yield* (yield* Effect.promise(() => import("./at.ts"))).answerAt(first, at, within);
  let postmortem: Postmortem = answer.postmortem;
  if (!isCompared && caps.length === 0 && figure === undefined) return answer;
  const context = yield* answer.open;
  if (isCompared) postmortem = yield* withComparison(postmortem, context);
  if (caps.length > 0) postmortem = yield* withWhatIf(postmortem, context, caps);
  if (figure !== undefined) postmortem = yield* withExplanation(postmortem, context, figure);
  return { ...answer, postmortem } satisfies Answer;
});
