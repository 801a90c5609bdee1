// The rebase, merge or the like that a person has begun in a checkout and not yet finished.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Effect } from "effect";
import { statOf } from "../files/paths.ts";
import type { Git } from "./git.ts";

/** A rebase may be in the middle of a merge, so it comes first. */
const SIGNS = [
  ["rebase-merge/head-name", "rebase"],
  ["rebase-apply/head-name", "rebase"],
  ["rebase-apply/applying", "am"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
] as const;

/** `rebased` is the ref that a rebase has left for the time being. */
export const operationIn = Effect.fnUntraced(function* (git: Git, checkout: string) {
  const folder = yield* git.line(checkout, "rev-parse", "--absolute-git-dir");
  const found = SIGNS.find(([sign]) => statOf(join(folder, sign)));
  if (!found) return undefined;
  const [sign, name] = found;
  return { name, rebased: name === "rebase" ? readFileSync(join(folder, sign), "utf8").trim() : undefined };
});
