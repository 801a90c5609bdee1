// One project's workflows as a follower keeps them, with the folders where a change would outdate them.
import { dirname, join } from "node:path";
import { Effect } from "effect";
import { isOnDisk, isWithin } from "../../base/files/paths.ts";
import { definitionFolders } from "../../harness/kit/definition-folders.ts";
import type { SessionFolders } from "../../project-files/discovery/discoverer.ts";
import { type LiveWorkflow, withLiveState } from "../../project-files/discovery/live-state.ts";
import { workflowFoldersOf } from "../../project-files/workflows/places.ts";
import { type ProjectWorkflows, readWorkflows } from "../../project-files/workflows/read-workflows.ts";
import { saveWorkflows } from "../../project-files/workflows/save-workflows.ts";
import type { StateProgress } from "../../projections/documents/board.ts";
import { problemWarning } from "../../store/ingest/warnings.ts";
import { Installation } from "../../store/installation.ts";
import type { Privacy } from "../../store/project/privacy.ts";

export interface FollowedProject {
  readonly readAt: number;
  readonly reading: ProjectWorkflows | undefined;
  readonly workflows: readonly LiveWorkflow[];
  /** The folders to watch. Those most likely to change come first. */
  readonly folders: ReadonlySet<string>;
  readonly warnings: readonly string[];
}

export const readFollowedProject = Effect.fnUntraced(function* (
  project: string,
  sessions: readonly SessionFolders[],
  { privacy, saves, now }: { readonly privacy: Privacy; readonly saves: boolean; readonly now: number },
) {
  const { adapters, host, dataFolder } = yield* Installation;
  const { byProject, problems } = yield* readWorkflows(new Map([[project, sessions]]));
  const reading = byProject.get(project);
  const saved = reading && saves ? yield* saveWorkflows(project, reading, { start: false }) : undefined;
  const workflows = withLiveState(reading?.current ?? [], project, privacy.apartFrom(project));

  const { repository, machine } = workflowFoldersOf(project, dataFolder);
  const stateFiles = workflows.flatMap(({ repo, stateFiles: own }) =>
    own.map(({ file, path }) => join(project, repo, file ?? path)),
  );
  const definitions = adapters.flatMap((adapter) => definitionFolders(adapter, host, project)).map(({ path }) => path);
  // A folder that does not exist yet shows up as a change in the one above it.
  const above = [repository, ...definitions].map(dirname).filter((folder) => isWithin(folder, project));
  const files = [...stateFiles, ...(reading?.discovery.files ?? [])];
  const folders = new Set([project, repository, machine, ...above, ...definitions, ...files.map(dirname)]);
  const followed: FollowedProject = {
    readAt: now,
    reading,
    workflows,
    folders: new Set([...folders].filter(isOnDisk)),
    warnings: [...problems.map(problemWarning), ...(saved?.warnings ?? [])],
  };
  return followed;
});

/** The first phase and the first list of boxes that a workflow's state files show. */
export function progressOf({ workflows }: FollowedProject, id: string): StateProgress | null {
  const said = workflows.find((workflow) => workflow.id === id)?.stateFiles.flatMap(({ says }) => says ?? []) ?? [];
  const [phase = null] = said.flatMap((says) => says.phase ?? []);
  const [checked = null] = said.flatMap((says) => says.checked ?? []);
  return phase || checked ? { phase, checked } : null;
}
