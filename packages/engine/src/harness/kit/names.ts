// A prompt can look like a command and be none. What follows a name may be kept only if a file defines that name.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { entriesIn } from "../../base/files/walk.ts";
import type { DefinitionFolder } from "./contract.ts";
import { definitionsIn } from "./definitions.ts";

const MAX_SKILL_DEPTH = 4;

/** A skill's own folder can hold thousands of files, so it is not entered. */
function skillsIn(folder: string, depth: number): string[] {
  return entriesIn(folder).flatMap((entry) => {
    const { name } = entry;
    if (entry.isFile() || name === ".git" || name === "node_modules") return [];
    if (existsSync(join(folder, name, "SKILL.md"))) return name;
    return depth < MAX_SKILL_DEPTH ? skillsIn(join(folder, name), depth + 1) : [];
  });
}

const skillsOf = ({ path, prefix }: DefinitionFolder): string[] => [
  ...(prefix && existsSync(join(path, "SKILL.md")) ? [basename(path)] : []),
  ...skillsIn(path, 1),
];

/** The names of the commands and skills in some folders. It opens no file, and is cheap enough for a hook. */
export function definedNames(folders: readonly DefinitionFolder[]): ReadonlySet<string> {
  return new Set(
    folders.flatMap((folder) => {
      if (folder.kind === "agent") return [];
      const names = folder.kind === "skill" ? skillsOf(folder) : definitionsIn(folder).files.map(({ name }) => name);
      return folder.prefix ? [...names, ...names.map((name) => `${folder.prefix}:${name}`)] : names;
    }),
  );
}
