// Every session that the journal knows and the asker may see, with its project. No session's facts are read here.
import { Clock, Effect } from "effect";
import { cached } from "../../base/cache.ts";
import { groupBy } from "../../base/collections.ts";
import { isOnDisk, isWithin, realPath } from "../../base/files/paths.ts";
import { Catalog, type CatalogEntry } from "../../domain/session/catalog.ts";
import type { Leg } from "../../domain/session/legs.ts";
import { loadConfig } from "../../store/config/config.ts";
import { Journal, type JournalError } from "../../store/journal/journal.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import { type Location, locate } from "../../store/project/locate.ts";
import type { Locations } from "../../store/project/locations.ts";
import {
  type Audience,
  listedRoots,
  maySee,
  type Privacy,
  privacyOf,
  type Realm,
  requireClearPrivacy,
} from "../../store/project/privacy.ts";
import { recordPrivateWork, spanOf, type VisitSpan } from "../../store/project/private-work.ts";
import { locateAll, locateContext, type VisitedFolder } from "../../store/project/projects.ts";
import { type Scope, scopeAround } from "../../store/project/scope.ts";
import { placeRemovedWorktrees } from "../../store/project/worktree-clues.ts";
import { legEntries, type Move, movesAmong } from "./moved-sessions.ts";

const BATCHES_AT_ONCE = 1000;
const UNPLACED_WARNING =
  "Sessions whose folder went before Escouade saw it may be a private project's, so they are left out. `escouade replay --all --private` counts them.";
const STRAYED_WARNING = "Sessions that went on in a private project are left out. Add --private to count them.";

export interface IndexedSession extends CatalogEntry {
  readonly project: string | null;
  readonly checkout: string | null;
  /** Set on an entry that stands for a session's turns in a project that it was moved to. */
  readonly leg?: Leg;
}

/** Sessions that share history. */
export type Family = readonly IndexedSession[];

type Whereabouts = Pick<CatalogEntry, "cwd" | "otherFolders" | "movedTo" | "firstAt">;

/** Where the asker is, and where each session belongs. */
interface Visibility {
  /** The project that the asker is in, and the private one that holds it. */
  readonly here: string;
  readonly realm: Realm;
  readonly privacy: Privacy;
  readonly warnings: readonly string[];
  readonly locations: Locations;
  projectOf(entry: Whereabouts): string | null;
  isSeen(entry: Whereabouts): boolean;
  /** The other projects that a session was moved to. */
  movesOf(entry: Whereabouts): readonly Move[];
  /** Whether the asker may see what goes on in a place, given by any of its paths. */
  sees(...paths: string[]): boolean;
  /** Places a family, without the members that the asker may not see, as if those had never run. */
  place(family: readonly CatalogEntry[]): Family;
}

export interface SessionIndex extends Visibility {
  /** Each folder that sessions ran in. */
  readonly folders: readonly { readonly project: string | null; readonly sessions: number }[];
  /** The sessions of some projects, with the rest of their families from anywhere. */
  familiesIn(scope: Scope): Effect.Effect<readonly Family[], JournalError>;
}

/** Sessions that ran in the same folders. */
interface Folder extends VisitedFolder, Whereabouts {
  readonly sessions: number;
  /** When the first and the last of them began. */
  readonly span: VisitSpan;
}

export const locationOfFolder = (folder: string) => Effect.map(locateContext, (around) => locate(folder, null, around));

export const placeKey = ({ cwd, repository, otherFolders = [], movedTo = [] }: CatalogEntry): string =>
  [cwd, repository, ...otherFolders, "", ...movedTo].join("\n");

/** Groups sessions by folder. With `locations`, a folder that has held several projects has a group for each. */
export function foldersOf(families: readonly (readonly CatalogEntry[])[], locations?: Locations): Folder[] {
  const keyOf = (entry: CatalogEntry): string => `${locations?.of(entry.cwd, entry.firstAt)?.until} ${placeKey(entry)}`;
  return Array.from(groupBy(families.flat(), keyOf).values(), (own) => {
    const { harness, id, cwd, repository, otherFolders = [], movedTo, firstAt = null } = own[0] as CatalogEntry;
    const { remote, commit } = own.find((one) => one.remote ?? one.commit) ?? {};
    return {
      cwd,
      repository,
      remote,
      commit,
      movedTo,
      otherFolders,
      firstAt,
      session: { harness, id },
      sessions: own.length,
      span: spanOf(own.flatMap((one) => one.firstAt ?? [])),
    };
  });
}

const foldersEntered = ({ cwd: start, session }: Folder, entered: readonly string[] = []): VisitedFolder[] =>
  entered.map((cwd) => ({
    cwd,
    repository: null,
    session,
    from: start !== null && isWithin(cwd, start) ? start : undefined,
  }));

/** Adds what the journal has gained to a catalog, and returns its families. */
export const extendCatalog = Effect.fnUntraced(function* (catalog: Catalog) {
  const journal = yield* Journal;
  catalog.noteForgotten(yield* journal.countForgotten());
  for (let count = BATCHES_AT_ONCE; count === BATCHES_AT_ONCE; ) {
    const batches = yield* journal.indexedBatches(catalog.sequence, BATCHES_AT_ONCE);
    for (const batch of batches) catalog.add(batch);
    count = batches.length;
  }
  if (catalog.hasUnfinished) catalog.finishAllBut(yield* journal.unfinishedReadings());
  return catalog.families();
});

export const visibilityFrom = Effect.fnUntraced(function* (
  folder: string,
  audience: Audience,
  folders: readonly Folder[],
) {
  if (audience === "agent" || audience === "public") yield* requireClearPrivacy;
  const found: Location = yield* locationOfFolder(folder);
  const listed = yield* listedRoots;
  // A folder that a shell or a sub-agent entered matters only to privacy.
  const others = folders.flatMap((one) => foldersEntered(one, listed.length === 0 ? one.movedTo : one.otherFolders));
  const roots = listed.filter(isOnDisk).map((cwd) => ({ cwd, repository: null }));
  const visited = [...roots, ...others, ...folders];
  const located = yield* placeRemovedWorktrees(yield* locateAll(visited, found), visited, found);
  const families = Effect.suspend(() => extendCatalog(new Catalog()));
  const locations = listed.length === 0 ? located : yield* recordPrivateWork(located, folders, families);
  const privacy = yield* privacyOf(locations.all);
  const realmOf = ({ folder: cwd, checkout, project }: Location): Realm =>
    privacy.realmOf(project) ?? privacy.realmOf(cwd, checkout);
  const own = locations.of(folder) ?? found;
  const here = own.project;
  const realm = realmOf({ ...own, folder: realPath(folder) });
  // While the list of private projects may be misspelled, any other project may be on it.
  const isClear = audience === "everything" || (yield* loadConfig).likePrivate === undefined;
  const isNear = isClear ? EVERYWHERE : scopeAround(here);
  const hidden = new Set(locations.all.filter((one) => !maySee(audience, realm, realmOf(one)) || !isNear(one.project)));
  // A folder that was entered and has gone was probably scratch space: the session is not shared, but is shown.
  const isClosed = (one: Location): boolean =>
    realmOf(one) !== null &&
    !(
      audience === "person" &&
      privacy.isUnidentified(one.project) &&
      !privacy.roots.some((root) => isWithin(one.folder, root))
    );
  const closed = new Set([...hidden].filter(isClosed).map((one) => one.folder));

  const locationOf = ({ cwd, firstAt }: Whereabouts) => locations.of(cwd, firstAt);
  const projectOf: Visibility["projectOf"] = (entry) => locationOf(entry)?.project ?? null;
  const isSeen: Visibility["isSeen"] = (entry) => {
    const location = locationOf(entry);
    // What a session did in a private project may affect all that follows, so none of it is shown outside.
    if (entry.otherFolders?.some((cwd) => closed.has(cwd))) return false;
    // A session that does not say where it ran may be any project's, so no agent is told of it.
    return location ? !hidden.has(location) : audience !== "agent";
  };
  const movesOf: Visibility["movesOf"] = (entry) => {
    const start = entry.movedTo && locationOf(entry);
    if (!start) return [];
    // All that follows a private start is as private, wherever it happens.
    const mayFollow = (one: Location): boolean =>
      !hidden.has(one) && (realmOf(start) === null || realmOf(one) === realmOf(start));
    return movesAmong(start, entry, locations).filter(({ location }) => mayFollow(location));
  };
  const mayBePrivate = (one: Folder): boolean => {
    const location = locationOf(one);
    return location !== undefined && hidden.has(location) && privacy.isUnidentified(location.project);
  };
  const hasStrayed = (one: Folder): boolean =>
    projectOf(one) === here && isSeen({ ...one, otherFolders: [] }) && !isSeen(one);
  const notes = [
    ...privacy.warnings,
    ...(audience === "public" && folders.some(mayBePrivate) ? [UNPLACED_WARNING] : []),
    ...(audience === "person" && folders.some(hasStrayed) ? [STRAYED_WARNING] : []),
  ];
  const visibility: Visibility = {
    here,
    realm,
    privacy,
    locations,
    warnings: [
      ...(maySee(audience, realm, realm)
        ? []
        : ["This project is private, so it is left out. Add --private to count it."]),
      ...(audience === "agent" ? [] : notes),
    ],
    projectOf,
    isSeen,
    movesOf,
    sees: (...paths) => maySee(audience, realm, privacy.realmOf(...paths)) && paths.some(isNear),
    place: (family) =>
      family
        .filter(isSeen)
        .flatMap((entry) => [
          { ...entry, project: projectOf(entry), checkout: locationOf(entry)?.checkout ?? null },
          ...legEntries(entry, movesOf(entry)),
        ]),
  };
  return visibility;
});

/** The catalog changes with each new batch, and also when the time of a future-dated fact comes. */
const catalogRevision = Effect.fnUntraced(function* (readDueAt: Effect.Effect<number, JournalError>) {
  const snapshots = yield* Snapshots;
  const stored = yield* (yield* Journal).observationsRevision();
  let dueAt = snapshots.get<number>("catalog due", stored);
  if (dueAt === undefined || dueAt <= (yield* Clock.currentTimeMillis)) {
    dueAt = Math.min(yield* readDueAt, Number.MAX_SAFE_INTEGER);
    snapshots.put("catalog due", stored, dueAt);
  }
  return `${stored} until ${dueAt}`;
});

export const openSessionIndex = Effect.fnUntraced(function* (folder: string, audience: Audience = "person") {
  const journal = yield* Journal;
  const snapshots = yield* Snapshots;
  const fresh = new Catalog();
  const readFresh = Effect.provideService(extendCatalog(fresh), Journal, journal);
  const revision = yield* catalogRevision(Effect.map(readFresh, () => fresh.dueAt));
  // A question about one project need not load the sessions of all.
  const catalog = yield* Effect.cached(cached(snapshots, "catalog", revision, readFresh));
  const visited = yield* cached(snapshots, "folder spans", revision, Effect.map(catalog, foldersOf));
  const visibility = yield* visibilityFrom(folder, audience, visited);
  const { here, locations, projectOf, isSeen, movesOf, place } = visibility;
  const projectsOf = (entry: Whereabouts) => [
    projectOf(entry),
    ...movesOf(entry).map(({ location }) => location.project),
  ];
  const ends = locations.all.flatMap(({ folder: cwd, until }) => (until === undefined ? [] : [cwd, until]));
  const overTime = Effect.map(catalog, (all) => foldersOf(all, locations));
  const folders =
    ends.length > 0
      ? yield* cached(snapshots, "folders over time", JSON.stringify([revision, ends]), overTime)
      : visited;

  const index: SessionIndex = {
    ...visibility,
    folders: folders
      .filter(isSeen)
      .flatMap((one) => projectsOf(one).map((project) => ({ project, sessions: one.sessions }))),
    familiesIn(scope) {
      const isIn = (entry: Whereabouts): boolean => isSeen(entry) && projectsOf(entry).some(scope);
      const inScope = folders.filter(isIn).map(({ session }) => session);
      const chosen = Effect.map(catalog, (all) => all.filter((family) => family.some(isIn)));
      const families =
        inScope.length === folders.length
          ? catalog
          : cached(snapshots, `catalog ${here}`, JSON.stringify([revision, ends, inScope]), chosen);
      return Effect.map(families, (own) => own.map(place));
    },
  };
  return index;
});

export const EVERYWHERE: Scope = () => true;

export { type Scope, scopeAround };
