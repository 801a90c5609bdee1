import { basename, isAbsolute, relative, sep } from "node:path";
import { printable } from "@escouade/engine/core";
import type { Setting } from "./setting.ts";

export const projectName = (project: string | null): string =>
  project === null ? "(no project)" : basename(project) || project;

export const shortPath = (path: string, { home }: Setting): string =>
  path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;

/** Shows a path relative to the current folder if it lies there, so that a terminal can open it. */
export function placeOf(path: string, setting: Setting): string {
  // A stream of the journal is no file.
  if (!isAbsolute(path)) return path || ".";
  const near = setting.folder === undefined ? path : relative(setting.folder, path);
  return isAbsolute(near) || near.split(sep)[0] === ".." ? shortPath(path, setting) : near || ".";
}

/** Writes `~` for the home folder, in each path of a sentence. */
export const withShortPaths = (text: string, home: string): string =>
  printable(` ${text}`.replaceAll(` ${home}${sep}`, ` ~${sep}`).slice(1));
