// Where a replay starts. It reads what is new into the journal, opens the index of sessions, gets the post-mortem from
// `cached-postmortem.ts` (which falls back on `answer.ts`), and gathers the warnings.
import { Effect } from "effect";
import { isOnDisk } from "../../base/files/paths.ts";
import { plural } from "../../base/text/plural.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import type { SubjectPage } from "../../projections/ui/document.ts";
import { catchUp, type Listing } from "../../store/ingest/catch-up.ts";
import { mayHavePrivate, redactedPath, unreadWarnings } from "../../store/ingest/redacted-warnings.ts";
import { lossWarnings, problemWarning } from "../../store/ingest/warnings.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { EVERYWHERE, openSessionIndex, scopeAround } from "../sessions/session-index.ts";
import { type CachedPostmortem, cachedPostmortemOf } from "./cached-postmortem.ts";
import { type StayWork, stayWorkOf } from "./page/stay-work.ts";
import type { ReplayRequest, ReplaySubject } from "./request.ts";

export interface Replay {
  readonly postmortem: Postmortem;
  /** The post-mortem as JSON. Neither this nor `warnings` needs a cached post-mortem to be parsed. */
  readonly json: string;
  readonly warnings: readonly string[];
  readonly subject: ReplaySubject;
  readonly harnesses: readonly Pick<Adapter, "harness" | "label" | "abilities">[];
  /** What the page shows, if it was asked for. */
  readonly page?: SubjectPage;
  /** What each stay did for pieces of work, if it was asked for. */
  readonly stayWork?: ReadonlyMap<string, StayWork>;
  /** What explains an empty post-mortem to the user. */
  readonly context: {
    readonly places: readonly string[];
    readonly sessionsOutsideWindow: number;
    readonly sessionsElsewhere: number;
    readonly goneProjects: readonly string[];
  };
}

export const replay = Effect.fnUntraced(function* (request: ReplayRequest, listings: readonly Listing[]) {
  const { adapters, warnings: atStart = [] } = yield* Installation;
  const unread = yield* catchUp(listings);
  const index = yield* openSessionIndex(request.folder, request.audience);
  const answer = yield* cachedPostmortemOf(index, request.all ? EVERYWHERE : scopeAround(index.here), request);
  const { subject, sessions, shown } = answer.summary;

  const lossy = yield* (yield* Journal).sourceLosses();
  const ids = new Set((lossy.length > 0 ? answer.body().sessions : []).map(({ harness, id }) => `${harness} ${id}`));
  const seesAll = request.audience === "everything";
  const hides = !seesAll && lossy.length > 0 && (yield* mayHavePrivate);
  const losses = lossy
    .filter(({ harness, session }) => session === null || ids.has(`${harness} ${session}`))
    .map((one) => (hides && one.session === null ? { ...one, path: redactedPath(one.path, listings) } : one));
  const warnings = [
    ...new Set([
      ...atStart,
      ...(seesAll ? unread.map(problemWarning) : yield* unreadWarnings(unread, listings)),
      ...answer.warnings,
      ...lossWarnings(losses),
      ...answer.summary.warnings,
      ...goneWarnings(answer.summary),
      ...index.warnings,
    ]),
  ];
  const projects = shown > 0 ? [] : [...new Set(index.folders.flatMap(({ project }) => project ?? []))];
  const { subjectPageOf } = request.withPage ? yield* Effect.promise(() => import("./page/subject-page.ts")) : {};
  let postmortem: Postmortem | undefined;
  const whole = (): Postmortem => (postmortem ??= { ...answer.body(), warnings });
  const context = request.withPage || request.withStayWork ? answer.open && (yield* answer.open) : undefined;
  const result: Replay = {
    get postmortem() {
      return whole();
    },
    get json() {
      return `${answer.text().slice(0, -1)},"warnings":${JSON.stringify(warnings)}}`;
    },
    warnings,
    subject,
    harnesses: adapters,
    ...(subjectPageOf && context && { page: yield* subjectPageOf(context, whole()) }),
    ...(request.withStayWork && context && { stayWork: stayWorkOf(context, context.history.pieces, whole()) }),
    context: {
      places: listings.flatMap(({ places }) => places),
      sessionsOutsideWindow: sessions - shown,
      sessionsElsewhere: index.folders.reduce((sum, one) => sum + one.sessions, 0) - sessions,
      goneProjects: projects.filter((project) => !isOnDisk(project)),
    },
  };
  return result;
});

/** A project that was deleted before Escouade first saw it has no workflows to read. */
function goneWarnings({ stepless }: CachedPostmortem["summary"]): string[] {
  const gone = stepless.filter(([project]) => !isOnDisk(project));
  const [first] = gone;
  if (!first) return [];
  const count = gone.reduce((sum, [, sessions]) => sum + sessions, 0);
  const which =
    gone.length === 1 ? `${first[0]} has` : `${first[0]} and ${plural(gone.length - 1, "other project")} have`;
  return [
    `${which} been moved or deleted. The cost of ${plural(count, "session")} is counted, but no workflow could be read there.`,
  ];
}
