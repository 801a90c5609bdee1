// Keeps each project's workflows in the journal, so that old stays keep the version that they began under.
import { Clock, Effect } from "effect";
import { isOnDisk, isWithin } from "../../base/files/paths.ts";
import type { Event, EventOf } from "../../domain/event.ts";
import { correctAll } from "../../domain/workflow/correct.ts";
import { WorkflowHistory } from "../../domain/workflow/history.ts";
import { identityOf, pair } from "../../domain/workflow/identity.ts";
import type { Corrections, Workflow } from "../../domain/workflow/schema.ts";
import type { Problem } from "../../harness/kit/contract.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { discoverer, type ProjectDiscovery, type SessionFolders } from "../discovery/discoverer.ts";
import type { LoneCommand } from "../discovery/discovery.ts";
import { readFolder } from "./folder.ts";
import { overruledFiles, readInnerFolders } from "./inner-folders.ts";
import { type MergedWorkflow, mergeWorkflows } from "./merge.ts";
import { workflowFoldersOf } from "./places.ts";
import { refinementIn, withRefinement } from "./refined.ts";

export interface ProjectWorkflows {
  readonly history: WorkflowHistory;
  /** The workflows in force now, with their corrections. */
  readonly current: readonly Workflow[];
  /** The workflows that a person has dismissed as not being workflows. */
  readonly dismissed: readonly Workflow[];
  /** The lone commands that no file or correction has made a door. */
  readonly alone: readonly LoneCommand[];
  /** Each workflow before its corrections, and where it is kept. */
  readonly merged: readonly MergedWorkflow[];
  /** What the definitions say, before any saved file or correction. */
  readonly discovery: ProjectDiscovery;
}

const readingsIn = (events: readonly Event[]): EventOf<"workflows-read">[] =>
  events.filter((event) => event.type === "workflows-read");

const correctionsIn = (events: readonly Event[]): readonly Corrections[] =>
  events.findLast((event) => event.type === "workflows-corrected")?.corrections ?? [];

const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);

/** Keeps the old version of a workflow that has lost steps, since they may be in a folder that cannot be listed. */
function noneShrunk(found: readonly Workflow[], before: readonly Workflow[]): Workflow[] {
  const paired = pair(found.map(identityOf), before.map(identityOf));
  return found.map((workflow, index) => {
    const old = before[paired[index] ?? -1];
    return old && old.steps.length > workflow.steps.length ? old : workflow;
  });
}

function correctionsOf({ workflow, source }: MergedWorkflow): Corrections[] {
  if (!source) return [];
  const { path, fixes, extras } = source;
  return [{ ...identityOf(workflow), name: source.workflow.name, path, fixes, extras }];
}

const readProject = Effect.fnUntraced(function* (project: string, discovery: ProjectDiscovery) {
  const now = yield* Clock.currentTimeMillis;
  const places = workflowFoldersOf(project, (yield* Installation).dataFolder);
  const folders = [
    yield* readFolder(places, "repository"),
    ...(yield* readInnerFolders(project, places, discovery)),
    yield* readFolder(places, "machine"),
  ];
  const unread = folders.flatMap((folder) => folder.unread);
  const isGone = !isOnDisk(project);
  let kept: MergedWorkflow[] = [];

  const events = yield* (yield* Journal).decide(`workflows ${project}`, (past) => {
    const last = readingsIn(past).at(-1);
    // A file that is out of reach is taken as unchanged, so its last corrections still hold.
    const unreachable = correctionsIn(past).filter(({ path }) => unread.some((file) => isWithin(path, file.path)));
    const before = last?.workflows ?? [];
    const remembered = before.filter(({ id }) => discovery.isOutOfReach || unreachable.some((one) => one.id === id));
    if (last && isGone) return [];
    const found = discovery.isOutOfReach ? noneShrunk(discovery.workflows, before) : discovery.workflows;
    kept = mergeWorkflows(project, { ...discovery, workflows: found }, remembered, places, folders);

    const workflows = kept.map(({ workflow }) => workflow);
    const read = kept.flatMap(correctionsOf);
    const corrections = [...read, ...unreachable.filter(({ id }) => !read.some((one) => one.id === id))];
    const hasSaved = kept.some(({ isDiscovered }) => !isDiscovered);
    const changedAt = Math.max(discovery.changedAt, ...(hasSaved ? folders.map((folder) => folder.changedAt) : []));
    const since = changedAt > (last?.since ?? 0) && changedAt < now ? Math.ceil(changedAt) : now;
    const decided: Event[] = [];
    if (differs(last?.workflows ?? [], workflows)) decided.push({ type: "workflows-read", project, since, workflows });
    if (differs(correctionsIn(past), corrections)) decided.push({ type: "workflows-corrected", project, corrections });
    return decided;
  });

  const corrections = correctionsIn(events);
  const layers = { readings: readingsIn(events), merged: kept, alone: discovery.alone };
  const { readings, merged, alone: lone } = withRefinement(layers, refinementIn(events), corrections, places);
  const { followed, dismissed } = correctAll(readings.at(-1)?.workflows ?? [], corrections);
  const history = new WorkflowHistory(readings, corrections);
  const graphs = history.at(Number.POSITIVE_INFINITY);
  const alone = lone.filter(
    ({ name, repo }) => !graphs.some((graph) => graph.workflow.repo === repo && graph.stepEnteredBy(name)),
  );
  const reading: ProjectWorkflows = { history, current: followed, dismissed, alone, merged, discovery };
  return { reading, problems: [...unread.map(({ problem }) => problem), ...kept.flatMap(overruledFiles)] };
});

/** Reads the workflows of each project. It writes to the journal, and to no workflow file. */
export const readWorkflows = Effect.fnUntraced(function* (
  projects: ReadonlyMap<string | null, readonly SessionFolders[]>,
) {
  const discover = yield* discoverer;
  const byProject = new Map<string, ProjectWorkflows>();
  const problems: Problem[] = [];
  for (const [project, sessions] of projects) {
    if (project === null) continue;
    const discovery = yield* discover(project, sessions);
    const read = yield* readProject(project, discovery);
    problems.push(...discovery.problems, ...read.problems);
    byProject.set(project, read.reading);
  }
  return { byProject, problems };
});
