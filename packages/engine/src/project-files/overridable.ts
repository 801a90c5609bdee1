// Files that users override by name: the project's come first, then the user's, then those that Escouade ships.
import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { isMissing, reasonOf } from "../base/errors.ts";
import { readText } from "../base/files/read-text.ts";
import type { Problem } from "../harness/kit/contract.ts";
import { shipped } from "../store/shipped.ts";
import { MAX_FILE_BYTES, readOwnText } from "./workflows/folder.ts";
import { linkOnWayTo } from "./workflows/places.ts";

export interface EditableFile {
  readonly name: string;
  readonly path: string;
  readonly origin: "project" | "user" | "built-in";
}

export function findEditable(
  kind: "patterns" | "archetypes",
  dataFolder: string,
  project: string,
): { files: EditableFile[]; problems: Problem[] } {
  const folders = [
    ["project", join(project, ".escouade", kind)],
    ["user", join(dataFolder, kind)],
    ["built-in", shipped(kind)],
  ] as const;
  const files = new Map<string, EditableFile>();
  const problems = [] as Problem[];
  for (const [origin, folder] of folders) {
    // For a project in the home folder, the two can be one.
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

export const textOf = ({ path, origin }: EditableFile): string =>
  origin === "project" ? (readOwnText(path) ?? "") : readText(path, MAX_FILE_BYTES);
