// Files that users override by name: the project's come first, then the user's, then those that Escouade ships.
import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { isMissing, reasonOf } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import type { Problem } from "../../harness/kit/contract.ts";
import { shipped } from "../../store/shipped.ts";
import { linkOnWayTo, MAX_FILE_BYTES, readPlainFile } from "./files.ts";

export interface OverridableFile {
  readonly name: string;
  readonly path: string;
  readonly origin: "project" | "user" | "built-in";
}

type Kind = "patterns" | "archetypes";

export function listOverridable(kind: Kind, dataFolder: string, project: string) {
  const folders = [
    ["project", join(project, ".escouade", kind)],
    ["user", join(dataFolder, kind)],
    ["built-in", shipped(kind)],
  ] as const;
  const files = new Map<string, OverridableFile>();
  const problems: Problem[] = [];
  for (const [origin, folder] of folders) {
    // For a project in the home folder, the project's folder can be the user's.
    if (origin === "project" && folder === folders[1][1]) continue;
    try {
      const entries = readdirSync(folder).filter((entry) => /^[^.].*\.(?:ya?ml|json)$/.test(entry));
      if (origin === "project" && linkOnWayTo(folder))
        throw new Error("a repository's symbolic links are not followed");
      for (const entry of entries.sort()) {
        const { name } = parse(entry);
        if (!files.has(name)) files.set(name, { name, path: join(folder, entry), origin });
      }
    } catch (error) {
      if (!isMissing(error)) problems.push({ path: folder, reason: reasonOf(error) });
    }
  }
  return { files: [...files.values()].sort((one, other) => (one.name < other.name ? -1 : 1)), problems };
}

/** Lists the files to find one by name. A folder that cannot be listed is an error, since that file may be in it. */
export function allOverridable(kind: Kind, dataFolder: string, project: string): OverridableFile[] {
  const { files, problems } = listOverridable(kind, dataFolder, project);
  for (const { path, reason } of problems) throw new Error(`Cannot read ${path}: ${reason}.`);
  return files;
}

export const textOf = ({ path, origin }: OverridableFile): string =>
  origin === "project" ? (readPlainFile(path) ?? "") : readText(path, MAX_FILE_BYTES);
