// Every session that the journal knows, with its project. No session's facts are read here.
import { Effect } from "effect";
import { Journal, type JournalError } from "../journal/journal.ts";
import { Snapshots } from "../journal/snapshots.ts";
import { type CatalogEntry, catalogOf } from "../merge/catalog.ts";
import { groupBy } from "../merge/order.ts";
import { isRepository, isWithin, type Location, locate } from "../project/locate.ts";
import { locateAll, surroundings } from "../project/projects.ts";

export interface ArchivedSession extends CatalogEntry {
  readonly project: string | null;
  readonly checkout: string | null;
}

export interface Archive {
  /** The project that the user is in. */
  readonly here: string;
  /** Each folder that sessions ran in. */
  readonly folders: readonly { readonly project: string | null; readonly sessions: number }[];
  /** The sessions of some projects, with their kin from anywhere. */
  familiesIn(scope: Scope): Effect.Effect<readonly (readonly ArchivedSession[])[], JournalError>;
}

interface Folder extends Pick<CatalogEntry, "cwd" | "repository"> {
  readonly sessions: number;
}

function foldersOf(catalog: readonly CatalogEntry[][]): Folder[] {
  const groups = groupBy(catalog.flat(), ({ cwd, repository }) => `${cwd}\n${repository}`).values();
  return Array.from(groups, (own) => ({
    cwd: own[0]?.cwd ?? null,
    repository: own[0]?.repository ?? null,
    sessions: own.length,
  }));
}

export const openArchive = Effect.fnUntraced(function* (folder: string) {
  const journal = yield* Journal;
  const snapshots = yield* Snapshots;
  const revision = yield* journal.observationsRevision();
  const kept = <Value, Failure>(
    name: string,
    dependsOn: string,
    make: Effect.Effect<Value, Failure>,
  ): Effect.Effect<Value, Failure> =>
    Effect.suspend(() => {
      const value = snapshots.get<Value>(name, dependsOn);
      return value
        ? Effect.succeed(value)
        : Effect.tap(make, (made) => Effect.sync(() => snapshots.put(name, dependsOn, made)));
    });
  // A question about one project need not load the sessions of all.
  const catalog = yield* Effect.cached(
    kept(
      "catalog",
      revision,
      Effect.suspend(() => Effect.map(journal.indexedBatches(), catalogOf)),
    ),
  );
  const folders = yield* kept("folders", revision, Effect.map(catalog, foldersOf));

  const found: Location = locate(folder, null, yield* surroundings);
  const locations = yield* locateAll(folders, found);
  const here = (locations.get(folder) ?? found).project;
  const projectOf = ({ cwd }: Pick<CatalogEntry, "cwd">): string | null => locations.get(cwd ?? "")?.project ?? null;
  const place = (entry: CatalogEntry): ArchivedSession => ({
    ...entry,
    project: projectOf(entry),
    checkout: locations.get(entry.cwd ?? "")?.checkout ?? null,
  });
  const archive: Archive = {
    here,
    folders: folders.map((one) => ({ project: projectOf(one), sessions: one.sessions })),
    familiesIn(scope) {
      const isIn = (entry: Pick<CatalogEntry, "cwd">): boolean => scope(projectOf(entry));
      const inScope = folders.filter(isIn).map(({ cwd }) => cwd);
      const chosen = Effect.map(catalog, (all) => all.filter((family) => family.some(isIn)));
      const families =
        inScope.length === folders.length
          ? catalog
          : kept(`catalog ${here}`, JSON.stringify([revision, inScope]), chosen);
      return Effect.map(families, (own) => own.map((family) => family.map(place)));
    },
  };
  return archive;
});

/** Which projects a question is about. */
export type Scope = (project: string | null) => boolean;

export const EVERYWHERE: Scope = () => true;

/** A repository is a project by itself. A plain folder also stands for all that it holds. */
export function scopeAround(root: string): Scope {
  return isRepository(root) ? (project) => project === root : (project) => project !== null && isWithin(project, root);
}
