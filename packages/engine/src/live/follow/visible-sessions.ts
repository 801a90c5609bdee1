// The sessions that a follower may see, arranged for its questions. Only a family that has changed is placed again.
import { Effect } from "effect";
import { addTo } from "../../base/collections.ts";
import type { CatalogEntry } from "../../domain/session/catalog.ts";
import { foldersOf, placeKey, type SessionIndex, visibilityFrom } from "../../history/sessions/session-index.ts";
import { loadConfig } from "../../store/config/config.ts";
import type { Settings } from "../../store/config/schema.ts";
import { loadPrices, type Prices } from "../../store/prices/prices.ts";
import type { Audience } from "../../store/project/privacy.ts";
import { type FollowedFamily, followFamily } from "./followed-family.ts";

type Families = readonly (readonly CatalogEntry[])[];

export interface VisibleSessions {
  readonly index: SessionIndex;
  /** The most recently active family comes first. */
  readonly families: readonly FollowedFamily[];
  readonly byProject: ReadonlyMap<string | null, readonly FollowedFamily[]>;
  readonly config: Settings;
  readonly prices: Prices;
  /** The projects whose workflows a project's sessions depend on: itself, and those that their families ran in. */
  neighbours(project: string | null): string[];
}

/** Returns a function that arranges the catalog's sessions. That gives undefined once one has run in a new folder. */
export const sessionPlacer = Effect.fnUntraced(function* (folder: string, audience: Audience, first: Families) {
  const config = yield* loadConfig;
  const prices = yield* loadPrices(config);
  const visibility = yield* visibilityFrom(folder, audience, foldersOf(first));
  const located = new Set(first.flat().map(placeKey));
  const placed = new WeakMap<readonly CatalogEntry[], FollowedFamily>();

  return (catalog: Families): VisibleSessions | undefined => {
    const families: FollowedFamily[] = [];
    const byProject = new Map<string | null, FollowedFamily[]>();
    for (const entries of catalog) {
      let family = placed.get(entries);
      if (!family && entries.some((entry) => !located.has(placeKey(entry)))) return undefined;
      if (!family) placed.set(entries, (family = followFamily(visibility.place(entries))));
      if (family.members.length > 0) families.push(family);
      for (const { project } of family.members)
        if (byProject.get(project)?.at(-1) !== family) addTo(byProject, project, family);
    }
    const index: SessionIndex = {
      ...visibility,
      folders: Array.from(byProject, ([project, own]) => ({ project, sessions: own.length })),
      familiesIn: (scope) =>
        Effect.sync(() =>
          [...new Set([...byProject].flatMap(([project, own]) => (scope(project) ? own : [])))].map(
            ({ members }) => members,
          ),
        ),
    };
    const neighbours = (project: string | null): string[] => {
      const mixed = byProject.get(project)?.filter(({ members }) => members.length > 1) ?? [];
      const all = [project, ...mixed.flatMap(({ members }) => members.map((member) => member.project))];
      return [...new Set(all)].filter((one) => one !== null);
    };
    return { index, families: families.sort((a, b) => b.lastAt - a.lastAt), byProject, config, prices, neighbours };
  };
});

export type SessionPlacer = Effect.Success<ReturnType<typeof sessionPlacer>>;
