// Reads what the page asks for. A project is folded again only when something of its own has changed.

import { Data, Effect } from "effect";
import { groupBy, sortedBy } from "../../base/collections.ts";
import { digest } from "../../base/text/hash.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { orchestratedIn } from "../../history/orchestrated/squads.ts";
import { answer } from "../../history/replay/answer.ts";
import { subjectPageOf } from "../../history/replay/page/subject-page.ts";
import { revisionOf } from "../../history/sessions/fold.ts";
import { EVERYWHERE, type Scope, type SessionIndex } from "../../history/sessions/session-index.ts";
import { replayInputsOf } from "../../history/workflow-usage/with-mined.ts";
import type { Overview, ProjectPage, SubjectPage } from "../../projections/ui/document.ts";
import { identityOf, projectPageOf } from "../../projections/ui/project.ts";
import { sumOfWeeks } from "../../projections/ui/weeks.ts";
import { Installation } from "../../store/installation.ts";
import { snapshot } from "../../store/journal/snapshots.ts";
import { matchesWhole, narrowedTo, type SessionSubset, subsetsIn } from "./subsets.ts";
import { ThrottledCache } from "./throttled-cache.ts";

const SUBJECT_PAGES_KEPT = 4;

/** Something private gets the same error as something that does not exist. */
export class NotFound extends Data.TaggedError("NotFound")<{ readonly message: string }> {}

export const unknownWork = () =>
  new NotFound({ message: "No piece of work, run, session, squad or plan has that id." });

interface FoldedProject {
  readonly page: ProjectPage;
  readonly subsets: Readonly<Record<string, SessionSubset>>;
  readonly warnings: readonly string[];
}

const only =
  (project: string | null): Scope =>
  (other) =>
    other === project;

/** Squads and plans can have run where no session was ever read. */
const projectsIn = Effect.fnUntraced(function* (index: SessionIndex) {
  const placed = [...index.folders, ...(yield* orchestratedIn(index, EVERYWHERE))].map(({ project }) => project);
  return [...new Set([...(index.sees(index.here) ? [index.here] : []), ...placed])];
});

export const projectCalled = Effect.fnUntraced(function* (index: SessionIndex, id: string) {
  const project = (yield* projectsIn(index)).find((one) => identityOf(one).id === id);
  return project === undefined ? yield* new NotFound({ message: "No project has that id." }) : project;
});

/** Each project's inputs, with a revision that changes whenever anything shown of the project may. */
const inputsByProject = Effect.fnUntraced(function* (index: SessionIndex, projects: readonly (string | null)[]) {
  const wanted = new Set(projects);
  const orchestrated = groupBy(
    yield* orchestratedIn(index, (project) => wanted.has(project)),
    ({ project }) => project,
  );
  const { adapters } = yield* Installation;
  const common = [adapters.map(({ abilities }) => abilities), Intl.DateTimeFormat().resolvedOptions().timeZone];
  const all = yield* replayInputsOf(index, (project) => wanted.has(project));
  return yield* Effect.forEach(projects, (project) =>
    Effect.map(index.familiesIn(only(project)), (families) => {
      const inputs = { ...all, scope: only(project), families };
      const own = [revisionOf(inputs), inputs.workflowsOf(project).revision, orchestrated.get(project)];
      return { project, inputs, revision: digest(JSON.stringify([common, own])) };
    }),
  );
});

type ProjectInputs = Effect.Success<ReturnType<typeof inputsByProject>>[number];

const inputsOfProject = (index: SessionIndex, project: string | null) =>
  Effect.map(inputsByProject(index, [project]), ([own]) => own as ProjectInputs);

const ask = (index: SessionIndex, project: string | null, target?: string) =>
  answer({ ...index, here: project ?? index.here }, only(project), {
    folder: index.here,
    all: false,
    window: ALWAYS,
    by: "day",
    target,
  });

function fold(index: SessionIndex, { project, inputs, revision }: ProjectInputs) {
  const make = Effect.map(ask(index, project), ({ postmortem }): FoldedProject => {
    const page = projectPageOf(project, postmortem, inputs.workflowsOf(project));
    return { page, subsets: subsetsIn(postmortem), warnings: postmortem.warnings };
  });
  return snapshot(`page ${project}`, revision, make);
}

const open = Effect.fnUntraced(function* (index: SessionIndex, home: string | null, id: string) {
  const { postmortem, ...found } = yield* ask(index, home, identityOf(home).id === id ? undefined : id).pipe(
    Effect.catchTag("TargetError", () => Effect.fail(unknownWork())),
  );
  return yield* subjectPageOf(yield* found.open, {
    ...postmortem,
    warnings: [...found.warnings, ...postmortem.warnings],
  });
});

/** The reader's questions share state, so ask one at a time. */
export function openPageReader() {
  const pages = new ThrottledCache<FoldedProject>();
  const subjectPages = new ThrottledCache<SubjectPage>(SUBJECT_PAGES_KEPT);
  const foldedOf = (index: SessionIndex, own: ProjectInputs) =>
    pages.get(`${own.project}`, own.revision, fold(index, own));
  /** The project of each thing that has been opened. */
  const homes = new Map<string, string | null>();

  const overview = Effect.fnUntraced(function* (index: SessionIndex) {
    const inputs = yield* inputsByProject(index, yield* projectsIn(index));
    const all = yield* Effect.forEach(inputs, (own) => foldedOf(index, own));
    const projects = all.map(({ page }) => page.project);
    const warnings = [...(inputs[0]?.inputs.warnings ?? []), ...all.flatMap((one) => one.warnings)];
    const document: Overview = {
      here: identityOf(index.here).id,
      projects: sortedBy(projects, ({ lastAt, name, id }) => [-(lastAt ?? 0), name, id]),
      weeks: sumOfWeeks(projects.flatMap(({ weeks }) => weeks)),
      warnings: [...new Set(warnings)],
    };
    return document;
  });

  const project = Effect.fnUntraced(function* (index: SessionIndex, id: string, limit: number) {
    const { page } = yield* foldedOf(index, yield* inputsOfProject(index, yield* projectCalled(index, id)));
    const document: ProjectPage = {
      ...page,
      work: page.work.slice(0, limit),
      runs: page.runs?.slice(0, limit) ?? [],
      moreWork: Math.max(0, page.work.length - limit),
    };
    return document;
  });

  const homeOf = Effect.fnUntraced(function* (index: SessionIndex, id: string) {
    const projects = yield* projectsIn(index);
    const named = projects.find((one) => identityOf(one).id === id);
    if (named) return named;
    const session = (yield* index.familiesIn(EVERYWHERE)).flat().find((one) => one.id === id);
    if (session) return session.project;
    const known = homes.get(id);
    if (known !== undefined && projects.includes(known)) return known;
    // The subject may be newer than a cached page, so a second pass expires the pages.
    for (const isAfresh of [false, true]) {
      if (isAfresh) pages.expire();
      for (const own of yield* inputsByProject(index, projects)) {
        const { page, subsets } = yield* foldedOf(index, own);
        if (!Object.hasOwn(subsets, id) && !page.work.some((row) => row.id === id)) continue;
        homes.set(id, own.project);
        return own.project;
      }
    }
    return yield* unknownWork();
  });

  const subjectPage = Effect.fnUntraced(function* (index: SessionIndex, id: string) {
    const home = yield* homeOf(index, id);
    const own = yield* inputsOfProject(index, home);
    const { page, subsets } = yield* foldedOf(index, own);
    const subset = Object.hasOwn(subsets, id) ? subsets[id] : undefined;
    if (subset) {
      const few = narrowedTo(index, subset);
      const revision = `${(yield* inputsOfProject(few, home)).revision} ${subset}`;
      const found = yield* Effect.orElseSucceed(
        subjectPages.get(`${id} alone`, revision, open(few, home, id)),
        () => null,
      );
      if (found && matchesWhole(found.postmortem, id, subset, page.project.lastAt)) return found;
    }
    return yield* subjectPages.get(id, own.revision, open(index, home, id));
  });

  return {
    overview,
    project,
    subjectPage,
    takeDue: (): boolean => [pages.takeDue(), subjectPages.takeDue()].includes(true),
    expire(): void {
      pages.expire();
      subjectPages.expire();
    },
  };
}
