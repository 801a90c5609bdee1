// A post-mortem that stops at an instant, with what was true then.

import { Effect } from "effect";
import { plural } from "../../../base/text/plural.ts";
import { maskTexts } from "../../../base/text/texts.ts";
import type { SquadEvent } from "../../../domain/squad/events.ts";
import { SQUAD } from "../../../domain/squad/kind.ts";
import { ALWAYS, type Window } from "../../../domain/stay/window.ts";
import type { PlanEvent } from "../../../domain/wave/events.ts";
import { PLAN } from "../../../domain/wave/kind.ts";
import type { InstantView, TeamAt, WorkAt } from "../../../projections/documents/answers.ts";
import type { Postmortem } from "../../../projections/documents/postmortem.ts";
import { hasTimes } from "../../../projections/why/clocks.ts";
import { agentAt, onDayOf, type Period, runAt, type Scene, type TimeOfDay } from "../../../projections/why/instant.ts";
import { namesIn } from "../../../projections/why/names.ts";
import { planAt, squadAt } from "../../../projections/why/team-instant.ts";
import { indexTraces } from "../../../projections/why/traces.ts";
import { Journal } from "../../../store/journal/journal.ts";
import { tracesOf } from "../../sessions/traces.ts";
import type { Answer } from "../request.ts";

type Timed = { readonly startedAt: number | null } & (
  | { readonly endedAt: number | null }
  | { readonly elapsedMs: number | null }
);

function periodOf(one: Timed): Period | undefined {
  const { startedAt } = one;
  if (startedAt === null) return undefined;
  return [startedAt, "endedAt" in one ? (one.endedAt ?? startedAt) : startedAt + (one.elapsedMs ?? 0)];
}

/** The period of a whole post-mortem. A run's sessions may hold other work too, so this goes by their stays. */
function periodOfAll({ sessions, squads, plans }: Postmortem): Period | undefined {
  const stays = sessions.filter(hasTimes).flatMap((session) => session.stays);
  return [...stays, ...squads, ...plans].reduce((whole: Period | undefined, one) => {
    const own = periodOf(one);
    return own && whole ? [Math.min(own[0], whole[0]), Math.max(own[1], whole[1])] : (own ?? whole);
  }, undefined);
}

function unansweredIn({ sessions, squads }: Postmortem): string[] {
  const untimed = sessions.filter((session) => !hasTimes(session)).length;
  const observed = squads.filter(({ source }) => source !== "journal").length;
  return [
    ...(untimed > 0 ? [`What was true then is not known of ${plural(untimed, "session")} with no times.`] : []),
    ...(observed > 0
      ? [
          `Owners, tasks and gates at an instant are not known of ${plural(observed, "squad")} that Escouade did not run.`,
        ]
      : []),
  ];
}

/** The wanted pieces of work, as they stood at their latest turn. */
function workAt({ work, turns = [] }: Postmortem, wanted: ReadonlySet<string>): WorkAt[] {
  const latest = new Map(turns.map((turn) => [turn.work, turn]));
  return work
    .filter(({ id }) => wanted.has(id))
    .map(({ id, name, rounds, costUsd, reworkUsd }) => {
      const { number: turn = null } = latest.get(id) ?? {};
      const cause = rounds.at(-1)?.turns.at(-1) === turn ? (rounds.at(-1)?.cause ?? null) : null;
      return { id, name, turn, round: cause && rounds.length, cause, costUsd, reworkUsd };
    });
}

const sceneAt = Effect.fnUntraced(function* (whole: Answer, soFar: Postmortem, instant: number) {
  const journal = yield* Journal;
  const { inputs, history, subject } = yield* whole.open;
  const { runs: views, squads: allSquads, plans: allPlans } = whole.postmortem;
  // A project has too much to list it all, so only what was under way is.
  const isShown = (one: Timed): boolean =>
    "id" in subject || subject.kind === "folder" || instant <= (periodOf(one)?.[1] ?? Number.NEGATIVE_INFINITY);
  const runIds = new Set(views.filter(isShown).map(({ id }) => id));
  const latest = new Set(soFar.runs.flatMap(({ id, stays }) => (runIds.has(id) ? stays.slice(-1) : [])));
  const sessions = soFar.sessions.filter(
    (session) => hasTimes(session) && (isShown(session) || session.stays.some(({ id }) => latest.has(id))),
  );
  const runs = history.runs.filter(({ id }) => runIds.has(id));
  const traces = indexTraces(yield* tracesOf(inputs, sessions));
  const scene: Scene = { instant, soFar, runs: history.runs, traces, names: namesIn(whole.postmortem) };

  const squads: TeamAt[] = [];
  const plans: TeamAt[] = [];
  for (const { id } of allSquads.filter((one) => one.source === "journal" && (one.outcome === null || isShown(one))))
    squads.push(...squadAt(maskTexts(yield* journal.read(SQUAD.prefix + id)) as SquadEvent[], instant, soFar));
  for (const { id } of allPlans.filter((one) => one.outcome === null || one.outcome === "blocked" || isShown(one)))
    plans.push(...planAt(maskTexts(yield* journal.read(PLAN.prefix + id)) as PlanEvent[], instant, soFar));
  const agents = sessions.map((session) => agentAt(session, scene));
  const work = workAt(soFar, new Set(whole.postmortem.work.filter(isShown).map(({ id }) => id)));
  return { agents, work, runs: runs.flatMap((run) => runAt(run, scene)), squads, plans };
});

export const answerAt = Effect.fnUntraced(function* <Needs>(
  whole: Answer,
  asked: number | TimeOfDay,
  within: (window: Window) => Effect.Effect<Answer, Error, Needs>,
) {
  const period = periodOfAll(whole.postmortem);
  const instant = typeof asked === "number" ? asked : period ? onDayOf(period, asked) : null;
  const isKnown = period !== undefined && instant !== null;
  const soFar = isKnown ? yield* within({ ...ALWAYS, until: instant + 1 }) : whole;
  const at: InstantView = {
    instant,
    when: !isKnown ? "unknown" : instant < period[0] ? "before" : instant > period[1] ? "after" : "during",
    startedAt: period?.[0] ?? null,
    endedAt: period?.[1] ?? null,
    ...(isKnown
      ? yield* sceneAt(whole, soFar.postmortem, instant)
      : { agents: [], work: [], runs: [], squads: [], plans: [] }),
    unanswered: unansweredIn(whole.postmortem),
  };
  return { ...soFar, postmortem: { ...soFar.postmortem, at } } satisfies Answer;
});
