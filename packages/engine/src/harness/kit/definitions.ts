import { basename, sep } from "node:path";
import { statOf } from "../../base/files/paths.ts";
import type { DefinitionFolder, Problem, Source } from "./contract.ts";
import { fileSource, findFiles } from "./files.ts";

/** The most that a command, a skill or an agent's file may weigh. */
export const MAX_DEFINITION_BYTES = 2 ** 20;

interface DefinitionFile extends Source {
  readonly name: string;
}

/** A folder's definitions, with the names that the harness gives them, in the order of their paths. */
export function definitionsIn(folder: DefinitionFolder): { files: DefinitionFile[]; problems: Problem[] } {
  const { path, kind, suffix = ".md", separator = ":", prefix } = folder;
  if (prefix && kind !== "skill" && path.endsWith(suffix) && statOf(path)?.isFile())
    return { files: [{ ...fileSource(path), name: basename(path, suffix) }], problems: [] };
  const { sources, problems } = findFiles(path, (name) =>
    kind === "skill" ? name === "SKILL.md" : name.endsWith(suffix),
  );
  const files = sources.flatMap((source) => {
    const parts = source.path.slice(path.length + 1).split(sep);
    const name =
      kind === "skill"
        ? (parts.at(-2) ?? (prefix && basename(path)))
        : (kind === "command" ? parts.join(separator) : parts.at(-1))?.slice(0, -suffix.length);
    return name ? [{ ...source, name }] : [];
  });
  return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), problems };
}
