// Brings a project's workflow files up to date. It deletes no file, and commits nothing.
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { isOnDisk } from "../../base/files/paths.ts";
import { withSettingsLock } from "../../store/config/settings-lock.ts";
import { Installation } from "../../store/installation.ts";
import { ignoreWarnings } from "./ignored.ts";
import { type Place, workflowFoldersOf } from "./places.ts";
import type { ProjectWorkflows } from "./read-workflows.ts";

interface SaveResult {
  readonly written: string[];
  readonly warnings: string[];
}

/** Without `start`, only a folder that is already there is kept up to date. */
export const saveWorkflows = Effect.fnUntraced(function* (
  project: string,
  { merged: kept }: ProjectWorkflows,
  { start }: { readonly start: boolean },
) {
  const places = workflowFoldersOf(project, (yield* Installation).dataFolder);
  const saved: SaveResult = { written: [], warnings: [] };
  const isShared = isOnDisk(places.repository);
  const isStarted: Record<Place, boolean> = {
    repository: start || isShared,
    machine: start || isShared || isOnDisk(places.machine),
  };
  if (!isStarted.machine) return saved;

  const { makeFolder, writeWorkflow } = yield* Effect.promise(() => import("./write.ts"));
  const attempt = (write: () => string[]) =>
    Effect.match(withSettingsLock(Effect.try({ try: write, catch: (error) => error })), {
      onSuccess: (paths) => saved.written.push(...paths),
      onFailure: (error) => saved.warnings.push(reasonOf(error)),
    });
  if (start && kept.length === 0) {
    yield* attempt(() => {
      makeFolder(places, places.setting);
      return [];
    });
  }
  for (const one of kept) {
    if (!one.isDiscovered && !one.source) continue;
    // A guess that was turned down on this machine is nothing for the team.
    if (!one.isDiscovered && one.source?.place === "machine" && one.source.fixes.dismissed) continue;
    // `readWorkflows` has already warned of the file that is in the way.
    if (!isStarted[one.place] || (one.obstacle && !start)) continue;
    // Corrections are copied when a workflow moves to the repository. When it moves out, they are read in place.
    const carried = !one.file && one.place === "repository" ? one.source : undefined;
    yield* attempt(() => writeWorkflow(places, one, carried));
  }
  if (places.setting === "repository" && isOnDisk(places.repository))
    saved.warnings.push(...ignoreWarnings(places.repository));
  return saved;
});
