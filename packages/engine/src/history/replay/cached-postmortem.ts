// The usual question is answered from a snapshot of its finished JSON, which is printed without being parsed.
import { crc32 } from "node:zlib";
import { Effect } from "effect";
import { groupBy } from "../../base/collections.ts";
import { isAlways } from "../../domain/stay/window.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import { Installation } from "../../store/installation.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import { foldInputsOf, revisionOf } from "../sessions/fold.ts";
import type { Scope, SessionIndex } from "../sessions/session-index.ts";
import type { ReplayRequest } from "./answer.ts";
import type { Answer } from "./context.ts";
import { plansIn } from "./plans.ts";
import { runSquadsIn } from "./squads.ts";

type Body = Omit<Postmortem, "warnings">;

/** What must be known of an answer to word its warnings. */
interface Summary extends Pick<Answer, "subject" | "sessions"> {
  readonly shown: number;
  readonly warnings: readonly string[];
  /** The projects in which no session entered a step, each with its count of sessions. */
  readonly stepless: readonly (readonly [project: string, sessions: number])[];
}

export interface CachedPostmortem extends Pick<Answer, "warnings">, Partial<Pick<Answer, "open">> {
  readonly gist: Summary;
  body(): Body;
  text(): string;
}

function toldOf(answer: Answer, { withTurns }: ReplayRequest): CachedPostmortem {
  const {
    postmortem: { warnings, turns, ...most },
    subject,
    sessions,
    ...rest
  } = answer;
  const body: Body = withTurns || subject.kind === "work" ? { ...most, turns } : most;
  const stepless = [...groupBy(body.sessions, ({ project }) => project)].flatMap(([project, own]) =>
    project !== null && own.every(({ stays }) => stays.every(({ step }) => step === null))
      ? [[project, own.length] as const]
      : [],
  );
  let text: string | undefined;
  const gist = { subject, sessions, shown: body.sessions.length, warnings, stepless };
  return { ...rest, gist, body: () => body, text: () => (text ??= JSON.stringify(body)) };
}

const answering = Effect.promise(() => import("./answer.ts"));

/** Any other question is one of too many, and `--by day` depends on the zone. */
const isUsual = ({
  target,
  window,
  by,
  withTurns,
  withPage: withPage,
  withStayWork,
  at,
  figure,
  compare,
  caps,
}: ReplayRequest): boolean =>
  isAlways(window) &&
  (target ?? by ?? at ?? figure) === undefined &&
  !withTurns &&
  !withPage &&
  !withStayWork &&
  !compare &&
  !caps?.length;

export const cachedPostmortemOf = Effect.fnUntraced(function* (
  archive: SessionIndex,
  scope: Scope,
  request: ReplayRequest,
) {
  if (!isUsual(request)) return toldOf(yield* (yield* answering).answerAll(archive, scope, request), request);
  const { adapters } = yield* Installation;
  const snapshots = yield* Snapshots;
  const grounds = yield* foldInputsOf(archive, scope);
  const name = request.all ? "everything" : archive.here;
  const others = [
    adapters.map(({ abilities }) => abilities),
    yield* runSquadsIn(archive, scope),
    yield* plansIn(archive, scope),
  ];
  const revision = revisionOf(grounds) + JSON.stringify(others);
  const kept = snapshots.get<{ gist: Summary; sum: number }>(`gist ${name}`, revision);
  const text = kept && snapshots.getText(`told ${name}`, revision);
  // No parser will notice if it has been damaged.
  if (kept && text !== undefined && crc32(text) === kept.sum) {
    let body: Body | undefined;
    const told: CachedPostmortem = {
      gist: kept.gist,
      warnings: grounds.warnings,
      text: () => text,
      body: () => (body ??= JSON.parse(text) as Body),
    };
    return told;
  }
  const told = toldOf(yield* (yield* answering).answer(archive, scope, request, grounds), request);
  snapshots.putText(`told ${name}`, revision, told.text());
  snapshots.put(`gist ${name}`, revision, { gist: told.gist, sum: crc32(told.text()) });
  return told;
});
