// From a path as a plan writes it to one from the root of its repository.
import { posix } from "node:path";
import type { Path } from "../../base/files/yaml-file.ts";
import { entersGit, looksLikeFile } from "../../base/globs/globs.ts";
import { meansNothing, type Remarks, textOf, wordOf } from "./written.ts";

const MAX_PATH = 500;
/** Set off by a space, since `app/(shop)` is a folder. */
const NOTE = /\s(?:\([^()]*\)$|\[[^[\]]*\]$|\*\(.*|(?:[–—#←→]|--|<-|->)\s.*)|\s-\s(?<=(?:\.\w+|[`/])\s-\s).*/;

export interface File {
  readonly path: string;
  readonly repo: string | null;
  /** Where the plan names it. */
  readonly at: Path;
}

export const isRooted = (path: string): boolean => /^(?:[/~]|[a-z]:)/i.test(path) && !/^~[^/]/.test(path);
const slashed = (path: string): string => path.replaceAll("\\", "/").replace(/(?<=[^/])\/+$/, "");
export const nameOf = (folder: string): string => posix.basename(slashed(folder));

function pathsIn(text: string): string[] {
  const bare = text.replace(NOTE, "").trim();
  if (/^\**`/.test(bare)) return [...bare.matchAll(/`([^`]+)`/g)].flatMap((found) => found[1] ?? []);
  const plain = bare.replace(/^\[([^\]]+)\]\([^()]*\)$|^\*\*([^*/][^*]*[^*/])\*\*$/, "$1$2");
  return meansNothing(plain) || /^\([^/ ]* [^/]*\)$/.test(plain)
    ? []
    : plain.includes("{")
      ? [plain]
      : plain.split(/,\s+|(?:(?<!\s)\s+)?<br\s*\/?>\s*|\n/);
}

export class FileReader {
  readonly #roots: readonly string[];
  readonly #home: string | undefined;
  readonly #remarks: Remarks;

  /** `roots` are the repositories that the plan lists, and `home` the one that holds it. */
  constructor(roots: readonly string[], home: string | undefined, remarks: Remarks) {
    this.#roots = roots.map(slashed);
    this.#home = home && slashed(home);
    this.#remarks = remarks;
  }

  /** A cell may name several files. Those that no agent could own are refused and left out. */
  read(value: unknown, repository: unknown, at: Path): File[] {
    const text = textOf(value) ?? "";
    if (text.length > MAX_PATH) {
      this.#remarks.refuse("path", at, `A path is longer than the limit of ${MAX_PATH} characters.`);
      return [];
    }
    return pathsIn(text).flatMap((written) => {
      const file = this.#placed(slashed(written.trim()), wordOf(repository));
      const flaw = flawOf(file.path);
      // Only its slash tells that `next.js/` is a folder.
      const path = written.endsWith("/") && looksLikeFile(file.path) ? `${file.path}/**` : file.path;
      if (flaw) this.#remarks.refuse("path", at, `${written} ${flaw}.`);
      return flaw ? [] : [{ ...file, path, at }];
    });
  }

  #placed(written: string, repo: string | null): Omit<File, "at"> {
    const path = slashed(posix.normalize(written));
    const own = repo === null ? [] : [slashed(repo)];
    const root = [...own, ...this.#roots, this.#home ?? ""].find((one) => isRooted(one) && path.startsWith(`${one}/`));
    if (root === undefined) return { path: path === "." ? "**" : path, repo };
    const isOneOfSeveral = this.#roots.length > 1 && root !== this.#home;
    return { path: path.slice(root.length + 1), repo: repo ?? (isOneOfSeveral ? nameOf(root) : null) };
  }
}

function flawOf(path: string): string | undefined {
  if (isRooted(path) || /(?:^|[/{,])\.\.(?:$|[/},])|[{,]\//.test(path))
    return "is outside the repository. Write it from the repository's root, and name any other repository as its `repo`";
  if (entersGit(path.replace(/[{,}]/g, "/"))) return "is git's own, so no agent may own it. Take it out";
  if (path.startsWith("!")) return "is an exception, and ownership has none. List what the agent does own";
  return /\p{Cc}/u.test(path) ? "holds a control character. Take that out" : undefined;
}
