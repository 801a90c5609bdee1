// Reads the workflow files that each repository has for itself, in a project of several repositories.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Effect } from "effect";
import type { Problem } from "../../harness/kit/contract.ts";
import type { Discovery } from "../discovery/discovery.ts";
import { type FolderContents, readFolder, type SavedFile } from "./folder.ts";
import { isCorrected, type MergedWorkflow } from "./merge.ts";
import { sharedFolderOf, type WorkflowFolders } from "./places.ts";

/** The file was written with its repository as the root, so its id and `repo` get that repository's folder in front. */
function seenFromAbove(file: SavedFile, inner: string): SavedFile {
  const { id, repo } = file.workflow;
  const workflow = { ...file.workflow, id: `${inner}${id.startsWith("|") ? "" : "/"}${id}` };
  return { ...file, inner, workflow: { ...workflow, repo: repo === "" ? inner : `${inner}/${repo}` } };
}

export const readInnerFolders = Effect.fnUntraced(function* (
  project: string,
  places: WorkflowFolders,
  discovery: Discovery,
) {
  const repos = new Set([...discovery.workflows, ...discovery.alone].map(({ repo }) => repo));
  repos.delete("");
  const folders: FolderContents[] = [];
  for (const inner of [...repos].sort()) {
    const folder = yield* readFolder({ ...places, repository: sharedFolderOf(join(project, inner)) }, "repository");
    folders.push({
      ...folder,
      files: folder.files.map((file) => seenFromAbove(file, inner)),
      unread: folder.unread.map((file) => ({ ...file, inner })),
    });
  }
  return folders;
});

/** The files whose corrections give way to those of the workflow's own repository. */
export function overruledFiles({ files, source }: MergedWorkflow): Problem[] {
  if (source?.inner === undefined) return [];
  const reason = `its corrections differ from those in ${source.path}, which hold. Move them there, or delete it`;
  return files
    .filter((file) => file.place === "repository" && isCorrected(file))
    .filter(({ fixes, extras }) => !isDeepStrictEqual([fixes, extras], [source.fixes, source.extras]))
    .map(({ path }) => ({ path, reason }));
}
