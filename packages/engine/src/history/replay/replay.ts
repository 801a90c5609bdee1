// From the harnesses' files to a post-mortem.
import { Effect } from "effect";
import { isOnDisk } from "../../base/files/paths.ts";
import { plural } from "../../base/text/plural.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import type { SubjectPage } from "../../projections/ui/document.ts";
import { catchUp, type Listing } from "../../store/ingest/catch-up.ts";
import { discreetPath, mayHavePrivate, unreadWarnings } from "../../store/ingest/discreet.ts";
import { lossWarnings, problemWarning } from "../../store/ingest/warnings.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { EVERYWHERE, openSessionIndex, scopeAround } from "../sessions/session-index.ts";
import type { ReplayRequest } from "./answer.ts";
import { type CachedPostmortem, cachedPostmortemOf } from "./cached-postmortem.ts";
import type { Subject } from "./context.ts";
import { type StayWork, stayWorkOf } from "./stay-work.ts";

export interface Replay {
  readonly postmortem: Postmortem;
  /** The post-mortem as JSON, and its warnings. Neither needs a kept one to be parsed. */
  readonly json: string;
  readonly warnings: readonly string[];
  readonly subject: Subject;
  readonly harnesses: readonly Pick<Adapter, "harness" | "label" | "abilities">[];
  /** What the page shows, if it was asked for. */
  readonly dossier?: SubjectPage;
  /** By stay, if it was asked for. */
  readonly stayWork?: ReadonlyMap<string, StayWork>;
  /** For telling a user who sees nothing why. */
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
  const archive = yield* openSessionIndex(request.folder, request.audience);
  const told = yield* cachedPostmortemOf(archive, request.all ? EVERYWHERE : scopeAround(archive.here), request);
  const { subject, sessions, shown } = told.gist;

  const lossy = yield* (yield* Journal).sourceLosses();
  const ids = new Set((lossy.length > 0 ? told.body().sessions : []).map(({ harness, id }) => `${harness} ${id}`));
  const seesAll = request.audience === "everything";
  const hides = !seesAll && lossy.length > 0 && (yield* mayHavePrivate);
  const losses = lossy
    .filter(({ harness, session }) => session === null || ids.has(`${harness} ${session}`))
    .map((one) => (hides && one.session === null ? { ...one, path: discreetPath(one.path, listings) } : one));
  const warnings = [
    ...new Set([
      ...atStart,
      ...(seesAll ? unread.map(problemWarning) : yield* unreadWarnings(unread, listings)),
      ...told.warnings,
      ...lossWarnings(losses),
      ...told.gist.warnings,
      ...goneWarnings(told.gist),
      ...archive.warnings,
    ]),
  ];
  const projects = shown > 0 ? [] : [...new Set(archive.folders.flatMap(({ project }) => project ?? []))];
  const { subjectPageOf } = request.withPage ? yield* Effect.promise(() => import("./subject-page.ts")) : {};
  let postmortem: Postmortem | undefined;
  const whole = (): Postmortem => (postmortem ??= { ...told.body(), warnings });
  const result: Replay = {
    get postmortem() {
      return whole();
    },
    get json() {
      return `${told.text().slice(0, -1)},"warnings":${JSON.stringify(warnings)}}`;
    },
    warnings,
    subject,
    harnesses: adapters,
    ...(subjectPageOf && told.open && { dossier: yield* subjectPageOf(yield* told.open, whole()) }),
    ...(request.withStayWork && told.open && { stayWork: stayWorkOf(yield* told.open, whole()) }),
    context: {
      places: listings.flatMap(({ places }) => places),
      sessionsOutsideWindow: sessions - shown,
      sessionsElsewhere: archive.folders.reduce((sum, one) => sum + one.sessions, 0) - sessions,
      goneProjects: projects.filter((project) => !isOnDisk(project)),
    },
  };
  return result;
});

/** A project that went before Escouade first saw it took its workflows along. */
function goneWarnings({ stepless }: CachedPostmortem["gist"]): string[] {
  const gone = stepless.filter(([project]) => !isOnDisk(project));
  const [first] = gone;
  if (!first) return [];
  const count = plural(
    gone.reduce((sum, [, sessions]) => sum + sessions, 0),
    "session",
  );
  const which =
    gone.length === 1 ? `${first[0]} has` : `${first[0]} and ${plural(gone.length - 1, "other project")} have`;
  return [`${which} been moved or deleted. The cost of ${count} is counted, but no workflow could be read there.`];
}
