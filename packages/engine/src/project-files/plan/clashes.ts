// Invariant I1: within a wave and a repository, no file has two owners.
import { beneath, looksLikeFile, matcherOf } from "../../base/globs/globs.ts";
import { overlapOf } from "../../base/globs/overlap.ts";

interface OwnedFile {
  readonly agent: string;
  readonly path: string;
}

const MAX_CLASHES = 50;

/** Some disks treat two spellings as one file. */
const foldCase = (path: string): string => path.normalize("NFC").toLowerCase();

/** A path or a glob. Its stem and tail rule out most pairs without a full comparison. */
class OwnedGlob {
  readonly glob: string;
  /** The part before the first wildcard. */
  readonly stem: string;
  /** The part after the last wildcard, if the glob names files and not folders. */
  readonly #tail: string;
  #matches: ((path: string) => boolean) | undefined;

  constructor(path: string) {
    this.glob = foldCase(path);
    this.stem = this.glob.replace(/\/?[*?{].*/, "");
    this.#tail = looksLikeFile(this.glob) ? this.glob.replace(/^.*[*?}]\/?/, "") : "";
  }

  meets(other: OwnedGlob): boolean {
    if (!this.#tail.endsWith(other.#tail) && !other.#tail.endsWith(this.#tail)) return false;
    if (other.#tail !== other.glob) return overlapOf([this.glob], [other.glob]) !== undefined;
    this.#matches ??= matcherOf([this.glob, ...beneath(this.glob)], false);
    return this.#matches(other.glob);
  }
}

/** `files` are those of one wave and repository. Each clash gives the later of the two files, and a message. */
export function clashesAmong<One extends OwnedFile>(files: readonly One[], wave: number): [One, string][] {
  // Two globs can only overlap if one's stem starts the other's, and sorting puts such globs side by side.
  const sorted = files
    .map((file, index) => ({ file, index, scope: new OwnedGlob(file.path) }))
    .sort(({ scope: one }, { scope: other }) => (one.stem < other.stem ? -1 : Number(one.stem > other.stem)));
  const clashes: [One, string][] = [];
  for (const [at, one] of sorted.entries())
    for (let next = at + 1; clashes.length < MAX_CLASHES; next++) {
      const other = sorted[next];
      if (!other?.scope.stem.startsWith(one.scope.stem)) break;
      if (one.file.agent === other.file.agent || !one.scope.meets(other.scope)) continue;
      const [first, second] = one.index < other.index ? [one.file, other.file] : [other.file, one.file];
      clashes.push([second, `${wordsFor(first, second, wave)}. Give it to one of them, or move one to a later wave.`]);
    }
  return clashes;
}

function wordsFor(first: OwnedFile, second: OwnedFile, wave: number): string {
  const both = `In wave ${wave}, agents ${first.agent} and ${second.agent} both own`;
  if (first.path === second.path) return `${both} ${first.path}`;
  const through = `${first.agent} has ${first.path} and ${second.agent} has ${second.path}`;
  const shared = overlapOf([first.path], [second.path])?.path;
  return shared ? `${both} ${shared}: ${through}` : `${both} one file on a disk that ignores letter case: ${through}`;
}
