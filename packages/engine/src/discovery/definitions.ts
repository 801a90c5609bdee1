// Finds the files that define commands, skills, agents and prompts. It lists them and opens none.
import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Adapter, DefinitionFolder, Host, Problem } from "../adapter/contract.ts";
import { definitionsIn } from "../adapter/definitions.ts";
import { fileSource, reasonOf } from "../adapter/files.ts";
import { isWithin, statOf } from "../project/locate.ts";

export interface Definition {
  readonly kind: DefinitionFolder["kind"] | "prompt";
  readonly scope: DefinitionFolder["scope"];
  readonly harness: string | null;
  readonly name: string;
  readonly path: string;
  /** From the project, or from `~`: the same on every machine. */
  readonly shownPath: string;
  readonly stamp: string;
}

export interface Definitions {
  readonly definitions: Definition[];
  readonly problems: Problem[];
}

const PROMPT_FILE = /^PROMPT(?:[-_.][\w-]+)?\.md$/;

/** One adapter's failure never hides the others. */
export function definitionFolders(
  adapter: Adapter,
  host: Host,
  folder: string,
  problems: Problem[] = [],
): readonly DefinitionFolder[] {
  try {
    return [...adapter.findDefinitions(host, folder)];
  } catch (error) {
    problems.push({ path: `${adapter.label}'s commands and skills`, reason: reasonOf(error) });
    return [];
  }
}

/** Returns a function of the project, and of the folder in it to look from. The user's own folders, which all projects share, are listed once. */
export function definitionFinder(
  adapters: readonly Adapter[],
  host: Host,
): (project: string, root?: string) => Definitions {
  const listed = new Map<string, ReturnType<typeof definitionsIn>>();
  const list = (key: string, folder: DefinitionFolder): ReturnType<typeof definitionsIn> => {
    const found = listed.get(key) ?? definitionsIn(folder);
    listed.set(key, found);
    return found;
  };

  return (project, root = project) => {
    const show = (path: string, scope: Definition["scope"]): string => {
      const shown =
        scope === "project"
          ? relative(isWithin(root, project) ? project : root, path)
          : isWithin(path, host.home)
            ? join("~", relative(host.home, path))
            : path;
      return shown.replaceAll(sep, "/");
    };
    const found: Definitions = { definitions: [], problems: [] };
    const seen = new Set<string>();
    for (const adapter of adapters) {
      for (const folder of definitionFolders(adapter, host, root, found.problems)) {
        const { kind, scope } = folder;
        // Harnesses read each other's folders.
        const key = `${kind} ${folder.suffix ?? ".md"} ${folder.path}`;
        if ((scope === "user" && root !== project) || seen.has(key)) continue;
        seen.add(key);
        const { files, problems } = list(key, folder);
        found.problems.push(...problems);
        for (const { name, path, stamp } of files) {
          found.definitions.push({
            kind,
            scope,
            harness: adapter.harness,
            name,
            path,
            shownPath: show(path, scope),
            stamp,
          });
        }
      }
    }
    for (const file of promptFiles(root)) {
      const { path, stamp } = fileSource(join(root, file));
      found.definitions.push({
        kind: "prompt",
        scope: "project",
        harness: null,
        name: file,
        path,
        shownPath: show(path, "project"),
        stamp,
      });
    }
    return found;
  };
}

function promptFiles(project: string): string[] {
  try {
    return readdirSync(project)
      .filter((name) => PROMPT_FILE.test(name) && statOf(join(project, name))?.isFile())
      .sort();
  } catch {
    return [];
  }
}
