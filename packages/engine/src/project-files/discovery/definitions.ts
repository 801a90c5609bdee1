// Finds the files that define commands, skills, agents and prompts. It lists them and opens none.

import type { Dirent } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { getOrCreate, sortedBy } from "../../base/collections.ts";
import { isWithin } from "../../base/files/paths.ts";
import { entriesIn } from "../../base/files/walk.ts";
import type { Adapter, DefinitionFolder, Problem } from "../../harness/kit/contract.ts";
import { definitionFolders } from "../../harness/kit/definition-folders.ts";
import { definitionsIn } from "../../harness/kit/definitions.ts";
import { fileSource } from "../../harness/kit/files.ts";
import type { Host } from "../../harness/kit/host.ts";
import { isRepository } from "../../store/project/locate.ts";
import { SKILLS } from "../../store/shipped.ts";

export interface Definition {
  /** A script is listed because it may play a prompt in a loop. */
  readonly kind: DefinitionFolder["kind"] | "prompt" | "script";
  readonly scope: DefinitionFolder["scope"];
  readonly harness: string | null;
  /** The path of the definition's repository from the project. It is empty at the root. */
  readonly repo: string;
  /** The name includes the plugin's prefix, if there is one. */
  readonly name: string;
  readonly prefix?: string | undefined;
  readonly sigil: string;
  readonly folder: string;
  readonly path: string;
  /** The path from the project or from `~`, which is the same on every machine. */
  readonly shownPath: string;
  readonly stamp: string;
  /** The folders that the definition's includes may be in, each with the path that is shown for it. */
  readonly reach: readonly { readonly folder: string; readonly shown: string }[];
}

export interface Definitions {
  readonly definitions: Definition[];
  readonly problems: Problem[];
}

export const mergeDefinitions = (all: readonly Definitions[]): Definitions => ({
  definitions: all.flatMap(({ definitions }) => definitions),
  problems: all.flatMap(({ problems }) => problems),
});

const PROMPT_FILE = /^PROMPT(?:[-_.][\w-]+)?\.md$/;
/** Of a project's own folders, no more than this many are looked into for prompts, scripts and repositories. */
const MAX_FOLDERS = 100;

/** `.agents/` belongs to no harness. */
function sharedFolders(root: string, scope: DefinitionFolder["scope"]): DefinitionFolder[] {
  const kinds = {
    skills: "skill",
    commands: "command",
    prompts: "command",
    workflows: "command",
    agents: "agent",
  } as const;
  return Object.entries(kinds).map(([name, kind]) => ({ path: join(root, ".agents", name), kind, scope }));
}

const entriesOf = (folder: string): Dirent[] => sortedBy(entriesIn(folder), ({ name }) => [name]);

/** Lists definitions for any number of projects. The user's own folders, which they share, are listed once. */
export class DefinitionFinder {
  readonly #adapters: readonly Adapter[];
  readonly #host: Host;
  readonly #listed = new Map<string, ReturnType<typeof definitionsIn>>();

  constructor(adapters: readonly Adapter[], host: Host) {
    this.#adapters = adapters;
    this.#host = host;
  }

  /** Lists the definitions of the project, of each repository directly in it and of the user, but no private ones. */
  inProject(project: string, isApart: (folder: string) => boolean = () => false): Definitions {
    const inner = entriesOf(project)
      .filter((entry) => entry.isDirectory() && !isApart(join(project, entry.name)))
      .slice(0, MAX_FOLDERS)
      .filter(({ name }) => isRepository(join(project, name)));
    // Repositories inside a repository are its worktrees and submodules, and are left out.
    const repos = isRepository(project)
      ? []
      : inner.map(({ name }) => this.inFolder(project, join(project, name), name));
    const { definitions, problems } = mergeDefinitions([this.inFolder(project, project), ...repos]);
    return { definitions: definitions.filter(({ scope, path }) => scope === "user" || !isApart(path)), problems };
  }

  /** Lists the definitions that a harness would find from one folder. The user's come only with the project's root. */
  inFolder(project: string, root: string, repo = ""): Definitions {
    const found: Definitions = { definitions: [], problems: [] };
    const folders = [
      ...this.#adapters.flatMap((adapter) =>
        definitionFolders(adapter, this.#host, root, found.problems).map((folder) => ({
          folder,
          harness: adapter.harness,
        })),
      ),
      ...[...sharedFolders(root, "project"), ...sharedFolders(this.#host.home, "user")].map((folder) => ({
        folder,
        harness: null,
      })),
    ].filter(({ folder }) => folder.scope === "project" || root === project);
    const base = isWithin(root, project) ? project : root;
    const reach = [
      { folder: base, shown: "" },
      ...(root === base ? [] : [{ folder: root, shown: relative(base, root) }]),
    ];
    const userFolders = folders.flatMap(({ folder }) => (folder.scope === "user" ? folder.path : []));
    const parents = new Set(userFolders.map((path) => dirname(path)));
    // A plugin may give its own root as a folder, and what lies above that is not the plugin's.
    const homes = [...new Set(userFolders.flatMap((path) => (parents.has(path) ? [] : dirname(path))))];
    const userReach = homes
      .filter((folder) => folder !== this.#host.home)
      .map((folder) => ({ folder, shown: this.#fromHome(folder) }));
    const shown = (path: string): string => relative(base, path).replaceAll(sep, "/");

    // Harnesses read each other's folders, so a file goes to the first harness that lists it.
    const seen = new Set<string>();
    for (const { folder, harness } of folders) {
      const { kind, scope, prefix, sigil = "/" } = folder;
      const { files, problems } = this.#list(folder);
      found.problems.push(...problems);
      const own = sortedBy(
        userReach.filter((home) => isWithin(folder.path, home.folder)),
        (home) => [-home.folder.length],
      );
      // Escouade's own skill is a way of working within any step, and no step itself.
      for (const { name, path, stamp } of files.filter((file) => !seen.has(file.path) && !SKILLS.has(file.name))) {
        seen.add(path);
        const place =
          scope === "project"
            ? { shownPath: shown(path), reach: [...reach, ...userReach] }
            : { shownPath: this.#fromHome(path), reach: [...own, ...userReach] };
        const named = { name: prefix ? `${prefix}:${name}` : name, prefix, sigil };
        found.definitions.push({ kind, scope, harness, repo, ...named, folder: folder.path, path, stamp, ...place });
      }
    }
    for (const path of loopFilesIn(root)) {
      const kind = path.endsWith(".sh") ? "script" : "prompt";
      const place = { folder: root, path, shownPath: shown(path), stamp: fileSource(path).stamp, reach };
      found.definitions.push({
        kind,
        scope: "project",
        harness: null,
        repo,
        name: basename(path),
        sigil: "",
        ...place,
      });
    }
    return found;
  }

  #fromHome(path: string): string {
    return (isWithin(path, this.#host.home) ? join("~", relative(this.#host.home, path)) : path).replaceAll(sep, "/");
  }

  #list(folder: DefinitionFolder): ReturnType<typeof definitionsIn> {
    const key = `${folder.kind} ${folder.suffix} ${folder.separator} ${folder.prefix} ${folder.path}`;
    return getOrCreate(this.#listed, key, () => definitionsIn(folder));
  }
}

/** Prompt files and shell scripts, at the root and one folder down. */
function loopFilesIn(root: string): string[] {
  const entries = entriesOf(root);
  const folders = entries
    .filter((entry) => entry.isDirectory() && !/^(?:\.git|node_modules)$/.test(entry.name))
    .slice(0, MAX_FOLDERS)
    .map(({ name }) => join(root, name));
  return [entries, ...folders.filter((folder) => !isRepository(folder)).map(entriesOf)]
    .flat()
    .filter((entry) => entry.isFile() && (PROMPT_FILE.test(entry.name) || entry.name.endsWith(".sh")))
    .slice(0, MAX_FOLDERS)
    .map((entry) => join(entry.parentPath, entry.name));
}
