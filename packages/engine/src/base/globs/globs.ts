// What the globs of ownership mean.
import picomatch from "picomatch/posix.js";

/** Whether a path goes through `.git`, in any letter case, and with the dots and spaces that Windows drops. */
export const entersGit = (path: string): boolean => /(?:^|\/)\.git[. ]*(?:\/|$)/i.test(path);

/** Brackets are plain characters, since routes such as `app/(shop)/[id]` are folders. */
export const matcherOf = (globs: readonly string[], nocase: boolean): ((path: string) => boolean) =>
  picomatch(
    globs.map((glob) => glob.replace(/\\.|[()[\]|+@!"]/g, (found) => (found.length > 1 ? found : `\\${found}`))),
    { dot: true, nocase },
  );

/** If `cart.ts` could be a folder too, it would overlap every glob for `*.test.ts` at any depth. */
export const looksLikeFile = (glob: string): boolean => /[^/]\.[a-z][a-z\d]{0,4}$/.test(glob);

/** The globs for all that a glob owns whole, if it ends in a folder's plain name or in `**`. */
export function beneath(glob: string): string[] {
  if (glob === "**" || glob.endsWith("/**")) return [glob];
  return looksLikeFile(glob) || /(?<!\\)[*?][^/]*$/.test(glob) ? [] : [glob, `${glob}/**`];
}

/** Whether a path from the checkout is owned, without looking at the disk. */
export function isOwned(path: string, owns: readonly string[]): boolean {
  return !entersGit(path) && matcherOf([...owns, ...owns.flatMap(beneath)], false)(path);
}
