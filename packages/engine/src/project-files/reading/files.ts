// Reads files that came with a repository. Its symbolic links may lead anywhere, so none is followed.
import { dirname } from "node:path";
import { isMissing } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import { entryAt } from "../../base/globs/paths.ts";

export const MAX_FILE_BYTES = 2 * 2 ** 20;
export const IS_LINK = "it is a symbolic link, which is never followed here. Put the real thing in its place";

export const isMarkdown = (name: string): boolean => /\.(?:md|markdown)$/i.test(name);

export const isLink = (path: string): boolean => entryAt(path)?.isSymbolicLink() === true;

/** Gives the folder or its parent, if either is a link. */
export const linkOnWayTo = (folder: string): string | undefined => [dirname(folder), folder].find(isLink);

/** Undefined if there is no such file. */
export function readPlainFile(path: string): string | undefined {
  if (isLink(path)) throw new Error(IS_LINK);
  try {
    return readText(path, MAX_FILE_BYTES);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
