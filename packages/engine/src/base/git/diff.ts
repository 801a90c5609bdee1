// The files that a commit changes, and the links and submodules among them that lead out of the repository.
import { posix } from "node:path";
import { Effect } from "effect";
import { entersGit } from "../globs/globs.ts";
import type { Git } from "./git.ts";

const LINK = "120000";
const REPOSITORY = "160000";

function leavesRepository(link: string, target: string): boolean {
  const place = posix.join(posix.dirname(link), target.replaceAll("\\", "/"));
  return /^(?:[/\\]|[a-z]:)/i.test(target) || /^\.\.(?:\/|$)/.test(place) || entersGit(place);
}

export const diffOf = Effect.fnUntraced(function* (git: Git, folder: string, base: string, commit: string) {
  const fields = yield* git.list(folder, "diff-tree", "-r", "-z", "--no-renames", "--raw", base, commit);
  const diff = { filesChanged: [] as string[], filesCreated: [] as string[], links: [] as string[] };
  for (let index = 0; index < fields.length; index += 2) {
    const [before, mode, , object = "", change] = (fields[index] ?? "").split(" ");
    const path = fields[index + 1] ?? "";
    (change === "A" ? diff.filesCreated : diff.filesChanged).push(path);
    const target = mode === LINK ? yield* git.run(folder, "cat-file", "blob", object) : undefined;
    const isNewRepository = mode === REPOSITORY && before !== `:${REPOSITORY}`;
    if (isNewRepository || (target !== undefined && leavesRepository(path, target))) diff.links.push(path);
  }
  return diff;
});
