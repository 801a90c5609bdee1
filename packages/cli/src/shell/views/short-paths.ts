import { sep } from "node:path";
import { printable } from "@escouade/engine/core";

/** Writes `~` for the home folder, in each path of a sentence. */
export const withShortPaths = (text: string, home: string): string =>
  printable(` ${text}`.replaceAll(` ${home}${sep}`, ` ~${sep}`).slice(1));
