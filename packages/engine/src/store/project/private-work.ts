// Finds private work that lies under another project's path, and records it so that it is never shared.
import { Effect } from "effect";
import { groupBy } from "../../base/collections.ts";
import { isOnDisk, statOf } from "../../base/files/paths.ts";
import type { CatalogEntry } from "../../domain/session/catalog.ts";
import { configPath } from "../config/config.ts";
import { Journal, type JournalError } from "../journal/journal.ts";
import { EarlierWork } from "./earlier-work.ts";
import { birthOf, identityOf, isRepository, type Location } from "./locate.ts";
import { FOLDERS, Locations } from "./locations.ts";
import { isLost, mayBeLost, nameDigestsOf } from "./lost-folders.ts";
import { privacyOf } from "./privacy.ts";

export interface VisitSpan {
  readonly first: number;
  readonly last: number;
}

export const spanOf = (times: readonly number[]): VisitSpan => ({
  first: times.reduce((a, b) => Math.min(a, b), Number.MAX_VALUE),
  last: times.reduce((a, b) => Math.max(a, b), 0),
});

type Folders = Pick<CatalogEntry, "cwd" | "otherFolders">;

/** Indexes sessions under each folder that they worked in. */
function byFolder<One extends Folders>(all: readonly One[]): (folder: string) => One[] {
  const visits = all.flatMap((one) => [one.cwd, ...(one.otherFolders ?? [])].map((folder) => ({ folder, one })));
  const groups = groupBy(visits, ({ folder }) => folder ?? "");
  return (folder) => groups.get(folder)?.map(({ one }) => one) ?? [];
}

/** Sessions that ran before this time may not belong to the project that is now in the folder. */
function unprovenUntil({ folder, checkedTo }: Location, { last }: VisitSpan): number {
  // Any folder but a checkout may be what is left of a worktree.
  if (!isOnDisk(folder) || (checkedTo === undefined && !isRepository(folder))) return last + 1;
  return Math.floor(birthOf(identityOf(folder)));
}

/** `families` is run only when some sessions have yet to be checked. */
export const recordPrivateWork = Effect.fnUntraced(function* (
  locations: Locations,
  folders: readonly (Folders & { readonly span: VisitSpan })[],
  families: Effect.Effect<readonly (readonly CatalogEntry[])[], JournalError, Journal>,
) {
  const privacy = yield* privacyOf(locations.all);
  const listedAt = statOf(yield* configPath)?.mtimeMs ?? 0;
  // The list's time is recorded, since the next change to the file overwrites it. `until: 0` places no session.
  const unseen = privacy.unseen
    .filter((path) => locations.everIn(path).every((one) => one.listedAt === undefined))
    .map((path): Location => ({ folder: path, checkout: path, project: path, identity: null, until: 0, listedAt }));
  const listed = [...privacy.entries.flatMap(({ path }) => locations.everIn(path)), ...unseen];
  const lost = listed.filter(isLost);

  const visitsTo = byFolder(folders);
  const spanIn = (all: readonly Location[]): VisitSpan =>
    spanOf(
      all
        .flatMap(({ folder }) => visitsTo(folder))
        .flatMap(({ span }) => (span.last > 0 ? [span.first, span.last] : [])),
    );
  const current = locations.all.filter(({ until }) => until === undefined);
  const byProject = groupBy(current, ({ project }) => project);
  const sessionsIn = yield* Effect.cached(Effect.map(families, (all) => byFolder(all.flat())));
  const earlier = new EarlierWork(locations, privacy, listed);

  const changed = [...unseen];
  for (const location of current) {
    const { folder, project, checkedTo } = location;
    let now: Location = { ...location, isNew: undefined };
    if (listed.includes(location) && location.commit === undefined && isOnDisk(project))
      now = { ...now, names: nameDigestsOf(project) };
    if (privacy.realmOf(project, folder) === null) {
      const span = spanIn([location]);
      const until = unprovenUntil(location, span);
      if (span.first < until && (checkedTo ?? 0) < until) {
        changed.push(...(yield* earlier.among((yield* sessionsIn)(folder), location, until)));
        now = { ...now, checkedTo: until };
      }
      const original = lost.find((one) => mayBeLost(location, one, spanIn(byProject.get(project) ?? []).first));
      if (original) now = { ...now, mayBe: original.folder };
    }
    changed.push(now);
  }
  const events = locations.eventsFor(changed);
  if (events.length === 0) return locations;
  return new Locations(yield* (yield* Journal).decide(FOLDERS, () => events));
});
