// Writes what history shows to workflow files. Only a person's request leads here, and never a refresh.
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { unsaved } from "../../project-files/workflows/merge.ts";
import type { WorkflowFolders } from "../../project-files/workflows/places.ts";
import { withSettingsLock } from "../../store/config/settings-lock.ts";
import type { MinedHistory } from "./mine.ts";

export const saveMined = Effect.fnUntraced(function* (places: WorkflowFolders, { found, amendments }: MinedHistory) {
  const { writeWorkflow } = yield* Effect.promise(() => import("../../project-files/workflows/write.ts"));
  const saved = { written: [] as string[], warnings: [] as string[] };
  const fresh = found.map((workflow) => ({ kept: unsaved(workflow, places), changes: undefined }));
  for (const { kept, changes } of [...fresh, ...amendments]) {
    const write = Effect.try({ try: () => writeWorkflow(places, kept, changes), catch: (error) => error });
    yield* Effect.match(withSettingsLock(write), {
      onSuccess: (paths) => saved.written.push(...paths),
      onFailure: (error) => saved.warnings.push(reasonOf(error)),
    });
  }
  return saved;
});
