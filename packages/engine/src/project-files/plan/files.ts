// Converts a path as a plan writes it to a path from the root of its repository.
import { posix } from "node:path";
import type { YamlPath } from "../../base/files/yaml-file.ts";
import { entersGit, looksLikeFile } from "../../base/globs/globs.ts";
import { backtickedIn, meansNothing, type PlanIssues, textOf, wordOf } from "./raw-plan.ts";

const MAX_PATH = 500;
/** A note after a path must be set off by a space, since `app/(shop)` is a folder. */
const NOTE = /\s(?:\([^()]*\)$|\[[^[\]]*\]$|\*\(.*|(?:[–—#←→]|--|<-|->)\s.*)|\s-\s(?<=(?:\.\w+|[`/])\s-\s).*/;

export interface PlanPath {
  readonly path: string;
  readonly repo: string | null;
  /** Where the plan names the path. */
  readonly at: YamlPath;
}

export const isRooted = (path: string): boolean => /^(?:[/~]|[a-z]:)/i.test(path) && !/^~[^/]/.test(path);
const withSlashes = (path: string): string => path.replaceAll("\\", "/").replace(/(?<=[^/])\/+$/, "");
export const nameOf = (folder: string): string => posix.basename(withSlashes(folder));

function pathsIn(text: string): string[] {
  const bare = text.replace(NOTE, "").trim();
  if (/^\**`/.test(bare)) return backtickedIn(bare);
  const plain = bare.replace(/^\[([^\]]+)\]\([^()]*\)$|^\*\*([^*/][^*]*[^*/])\*\*$/, "$1$2");
  if (meansNothing(plain) || /^\([^/ ]* [^/]*\)$/.test(plain)) return [];
  return plain.includes("{") ? [plain] : plain.split(/,\s+|(?:(?<!\s)\s+)?<br\s*\/?>\s*|\n/);
}

/** A cell may name several files. A file that no agent could own is refused and left out. */
export type ReadFiles = (value: unknown, repository: unknown, at: YamlPath) => PlanPath[];

/** `roots` are the repositories that the plan lists, and `home` is the one that holds it. */
export function fileReader(roots: readonly string[], home: string | undefined, issues: PlanIssues): ReadFiles {
  const homeRoot = withSlashes(home ?? "");

  function inRepository(written: string, repo: string | null): Omit<PlanPath, "at"> {
    const path = withSlashes(posix.normalize(written));
    const candidates = [repo ?? "", ...roots, homeRoot].map(withSlashes);
    const root = candidates.find((one) => isRooted(one) && path.startsWith(`${one}/`));
    if (root === undefined) return { path: path === "." ? "**" : path, repo };
    const isOneOfSeveral = roots.length > 1 && root !== homeRoot;
    return { path: path.slice(root.length + 1), repo: repo ?? (isOneOfSeveral ? nameOf(root) : null) };
  }

  return (value, repository, at) => {
    const text = textOf(value) ?? "";
    const isTooLong = text.length > MAX_PATH;
    if (isTooLong) issues.refuse("path", at, `A path is longer than the limit of ${MAX_PATH} characters.`);
    return (isTooLong ? [] : pathsIn(text)).flatMap((written) => {
      const file = inRepository(withSlashes(written.trim()), wordOf(repository));
      const flaw = flawOf(file.path);
      // Only its slash tells that `next.js/` is a folder.
      const path = written.endsWith("/") && looksLikeFile(file.path) ? `${file.path}/**` : file.path;
      if (flaw) issues.refuse("path", at, `${written} ${flaw}.`);
      return flaw ? [] : [{ ...file, path, at }];
    });
  };
}

function flawOf(path: string): string | undefined {
  if (isRooted(path) || /(?:^|[/{,])\.\.(?:$|[/},])|[{,]\//.test(path))
    return "is outside the repository. Write it from the repository's root, and name any other repository as its `repo`";
  if (entersGit(path.replace(/[{,}]/g, "/"))) return "is git's own, so no agent may own it. Take it out";
  if (path.startsWith("!")) return "is an exception, and ownership has none. List what the agent does own";
  return /\p{Cc}/u.test(path) ? "holds a control character. Take that out" : undefined;
}
