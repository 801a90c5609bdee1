// Reads what the page asks for. A project is folded again only when something of its own has changed.

import { Data, Effect } from "effect";
import { groupBy, sortedBy } from "../../base/collections.ts";
import { digest } from "../../base/text/hash.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { answer } from "../../history/replay/answer.ts";
import { orchestratedIn } from "../../history/replay/squads.ts";
import { subjectPageOf } from "../../history/replay/subject-page.ts";
import { foldInputsOf, revisionOf } from "../../history/sessions/fold.ts";
import { EVERYWHERE, type Scope, type SessionIndex } from "../../history/sessions/session-index.ts";
import type { Overview, ProjectPage, SubjectPage } from "../../projections/ui/document.ts";
import { identityOf, projectPageOf } from "../../projections/ui/project.ts";
import { sumOfWeeks } from "../../projections/ui/weeks.ts";
import { Installation } from "../../store/installation.ts";
import { snapshot } from "../../store/journal/snapshots.ts";
import { type Cast, castsIn, isAsCast, narrowedTo } from "./casts.ts";
import { ThrottledCache } from "./throttled-cache.ts";

const DOSSIERS_KEPT = 4;

/** Something private gets the same error as something that does not exist. */
export class NotFound extends Data.TaggedError("NotFound")<{ readonly message: string }> {}

export const unknownWork = () =>
  new NotFound({ message: "No piece of work, run, session, squad or plan has that id." });

interface Folded {
  readonly page: ProjectPage;
  readonly casts: Readonly<Record<string, Cast>>;
  readonly warnings: readonly string[];
}

const only =
  (project: string | null): Scope =>
  (other) =>
    other === project;

/** Squads and plans can have run where no session was ever read. */
const projectsIn = Effect.fnUntraced(function* (archive: SessionIndex) {
  const placed = [...archive.folders, ...(yield* orchestratedIn(archive, EVERYWHERE))].map(({ project }) => project);
  return [...new Set([...(archive.sees(archive.here) ? [archive.here] : []), ...placed])];
});

export const projectCalled = Effect.fnUntraced(function* (archive: SessionIndex, id: string) {
  const project = (yield* projectsIn(archive)).find((one) => identityOf(one).id === id);
  return project === undefined ? yield* new NotFound({ message: "No project has that id." }) : project;
});

/** Each project's inputs, with a revision that changes whenever anything shown of the project may. */
const standingsOf = Effect.fnUntraced(function* (archive: SessionIndex, projects: readonly (string | null)[]) {
  const wanted = new Set(projects);
  const led = groupBy(yield* orchestratedIn(archive, (project) => wanted.has(project)), ({ project }) => project);
  const { adapters } = yield* Installation;
  const common = [adapters.map(({ abilities }) => abilities), Intl.DateTimeFormat().resolvedOptions().timeZone];
  const all = yield* foldInputsOf(archive, (project) => wanted.has(project));
  return yield* Effect.forEach(projects, (project) =>
    Effect.map(archive.familiesIn(only(project)), (families) => {
      const grounds = { ...all, scope: only(project), families };
      const own = [revisionOf(grounds), grounds.workflowsOf(project).revision, led.get(project)];
      return { project, grounds, revision: digest(JSON.stringify([common, own])) };
    }),
  );
});

type Standing = Effect.Success<ReturnType<typeof standingsOf>>[number];

const standingOf = (archive: SessionIndex, project: string | null) =>
  Effect.map(standingsOf(archive, [project]), ([standing]) => standing as Standing);

const ask = (archive: SessionIndex, project: string | null, target?: string) =>
  answer({ ...archive, here: project ?? archive.here }, only(project), {
    folder: archive.here,
    all: false,
    window: ALWAYS,
    by: "day",
    target,
  });

function fold(archive: SessionIndex, { project, grounds, revision }: Standing) {
  const make = Effect.map(ask(archive, project), ({ postmortem }): Folded => {
    const page = projectPageOf(project, postmortem, grounds.workflowsOf(project));
    return { page, casts: castsIn(postmortem), warnings: postmortem.warnings };
  });
  return snapshot(`page ${project}`, revision, make);
}

const open = Effect.fnUntraced(function* (archive: SessionIndex, home: string | null, id: string) {
  const { postmortem, ...found } = yield* ask(archive, home, identityOf(home).id === id ? undefined : id).pipe(
    Effect.catchTag("TargetError", () => Effect.fail(unknownWork())),
  );
  return yield* subjectPageOf(yield* found.open, {
    ...postmortem,
    warnings: [...found.warnings, ...postmortem.warnings],
  });
});

/** The reader's questions share state, so ask one at a time. */
export function openReading() {
  const pages = new ThrottledCache<Folded>();
  const dossiers = new ThrottledCache<SubjectPage>(DOSSIERS_KEPT);
  const foldedOf = (archive: SessionIndex, standing: Standing) =>
    pages.get(`${standing.project}`, standing.revision, fold(archive, standing));
  /** The project of each thing that has been opened. */
  const homes = new Map<string, string | null>();

  const overview = Effect.fnUntraced(function* (archive: SessionIndex) {
    const standings = yield* standingsOf(archive, yield* projectsIn(archive));
    const all = yield* Effect.forEach(standings, (standing) => foldedOf(archive, standing));
    const projects = all.map(({ page }) => page.project);
    const warnings = [...(standings[0]?.grounds.warnings ?? []), ...all.flatMap((one) => one.warnings)];
    const document: Overview = {
      here: identityOf(archive.here).id,
      projects: sortedBy(projects, ({ lastAt, name, id }) => [-(lastAt ?? 0), name, id]),
      weeks: sumOfWeeks(projects.flatMap(({ weeks }) => weeks)),
      warnings: [...new Set(warnings)],
    };
    return document;
  });

  const project = Effect.fnUntraced(function* (archive: SessionIndex, id: string, limit: number) {
    const { page } = yield* foldedOf(archive, yield* standingOf(archive, yield* projectCalled(archive, id)));
    const document: ProjectPage = {
      ...page,
      work: page.work.slice(0, limit),
      runs: page.runs?.slice(0, limit) ?? [],
      moreWork: Math.max(0, page.work.length - limit),
    };
    return document;
  });

  const homeOf = Effect.fnUntraced(function* (archive: SessionIndex, id: string) {
    const projects = yield* projectsIn(archive);
    const named = projects.find((one) => identityOf(one).id === id);
    if (named) return named;
    const session = (yield* archive.familiesIn(EVERYWHERE)).flat().find((one) => one.id === id);
    if (session) return session.project;
    const known = homes.get(id);
    if (known !== undefined && projects.includes(known)) return known;
    // The subject may be newer than a cached page, so a second pass expires the pages.
    for (const isAfresh of [false, true]) {
      if (isAfresh) pages.expire();
      for (const standing of yield* standingsOf(archive, projects)) {
        const { page, casts } = yield* foldedOf(archive, standing);
        if (!Object.hasOwn(casts, id) && !page.work.some((row) => row.id === id)) continue;
        homes.set(id, standing.project);
        return standing.project;
      }
    }
    return yield* unknownWork();
  });

  const dossier = Effect.fnUntraced(function* (archive: SessionIndex, id: string) {
    const home = yield* homeOf(archive, id);
    const standing = yield* standingOf(archive, home);
    const { page, casts } = yield* foldedOf(archive, standing);
    const cast = Object.hasOwn(casts, id) ? casts[id] : undefined;
    if (cast) {
      const few = narrowedTo(archive, cast);
      const revision = `${(yield* standingOf(few, home)).revision} ${cast}`;
      const found = yield* Effect.orElseSucceed(dossiers.get(`${id} alone`, revision, open(few, home, id)), () => null);
      if (found && isAsCast(found.postmortem, id, cast, page.project.lastAt)) return found;
    }
    return yield* dossiers.get(id, standing.revision, open(archive, home, id));
  });

  return {
    overview,
    project,
    dossier,
    takeDue: (): boolean => [pages.takeDue(), dossiers.takeDue()].includes(true),
    expire(): void {
      pages.expire();
      dossiers.expire();
    },
  };
}
