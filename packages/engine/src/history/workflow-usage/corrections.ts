// The commands that change workflow files. Each reads the project again, so that the journal has what it did.

import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Data, Effect } from "effect";
import { reasonWithPath } from "../../base/errors.ts";
import { statOf } from "../../base/files/paths.ts";
import { removeIfEmpty } from "../../base/files/private-files.ts";
import { edited, type WorkflowEdit } from "../../domain/workflow/edits.ts";
import { composeWorkflow } from "../../project-files/workflows/compose.ts";
import type { SavedFile } from "../../project-files/workflows/folder.ts";
import { ignoreWarnings } from "../../project-files/workflows/ignored.ts";
import { isCorrected, type MergedWorkflow, unsaved } from "../../project-files/workflows/merge.ts";
import { extrasPathOf, type Place, saveSetting } from "../../project-files/workflows/places.ts";
import type { ProjectWorkflows } from "../../project-files/workflows/read-workflows.ts";
import { saveWorkflows } from "../../project-files/workflows/save-workflows.ts";
import { withSettingsLock } from "../../store/config/settings-lock.ts";
import { problemWarning } from "../../store/ingest/warnings.ts";
import { openSessionIndex } from "../sessions/session-index.ts";
import { readOwnWorkflows, readShownWorkflows } from "./survey.ts";

class CorrectionError extends Data.TaggedError("CorrectionError")<{ readonly message: string }> {}

const attempt = <Result>(action: () => Result) =>
  Effect.try({ try: action, catch: (error) => new CorrectionError({ message: reasonWithPath(error) }) });

const loadWriter = Effect.promise(() => import("../../project-files/workflows/write.ts"));

const open = (folder: string) => Effect.flatMap(openSessionIndex(folder), readOwnWorkflows);

const nameOf = ({ source, workflow }: MergedWorkflow): string => (source?.workflow ?? workflow).name;

/** Finds the wanted workflow. With no name, that is the only `likely` one, or else the only one. */
function choose(
  { merged: kept }: ProjectWorkflows,
  wanted: string | undefined,
  likely: readonly { id: string }[],
): MergedWorkflow {
  const byId = kept.filter(({ workflow, source }) => [workflow.id, source?.workflow.id].includes(wanted ?? ""));
  const byName = kept.filter((one) => nameOf(one).toLowerCase() === wanted?.toLowerCase());
  const byDefault =
    likely.length > 0 ? kept.filter(({ workflow }) => likely.some(({ id }) => id === workflow.id)) : kept;
  const found = wanted === undefined ? byDefault : byId.length > 0 ? byId : byName;
  const [first] = found;
  if (first && found.length === 1) return first;
  if (kept.length === 0) throw new Error("This project has no workflow. `escouade workflows` shows what was read.");
  const isShared = (one: MergedWorkflow): boolean =>
    kept.some((other) => other !== one && nameOf(other) === nameOf(one));
  const choices = (first ? found : kept).map((one) => `"${isShared(one) ? one.workflow.id : nameOf(one)}"`).join(", ");
  throw new Error(
    `${first ? "Which workflow?" : `There is no workflow "${wanted}".`} Give --workflow one of ${choices}.`,
  );
}

const outcome = Effect.fnUntraced(function* (folder: string, id: string, written: readonly string[]) {
  const { reading, places, warnings } = yield* open(folder);
  const isShared = written.some((path) => path.startsWith(places.repository));
  const isIt = (workflow: { readonly id: string }): boolean => workflow.id === id;
  return {
    workflow: [...reading.current, ...reading.dismissed].find(isIt) ?? null,
    dismissed: reading.dismissed.some(isIt),
    written,
    warnings: [...warnings, ...(isShared ? ignoreWarnings(places.repository) : [])],
  };
});

export const correctWorkflow = Effect.fnUntraced(function* (
  folder: string,
  wanted: string | undefined,
  edit: WorkflowEdit,
) {
  const { reading, places, warnings } = yield* readShownWorkflows(yield* openSessionIndex(folder), wanted);
  const { checkReadable, writeWorkflow } = yield* loadWriter;
  const { id, written } = yield* attempt(() => {
    // The workflow that is meant may be in the file that cannot be read.
    if (reading.merged.length === 0 && warnings[0]) throw new Error(warnings[0]);
    const kept = choose(reading, wanted, edit.kind === "restore" ? reading.dismissed : reading.current);
    // The steps' corrected names are in that file, so the edit cannot be judged without it.
    checkReadable(kept);
    const { fixes = {}, extras = {} } = kept.source ?? {};
    const changes = edited(kept.workflow, { fixes, extras }, edit);
    // With nothing in this machine's file, the repository's corrections would hold again.
    const isOverridden =
      kept.place === "machine" && kept.files.some((file) => file.place !== "machine" && isCorrected(file));
    const marked = isOverridden ? { ...changes, fixes: { dismissed: false, ...changes.fixes } } : changes;
    const isSame = isDeepStrictEqual(changes, { fixes, extras });
    // Turning down what only history or a model found must not hand it to the team.
    const isOwnGuess = edit.kind === "dismiss" && !kept.isDiscovered && kept.files.length === 0;
    const placed: MergedWorkflow = isOwnGuess ? { ...kept, place: "machine" } : kept;
    return { id: kept.workflow.id, written: isSame ? [] : writeWorkflow(places, placed, marked) };
  });
  return yield* outcome(folder, id, written);
}, withSettingsLock);

export const createWorkflow = Effect.fnUntraced(function* (folder: string, doors: readonly string[], name?: string) {
  const { reading, places } = yield* open(folder);
  const { writeWorkflow } = yield* loadWriter;
  const workflow = yield* attempt(() => composeWorkflow(reading, doors, name));
  const written = yield* attempt(() => writeWorkflow(places, unsaved(workflow, places)));
  return yield* outcome(folder, workflow.id, written);
}, withSettingsLock);

function deleteFiles(files: readonly SavedFile[]): string[] {
  const paths = files.flatMap(({ path }) => [path, extrasPathOf(path)]).filter((path) => statOf(path));
  for (const path of paths) rmSync(path);
  return paths;
}

export const deleteWorkflow = Effect.fnUntraced(function* (folder: string, wanted: string | undefined) {
  const { reading } = yield* open(folder);
  const result = yield* attempt(() => {
    const kept = choose(reading, wanted, []);
    const { obstacle, files, isDiscovered } = kept;
    if (obstacle) throw new Error(`${problemWarning(obstacle.problem)} It is left as it is.`);
    if (files.length === 0) throw new Error(`"${nameOf(kept)}" has no file to delete.`);
    const deleted = deleteFiles(files);
    // A folder that is left would be filled again by the next reading.
    for (const { path } of files) removeIfEmpty(dirname(path));
    return { name: nameOf(kept), deleted, isDiscovered };
  });
  return { ...result, warnings: (yield* open(folder)).warnings };
}, withSettingsLock);

/** Moves where workflows are kept. This machine's files go once the repository has them; the repository's never go. */
export const keepWorkflows = Effect.fnUntraced(function* (folder: string, place: Place) {
  const before = yield* open(folder);
  yield* attempt(() => saveSetting(before.places, place));
  const { project, places, reading, warnings } = yield* open(folder);
  const saved = yield* saveWorkflows(project, reading, { start: true });
  const { writeWorkflow } = yield* loadWriter;
  for (const kept of place === "repository" ? (yield* open(folder)).reading.merged : []) {
    const { file } = kept;
    const own = kept.files.find((one) => one.place === "machine");
    if (!own || file?.place !== "repository") continue;
    const isSame = isDeepStrictEqual([own.fixes, own.extras], [file.fixes, file.extras]);
    if (isCorrected(own) && isCorrected(file) && !isSame) {
      warnings.push(`The corrections in ${file.path} now hold. Yours differ, and are left in ${own.path}.`);
      continue;
    }
    if (isCorrected(own)) saved.written.push(...(yield* attempt(() => writeWorkflow(places, kept, own))));
    yield* attempt(() => deleteFiles([own]));
  }
  yield* open(folder);
  return {
    place,
    folder: places[place],
    written: [...new Set(saved.written)],
    warnings: [...warnings, ...saved.warnings],
  };
}, withSettingsLock);
