// The history that may leave this machine.
import { Effect } from "effect";
import { Journal } from "../journal/journal.ts";
import { Snapshots } from "../journal/snapshots.ts";
import type { CatalogEntry } from "../merge/catalog.ts";
import type { Reading } from "../merge/readings.ts";
import { locate, realPath } from "../project/locate.ts";
import { surroundings } from "../project/projects.ts";
import { type Archive, openArchive, type Scope } from "./archive.ts";

const foldersEntered = (readings: readonly Reading[]): string[] => [
  ...new Set(
    readings.flatMap(({ observations }) =>
      observations.flatMap((fact) => (fact.type === "place-changed" ? (fact.folder ?? []) : [])),
    ),
  ),
];

export const openOutgoing = Effect.fnUntraced(function* (folder: string) {
  const [whole, around] = [yield* openArchive(folder, "public"), yield* surroundings];
  const hasPrivate = whole.privacy.roots.length > 0;
  const [journal, snapshots, verdicts] = [yield* Journal, yield* Snapshots, new Map<string, boolean>()];
  const isPublic = (cwd: string): boolean => {
    if (!verdicts.has(cwd)) verdicts.set(cwd, whole.sees(realPath(cwd), locate(cwd, null, around).project));
    return verdicts.get(cwd) === true;
  };
  const keptToPublic = Effect.fnUntraced(function* ({ harness, id, revision, otherFolders = [] }: CatalogEntry) {
    const name = `folders entered ${harness} ${id}`;
    let entered = snapshots.get<string[]>(name, revision);
    if (!entered) snapshots.put(name, revision, (entered = foldersEntered(yield* journal.readingsOf(harness, id))));
    return [...otherFolders, ...entered].every(isPublic);
  });
  const familiesIn = Effect.fnUntraced(function* (scope: Scope) {
    const families = yield* whole.familiesIn(scope);
    const kept = yield* Effect.forEach(families, (family) => Effect.filter(family, keptToPublic));
    return kept.filter((family) => family.length > 0);
  });
  const archive: Archive = hasPrivate ? { ...whole, familiesIn } : whole;
  // A session that does not say where it ran may be a private project's.
  const mayLeave: Scope = (project) => project !== null || !hasPrivate;
  return { archive, mayLeave };
});
