// The usual question is answered from a snapshot of its finished JSON, which is printed without being parsed.

import { crc32 } from "node:zlib";
import { Effect } from "effect";
import { groupBy } from "../../base/collections.ts";
import { isAlways } from "../../domain/stay/window.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import { Installation } from "../../store/installation.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import { orchestratedIn } from "../orchestrated/squads.ts";
import { type FoldInputs, revisionOf } from "../sessions/fold.ts";
import type { Scope, SessionIndex } from "../sessions/session-index.ts";
import { replayInputsOf } from "../workflow-usage/with-mined.ts";
import { type Answer, asksMore, type ReplayRequest } from "./request.ts";

type Body = Omit<Postmortem, "warnings">;

/** What must be known of an answer to word its warnings. */
interface Summary extends Pick<Answer, "subject" | "sessions"> {
  readonly shown: number;
  readonly warnings: readonly string[];
  /** The projects in which no session entered a step, each with its count of sessions. */
  readonly stepless: readonly (readonly [project: string, sessions: number])[];
}

export interface CachedPostmortem extends Pick<Answer, "warnings">, Partial<Pick<Answer, "open">> {
  readonly summary: Summary;
  body(): Body;
  text(): string;
}

function withText({ postmortem, subject, sessions, ...rest }: Answer, { withTurns }: ReplayRequest): CachedPostmortem {
  const { warnings, turns, ...most } = postmortem;
  const body: Body = withTurns || subject.kind === "work" ? { ...most, turns } : most;
  const stepless = [...groupBy(body.sessions, ({ project }) => project)].flatMap(([project, own]) =>
    project !== null && own.every(({ stays }) => stays.every(({ step }) => step === null))
      ? [[project, own.length] as const]
      : [],
  );
  let text: string | undefined;
  const summary = { subject, sessions, shown: body.sessions.length, warnings, stepless };
  return { ...rest, summary, body: () => body, text: () => (text ??= JSON.stringify(body)) };
}

/** The code that folds is loaded only if no snapshot answers, and that of further questions only if one is asked. */
const answerAll = Effect.fnUntraced(function* (
  index: SessionIndex,
  scope: Scope,
  request: ReplayRequest,
  known?: FoldInputs,
) {
  const { answer } = yield* Effect.promise(() => import("./answer.ts"));
  const first = yield* answer(index, scope, request, known);
  if (!asksMore(request)) return first;
  const { goFurther } = yield* Effect.promise(() => import("./questions/further.ts"));
  return yield* goFurther(first, request, (window) => answer(index, scope, { ...request, window }));
});

/** Only the usual question is cached. There are too many others, and `--by day` depends on the time zone. */
function isUsual(request: ReplayRequest): boolean {
  const { target, window, by, withTurns, withPage, withStayWork } = request;
  const addsDetail = withTurns || withPage || withStayWork;
  return isAlways(window) && (target ?? by) === undefined && !addsDetail && !asksMore(request);
}

export const cachedPostmortemOf = Effect.fnUntraced(function* (
  index: SessionIndex,
  scope: Scope,
  request: ReplayRequest,
) {
  if (!isUsual(request)) return withText(yield* answerAll(index, scope, request), request);
  const { adapters } = yield* Installation;
  const snapshots = yield* Snapshots;
  const inputs = yield* replayInputsOf(index, scope);
  const name = request.all ? "everything" : index.here;
  const abilities = adapters.map((adapter) => adapter.abilities);
  const revision = revisionOf(inputs) + JSON.stringify([abilities, yield* orchestratedIn(index, scope)]);
  const stored = snapshots.get<{ summary: Summary; sum: number }>(`summary ${name}`, revision);
  const text = stored && snapshots.getText(`postmortem ${name}`, revision);
  // The text is printed without being parsed, so only a checksum shows damage.
  if (stored && text !== undefined && crc32(text) === stored.sum) {
    let body: Body | undefined;
    const result: CachedPostmortem = {
      summary: stored.summary,
      warnings: inputs.warnings,
      text: () => text,
      body: () => (body ??= JSON.parse(text) as Body),
    };
    return result;
  }
  const result = withText(yield* answerAll(index, scope, request, inputs), request);
  snapshots.putText(`postmortem ${name}`, revision, result.text());
  snapshots.put(`summary ${name}`, revision, { summary: result.summary, sum: crc32(result.text()) });
  return result;
});
