// Merges the discovered workflows with the saved ones, into one entry for each workflow.
import { basename, join } from "node:path";
import { sortedBy } from "../../base/collections.ts";
import { isWithin, realPath } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import { fingerprint } from "../../base/text/excerpt.ts";
import { identityOf, likeness, pair } from "../../domain/workflow/identity.ts";
import type { Workflow } from "../../domain/workflow/schema.ts";
import { slugOf } from "../../store/project/own-folder.ts";
import type { Discovery } from "../discovery/discovery.ts";
import { orElse } from "../reading/errors.ts";
import { MAX_FILE_BYTES } from "../reading/files.ts";
import type { FolderContents, SavedFile, UnreadFile } from "./folder.ts";
import type { Place, WorkflowFolders } from "./places.ts";

export interface MergedWorkflow {
  /** The workflow before a person's corrections. */
  readonly workflow: Workflow;
  /** The same before a model's too, which is what its file holds. */
  readonly unrefined?: Workflow;
  readonly isDiscovered: boolean;
  /** Where the workflow's file is, or will be. */
  readonly place: Place;
  readonly files: readonly SavedFile[];
  /** The workflow's file in that place. */
  readonly file: SavedFile | undefined;
  /** The file whose corrections hold. */
  readonly source: SavedFile | undefined;
  /** An unreadable file that seems to be this workflow's. Nothing is written until it can be read. */
  readonly obstacle: UnreadFile | undefined;
}

export const isCorrected = ({ fixes, extras }: SavedFile): boolean => Object.keys({ ...fixes, ...extras }).length > 0;

export function isUserScoped({ doors }: Workflow): boolean {
  const entries = doors.filter(({ role }) => role === "entry");
  return doors.length > 0 && (entries.length > 0 ? entries : doors).every(({ scope }) => scope === "user");
}

/** A workflow that has no file yet. */
export const unsaved = (workflow: Workflow, { setting }: WorkflowFolders): MergedWorkflow => ({
  workflow,
  isDiscovered: false,
  place: isUserScoped(workflow) ? "machine" : setting,
  files: [],
  file: undefined,
  source: undefined,
  obstacle: undefined,
});

/** Keeps the saved steps that discovery cannot see here: a teammate's own skill, or a step from the desktop app. */
function withUnseen(found: Workflow, saved: Workflow, here: ReadonlySet<string>): Workflow {
  const isTheirs = (name: string): boolean =>
    !here.has(name) && saved.doors.some((door) => door.name === name && door.scope === "user") && !isUserScoped(saved);
  const unseen = saved.steps.filter(
    ({ name, guessed }) => (guessed || isTheirs(name)) && !found.steps.some((step) => step.name === name),
  );
  // The desktop app reads a prompt's numbered instructions, which discovery here does not.
  const { steps: numbered = [], returns = [] } = saved.promptLoop ?? {};
  const promptLoop = found.promptLoop && { ...found.promptLoop, steps: numbered, returns };
  if (unseen.length === 0) return { ...found, promptLoop };
  const isUnseen = (name: string): boolean => unseen.some((step) => step.name === name);
  const orders = new Map(saved.steps.map(({ name, order }) => [name, order]));
  const steps = [...found.steps.map((step) => ({ ...step, order: orders.get(step.name) ?? step.order })), ...unseen];
  const isStep = (name: string): boolean => steps.some((step) => step.name === name);
  const theirFiles = saved.stateFiles.filter(({ writtenBy, readBy }) => [...writtenBy, ...readBy].some(isUnseen));
  // Items keep the file's order, so that the file is not rewritten.
  const likeSaved = <Item>(items: readonly Item[], model: readonly Item[], keyOf: (item: Item) => string): Item[] => {
    const ranks = new Map(model.map((item, index) => [keyOf(item), index]));
    return sortedBy(items, (item) => [ranks.get(keyOf(item)) ?? model.length]);
  };
  const theirTransitions = saved.transitions.filter(
    ({ from, to }) => [from, to].some(isUnseen) && [from, to].every(isStep),
  );
  const theirDoors = saved.doors.filter(({ name }) => isUnseen(name));
  const ownFiles = found.stateFiles.filter(({ path }) => !theirFiles.some((file) => file.path === path));
  return {
    ...found,
    doors: likeSaved([...found.doors, ...theirDoors], saved.doors, ({ name }) => name),
    steps: likeSaved(steps, saved.steps, ({ name }) => name),
    transitions: likeSaved(
      [...found.transitions, ...theirTransitions],
      saved.transitions,
      ({ from, to }) => `${from} ${to}`,
    ),
    stateFiles: likeSaved([...ownFiles, ...theirFiles], saved.stateFiles, ({ path }) => path),
    promptLoop,
  };
}

function inSharedShape(workflow: Workflow): Workflow {
  const { promptLoop: loop } = workflow;
  return loop
    ? { ...workflow, promptLoop: { ...loop, steps: loop.steps ?? [], returns: loop.returns ?? [] } }
    : workflow;
}

/** Fingerprints a loop's prompt as it is now. If the prompt cannot be read, the saved fingerprint stays. */
function withPrompt(workflow: Workflow, project: string): Workflow {
  const { promptLoop: loop, repo } = workflow;
  if (!loop) return workflow;
  const path = realPath(join(project, loop.prompt.startsWith(`${repo}/`) ? "" : repo, loop.prompt));
  const text = isWithin(path, project) ? orElse(() => readText(path, MAX_FILE_BYTES), null) : null;
  return text === null ? workflow : { ...workflow, promptLoop: { ...loop, fingerprint: fingerprint(text) } };
}

function mayBeFileOf({ path, names, inner = "" }: UnreadFile, workflow: Workflow): boolean {
  const id = workflow.id.slice(inner.length);
  const named = workflow.steps.filter(({ name }) => names.includes(name)).length;
  return basename(path) === `${slugOf(id)}.yml` || names.includes(id) || named * 2 > workflow.steps.length;
}

/** `remembered` are the workflows that were last read from files which are now unreadable. */
export function mergeWorkflows(
  project: string,
  discovery: Discovery,
  remembered: readonly Workflow[],
  places: WorkflowFolders,
  folders: readonly FolderContents[],
): MergedWorkflow[] {
  const groups = discovery.workflows
    .map(inSharedShape)
    .map((workflow) => ({ workflow, isDiscovered: true, files: [] as SavedFile[] }));
  const identities = () => groups.map(({ workflow }) => identityOf(workflow));
  for (const { files } of folders) {
    const ofFiles = files.map(({ workflow }) => identityOf(workflow));
    const paired = pair(ofFiles, identities());
    for (const [index, file] of sortedBy(files.entries(), ([at]) => [Number(paired[at] === undefined)])) {
      // Two programs may each have saved the workflow, under their own ids.
      const own = identityOf(file.workflow);
      const group = groups[paired[index] ?? identities().findIndex((other) => likeness(own, other) >= 1)];
      if (group) group.files.push(file);
      else groups.push({ workflow: withPrompt(file.workflow, project), isDiscovered: false, files: [file] });
    }
  }
  for (const workflow of remembered) {
    if (identities().every((other) => likeness(identityOf(workflow), other) === 0))
      groups.push({ workflow, isDiscovered: false, files: [] });
  }

  const here = new Set(
    [...discovery.alone, ...discovery.workflows.flatMap(({ doors }) => doors)].map(({ name }) => name),
  );
  const unread = folders.flatMap((folder) => folder.unread);
  return groups.map(({ workflow: found, isDiscovered, files: all }) => {
    // The file in the workflow's own repository takes precedence, even when it cannot be read.
    const inner = unread.find((one) => one.inner === found.repo && mayBeFileOf(one, found));
    const blocking = all.some((file) => file.inner !== undefined) ? undefined : inner;
    const usable = all.filter((file) => !blocking || file.place === "machine");
    const files = sortedBy(usable, (file) => [Number(file.inner === undefined)]);
    const shared = all.find((file) => file.place === "repository");
    const place = isUserScoped(found) && !shared ? "machine" : places.setting;
    const own = files.filter((file) => file.place === place);
    const candidates = place === "repository" && shared ? own : [...own, ...files];
    const source = candidates.find(isCorrected) ?? candidates[0];
    const file = own.find(isCorrected) ?? own[0];
    // A user's own copy of a workflow must not overwrite the repository's version.
    const yields = shared !== undefined && isUserScoped(found);
    const saved = (shared ?? source)?.workflow;
    const isFresh = isDiscovered && !yields;
    const workflow = !saved || !isDiscovered ? found : yields ? saved : withUnseen(found, saved, here);
    const obstacle = unread.find(
      (one) =>
        one.place === place &&
        (one.inner === undefined ? one.path === places[place] || mayBeFileOf(one, workflow) : one === blocking),
    );
    return { workflow, isDiscovered: isFresh, place, files, file, source, obstacle: file ? undefined : obstacle };
  });
}
