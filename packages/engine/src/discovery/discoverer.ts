import { Effect } from "effect";
import { Installation } from "../installation/installation.ts";
import { Snapshots } from "../journal/snapshots.ts";
import { isOnDisk, realPath, statOf } from "../project/locate.ts";
import { type Definitions, definitionFinder } from "./definitions.ts";
import { type Discovery, NOTHING_FOUND } from "./discovery.ts";

export interface Whereabouts {
  readonly cwd: string | null;
  readonly checkout: string | null;
}

export interface ProjectDiscovery extends Discovery {
  /** The project is gone or a folder cannot be listed, so what is not found may still be there. */
  readonly isOutOfReach: boolean;
}

/** A harness also reads the folder that it starts in. A worktree repeats its repository, unless that has nothing. */
function definitionsFor(
  project: string,
  sessions: readonly Whereabouts[],
  find: ReturnType<typeof definitionFinder>,
): Definitions {
  const own = find(project);
  const isBare = own.definitions.every(({ scope }) => scope === "user");
  const roots = new Set(
    sessions.flatMap(({ cwd, checkout }) => (isBare ? [checkout, cwd] : checkout === project ? [cwd] : [])),
  );
  const all = [
    own,
    ...[...roots]
      .sort()
      .flatMap((root) => (root && root !== project && isOnDisk(root) ? [find(project, realPath(root))] : [])),
  ];
  return {
    definitions: all.flatMap(({ definitions }) => definitions),
    problems: all.flatMap(({ problems }) => problems),
  };
}

/** Gives a function that discovers one project's workflows. The parsers are loaded only when a file has changed. */
export const discoverer = Effect.gen(function* () {
  const { adapters, host } = yield* Installation;
  const snapshots = yield* Snapshots;
  const find = definitionFinder(adapters, host);
  return Effect.fnUntraced(function* (
    project: string,
    sessions: readonly Whereabouts[],
  ): Effect.fn.Return<ProjectDiscovery> {
    const { definitions, problems } = definitionsFor(project, sessions, find);
    const [name, dependsOn] = [
      `workflows ${project}`,
      definitions.map(({ path, stamp }) => `${path} ${stamp}`).join("\n"),
    ];
    let found = definitions.length === 0 ? NOTHING_FOUND : snapshots.get<Discovery>(name, dependsOn);
    if (!found) {
      const changedAt = Math.max(...definitions.map(({ path }) => statOf(path)?.mtimeMs ?? 0));
      found = {
        ...NOTHING_FOUND,
        ...(yield* Effect.promise(() => import("./discover.ts"))).discover(definitions),
        changedAt,
      };
      // A file can become readable without its stamp changing.
      if (found.problems.length === 0) snapshots.put(name, dependsOn, found);
    }
    return {
      ...found,
      problems: [...problems, ...found.problems],
      isOutOfReach: problems.length > 0 || !isOnDisk(project),
    };
  });
});
