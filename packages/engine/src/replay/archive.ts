// Every session that the journal knows, with its project. No session's facts are read here.
import { Effect } from "effect";
import { Journal } from "../journal/journal.ts";
import { Snapshots } from "../journal/snapshots.ts";
import { type CatalogEntry, catalogOf } from "../merge/catalog.ts";
import { isRepository, isWithin, type Location, locate } from "../project/locate.ts";
import { locateAll, surroundings } from "../project/projects.ts";

export interface ArchivedSession extends CatalogEntry {
  readonly project: string | null;
  readonly checkout: string | null;
}

export interface Archive {
  /** The project that the user is in. */
  readonly here: string;
  readonly families: readonly (readonly ArchivedSession[])[];
}

export const openArchive = Effect.fnUntraced(function* (folder: string) {
  const journal = yield* Journal;
  const snapshots = yield* Snapshots;
  const revision = yield* journal.observationsRevision();
  let catalog = snapshots.get<CatalogEntry[][]>("catalog", revision);
  if (!catalog) {
    catalog = catalogOf(yield* journal.indexedBatches());
    snapshots.put("catalog", revision, catalog);
  }

  const found: Location = locate(folder, null, yield* surroundings);
  const locations = yield* locateAll(catalog.flat(), found);
  const place = (entry: CatalogEntry): ArchivedSession => {
    const { project = null, checkout = null } = locations.get(entry.cwd ?? "") ?? {};
    return { ...entry, project, checkout };
  };
  return {
    here: (locations.get(folder) ?? found).project,
    families: catalog.map((family) => family.map(place)),
  } satisfies Archive;
});

/** Which projects a question is about. */
export type Scope = (project: string | null) => boolean;

export const EVERYWHERE: Scope = () => true;

/** A repository is a project by itself. A plain folder also stands for all that it holds. */
export function scopeAround(root: string): Scope {
  return isRepository(root) ? (project) => project === root : (project) => project !== null && isWithin(project, root);
}
