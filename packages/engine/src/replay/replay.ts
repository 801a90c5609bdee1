// From the harnesses' files to a post-mortem.
import { Effect } from "effect";
import type { Abilities, Adapter } from "../adapter/contract.ts";
import { Installation } from "../installation/installation.ts";
import { Journal } from "../journal/journal.ts";
import { groupBy } from "../merge/order.ts";
import type { Grouping, Postmortem } from "../postmortem/document.ts";
import { plural } from "../postmortem/plural.ts";
import { postmortemOf } from "../postmortem/postmortem.ts";
import { isOnDisk } from "../project/locate.ts";
import { catchUp, type Listing } from "../reading/catch-up.ts";
import { lossWarnings, problemWarning } from "../reading/warnings.ts";
import type { PlacedTrack } from "../run/run.ts";
import type { Window } from "../stay/window.ts";
import { EVERYWHERE, openArchive, scopeAround } from "./archive.ts";
import { foldHistory } from "./history.ts";
import { findTarget } from "./target.ts";

export interface ReplayRequest {
  /** A folder of the project. */
  readonly folder: string;
  readonly all: boolean;
  readonly target?: string | undefined;
  readonly window: Window;
  readonly by?: Grouping | undefined;
}

export interface Replay {
  readonly postmortem: Postmortem;
  readonly subject:
    | { readonly kind: "everything" }
    | { readonly kind: "project"; readonly project: string }
    | { readonly kind: "session" | "run"; readonly id: string };
  /** For telling a user who sees nothing why. */
  readonly context: {
    readonly places: readonly string[];
    readonly sessionsOutsideWindow: number;
    readonly sessionsElsewhere: number;
    readonly goneProjects: readonly string[];
  };
}

export const replay = Effect.fnUntraced(function* (request: ReplayRequest, listings: readonly Listing[]) {
  const { adapters } = yield* Installation;
  const { window, by } = request;
  const unread = yield* catchUp(listings);
  const archive = yield* openArchive(request.folder);
  const scope = request.all ? EVERYWHERE : scopeAround(archive.here);
  const { target, history } =
    request.target === undefined
      ? { target: undefined, history: yield* foldHistory(archive, scope, window) }
      : yield* findTarget(archive, scope, window, request.target);

  const only = target?.kind === "run" ? target.run : undefined;
  const sessions =
    target?.kind === "session"
      ? [target.session]
      : only
        ? [...new Set(only.stays.map(({ session }) => session))]
        : history.sessions;
  const postmortem = postmortemOf({
    sessions,
    runs: history.runs,
    only,
    window,
    by,
    missing: (session) => missingIn(session, adapters),
  });

  const shown = new Set(postmortem.sessions.map(({ harness, id }) => `${harness} ${id}`));
  const losses = (yield* (yield* Journal).sourceLosses()).filter(
    ({ harness, session }) => session === null || shown.has(`${harness} ${session}`),
  );
  const warnings = [
    ...[...unread, ...history.problems].map(problemWarning),
    ...lossWarnings(losses),
    ...postmortem.warnings,
    ...goneWarnings(postmortem),
  ];
  const everyone = archive.families.flat();
  const result: Replay = {
    postmortem: { ...postmortem, warnings: [...new Set(warnings)] },
    subject: target
      ? { kind: target.kind, id: target.kind === "run" ? target.run.id : target.session.id }
      : request.all
        ? { kind: "everything" }
        : { kind: "project", project: archive.here },
    context: {
      places: listings.flatMap(({ places }) => places),
      sessionsOutsideWindow: sessions.length - shown.size,
      sessionsElsewhere: everyone.length - sessions.length,
      goneProjects:
        shown.size > 0
          ? []
          : [...new Set(everyone.flatMap(({ project }) => project ?? []))].filter((project) => !isOnDisk(project)),
    },
  };
  return result;
});

const FACETS: readonly (keyof Abilities)[] = ["step", "subagent", "cost", "time"];

/** What none of the channels that a session was seen through can show. */
function missingIn({ harness, channels }: PlacedTrack, adapters: readonly Adapter[]): string[] {
  const abilities = adapters.find((adapter) => adapter.harness === harness)?.abilities;
  return abilities ? FACETS.filter((facet) => channels.every((channel) => !abilities[channel]?.[facet])) : [];
}

/** A project that went before Escouade first saw it took its workflows along. */
function goneWarnings({ sessions }: Postmortem): string[] {
  const gone = [...groupBy(sessions, ({ project }) => project)].filter(
    ([project, own]) =>
      project !== null && own.every(({ stays }) => stays.every(({ step }) => step === null)) && !isOnDisk(project),
  );
  const [first] = gone;
  if (!first) return [];
  const count = plural(
    gone.reduce((sum, [, own]) => sum + own.length, 0),
    "session",
  );
  const which =
    gone.length === 1 ? `${first[0]} has` : `${first[0]} and ${plural(gone.length - 1, "other project")} have`;
  return [`${which} been moved or deleted, so no workflow could be read for ${count}. Costs are complete.`];
}
