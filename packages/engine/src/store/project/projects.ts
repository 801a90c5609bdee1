// Remembers each folder's project in the journal, since folders are deleted and moved long before history is.
import { renameSync } from "node:fs";
import { isAbsolute } from "node:path";
import { Effect } from "effect";
import { foldersAround, isOnDisk, isWithin, realPath } from "../../base/files/paths.ts";
import type { CatalogEntry } from "../../domain/session/catalog.ts";
import type { DefinitionFolder } from "../../harness/kit/contract.ts";
import { definitionFolders } from "../../harness/kit/definition-folders.ts";
import { Installation } from "../installation.ts";
import { Journal } from "../journal/journal.ts";
import { hasLostRepository, identityOf, isRepository, type LocateContext, type Location, locate } from "./locate.ts";
import { FOLDERS, Locations } from "./locations.ts";
import { Moves } from "./moves.ts";
import { ownFolderOf } from "./own-folder.ts";
import { listedRoots } from "./privacy.ts";
import { Branches, branchIn } from "./removed-worktrees.ts";

export const locateContext: Effect.Effect<LocateContext, never, Installation> = Effect.gen(function* () {
  const { adapters, host } = yield* Installation;
  const isOwn = ({ scope, path }: DefinitionFolder): boolean => scope === "project" && isOnDisk(path);
  return {
    home: realPath(host.home),
    hasDefinitions: (folder) => adapters.some((adapter) => definitionFolders(adapter, host, folder).some(isOwn)),
  };
});

export interface VisitedFolder extends Pick<CatalogEntry, "cwd" | "repository" | "remote" | "commit"> {
  /** A session that ran in the folder. */
  readonly session?: Pick<CatalogEntry, "harness" | "id"> | undefined;
  /** The folder further up in which that session began, if it came from there. */
  readonly from?: string | undefined;
}

const isWorktree = ({ checkout, project }: Location): boolean => checkout !== project;

/** Sets what the disk now says of a folder against what it said before. The current location comes last. */
function relocated(last: Location, found: Location | undefined, moves: Moves): Location[] {
  const followed = moves.follow(last);
  if (!found) return [followed];
  // What is left of a worktree, or one whose repository has moved, no longer says whose it is.
  const isOrphaned = isWorktree(last) && (!isRepository(found.checkout) || hasLostRepository(found.checkout));
  if (isOrphaned && last.identity !== null) return [followed];
  const now = moves.follow(found);
  // A record of a folder that had gone says nothing of the folder that has appeared since.
  const hasAppeared = last.identity === null && found.identity !== null;
  const isOther = followed.project !== found.project || followed.formerly !== last.formerly;
  // Otherwise the same folder has joined a project, as when a repository is made above it.
  const isApart = isWorktree(last) || !isWithin(realPath(last.folder), last.project);
  const wasReplaced = moves.hasLeft(last) || (isApart && last.identity !== null);
  if (isOther && wasReplaced) return [{ ...followed, until: moves.arrivalOf(found, last) }, now];
  const { isNew, checkedTo, names, mayBe } = last;
  return [hasAppeared ? now : { ...now, isNew, checkedTo, names, mayBe }];
}

/** Locates folders. `here` is where the user is, which may be a project that has moved. */
export const locateAll = Effect.fnUntraced(function* (visited: readonly VisitedFolder[], here: Location) {
  const around = yield* locateContext;
  const journal = yield* Journal;
  const known = new Locations(yield* journal.read(FOLDERS));
  const folders = new Map<string, VisitedFolder>();
  for (const one of visited) if (one.cwd !== null && !folders.get(one.cwd)?.repository) folders.set(one.cwd, one);
  const found = new Map<string, Location>();
  const isNew = (yield* listedRoots).length > 0 || undefined;
  for (const [folder, { repository }] of folders)
    if (isOnDisk(folder) || !known.of(folder)) found.set(folder, { ...locate(folder, repository, around), isNew });
  const projects = [...new Set([...found.values(), here].map(({ project }) => project))];

  // A folder that was gone before it was seen may have been in a known repository, or a worktree of one.
  const unseen = [...found.values()].filter(({ project }) => isAbsolute(project) && !isOnDisk(project));
  const branches = new Branches();
  const repositories = unseen.length > 0 ? projects.filter(isRepository) : [];
  for (const { folder, checkout, project } of unseen.filter((one) => !known.of(one.folder))) {
    const { from, session } = folders.get(folder) ?? {};
    const above = foldersAround(project).flatMap((one) => known.of(one) ?? []);
    const holder =
      above.find((one) => one.commit !== undefined) ??
      (from === undefined ? undefined : (known.of(from) ?? found.get(from)));
    const owner =
      !holder &&
      session &&
      repositories.length > 0 &&
      branches.ownerOf(folder, (yield* branchIn(folder, session)).branch, repositories);
    if (holder) found.set(folder, { ...holder, folder, isNew, checkedTo: undefined, names: undefined });
    if (owner) found.set(folder, { folder, checkout, project: owner, identity: identityOf(owner), isNew });
  }

  const events = yield* journal.decide(FOLDERS, (past) => {
    const remembered = new Locations(past);
    const moves = new Moves(projects, remembered.all);
    const now = [
      ...[...found.values()].flatMap((one) => (remembered.of(one.folder) ? [] : moves.follow(one))),
      ...remembered.all.flatMap((last) =>
        relocated(last, last.until === undefined ? found.get(last.folder) : undefined, moves),
      ),
    ];
    return remembered.eventsFor(now);
  });
  const locations = new Locations(events);
  yield* moveOwnFolders(known, locations);
  return locations;
});

/** Renames a moved project's folder of local workflows, which is named after the project's path. */
const moveOwnFolders = Effect.fnUntraced(function* (before: Locations, after: Locations) {
  const { dataFolder } = yield* Installation;
  for (const { folder, project, identity } of before.all) {
    const now = after.everIn(folder).find((one) => one.identity === identity) ?? after.of(folder);
    if (identity === null || !now || now.project === project || identityOf(project) === identity) continue;
    const from = ownFolderOf(project, dataFolder);
    const to = ownFolderOf(now.project, dataFolder);
    // Another process may have renamed the folder first.
    if (isOnDisk(from) && !isOnDisk(to)) yield* Effect.ignore(Effect.try(() => renameSync(from, to)));
  }
});
