import { Effect } from "effect";
import { isOnDisk, realPath, statOf } from "../../base/files/paths.ts";
import { Installation } from "../../store/installation.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import { type Privacy, privacyOf } from "../../store/project/privacy.ts";
import { type Definition, DefinitionFinder, type Definitions, mergeDefinitions } from "./definitions.ts";
import { type Discovery, NOTHING_FOUND } from "./discovery.ts";

export interface SessionFolders {
  readonly cwd: string | null;
  readonly checkout: string | null;
}

export interface ProjectDiscovery extends Discovery {
  /** The project is gone or a folder cannot be listed, so what is not found may still be there. */
  readonly isOutOfReach: boolean;
  /** The definition files that the result comes from. */
  readonly files: readonly string[];
  readonly definitions: readonly Definition[];
}

interface CachedDiscovery {
  readonly found: Discovery;
  /** The other files that discovery read or looked for. */
  readonly included: readonly (readonly [path: string, stamp: string])[];
}

/** The stamp uses ctime, which also changes when a file becomes readable. */
function stampOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.size} ${stats?.ctimeMs}`;
}

/** A harness also reads the folder that it starts in. A worktree is read only if its repository defines nothing. */
function definitionsFor(
  project: string,
  sessions: readonly SessionFolders[],
  finder: DefinitionFinder,
  privacy: Privacy,
): Definitions {
  const own = finder.inProject(project, privacy.apartFrom(project));
  const isBare = own.definitions.every(({ scope }) => scope === "user");
  const roots = new Set(
    sessions.flatMap(({ cwd, checkout }) => (isBare ? [checkout, cwd] : checkout === project ? [cwd] : [])),
  );
  const others = [...roots].sort().flatMap((root) => (root && root !== project && isOnDisk(root) ? root : []));
  return mergeDefinitions([own, ...others.map((root) => finder.inFolder(project, realPath(root)))]);
}

/** Gives a function that discovers one project's workflows. The parsers are loaded only when a file has changed. */
export const discoverer = Effect.gen(function* () {
  const { adapters, host } = yield* Installation;
  const snapshots = yield* Snapshots;
  const privacy = yield* privacyOf();
  const finder = new DefinitionFinder(adapters, host);
  return Effect.fnUntraced(function* (
    project: string,
    sessions: readonly SessionFolders[],
  ): Effect.fn.Return<ProjectDiscovery> {
    const { definitions, problems } = definitionsFor(project, sessions, finder, privacy);
    const name = `workflows ${project}`;
    const dependsOn = definitions.map(({ path, stamp }) => `${path} ${stamp}`).join("\n");
    const saved =
      definitions.length === 0
        ? { found: NOTHING_FOUND, included: [] }
        : snapshots.get<CachedDiscovery>(name, dependsOn);
    let found = saved?.included.every(([path, stamp]) => stampOf(path) === stamp) ? saved.found : undefined;
    if (!found) {
      const { consulted, ...discovery } = (yield* Effect.promise(() => import("./discover.ts"))).discover(definitions);
      const unread = new Set(discovery.problems.map(({ path }) => path));
      const listed = new Set(definitions.map(({ path }) => path).filter((path) => !unread.has(path)));
      const included = consulted.filter((path) => !listed.has(path)).map((path) => [path, stampOf(path)] as const);
      snapshots.put(name, dependsOn, { found: discovery, included } satisfies CachedDiscovery);
      found = discovery;
    }
    return {
      ...found,
      problems: [...problems, ...found.problems],
      files: definitions.map(({ path }) => path),
      definitions,
      isOutOfReach: problems.length > 0 || !isOnDisk(project),
    };
  });
});
