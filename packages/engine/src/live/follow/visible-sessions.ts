// The sessions that a follower may see, arranged for its questions. Only a family that has changed is placed again.
import { Effect } from "effect";
import { addTo } from "../../base/collections.ts";
import type { CatalogEntry } from "../../domain/session/catalog.ts";
import { foldersOf, outlookFrom, placeKey, type SessionIndex } from "../../history/sessions/session-index.ts";
import { loadConfig } from "../../store/config/config.ts";
import type { Settings } from "../../store/config/schema.ts";
import { loadPrices, type Prices } from "../../store/prices/prices.ts";
import type { Audience } from "../../store/project/privacy.ts";
import { type Kin, kinOf } from "./kin.ts";

type Families = readonly (readonly CatalogEntry[])[];

export interface VisibleSessions {
  readonly archive: SessionIndex;
  /** The most recently active family comes first. */
  readonly families: readonly Kin[];
  readonly byProject: ReadonlyMap<string | null, readonly Kin[]>;
  readonly config: Settings;
  readonly prices: Prices;
  /** The projects whose workflows a project's sessions depend on: itself, and those that their families ran in. */
  neighbours(project: string | null): string[];
}

/** Returns a function that arranges the catalog's sessions. That gives undefined once one has run in a new folder. */
export const viewpoint = Effect.fnUntraced(function* (folder: string, audience: Audience, first: Families) {
  const config = yield* loadConfig;
  const prices = yield* loadPrices(config);
  const outlook = yield* outlookFrom(folder, audience, foldersOf(first));
  const located = new Set(first.flat().map(placeKey));
  const placed = new WeakMap<readonly CatalogEntry[], Kin>();

  return (catalog: Families): VisibleSessions | undefined => {
    const families: Kin[] = [];
    const byProject = new Map<string | null, Kin[]>();
    for (const entries of catalog) {
      let kin = placed.get(entries);
      if (!kin && entries.some((entry) => !located.has(placeKey(entry)))) return undefined;
      if (!kin) placed.set(entries, (kin = kinOf(outlook.place(entries))));
      if (kin.members.length > 0) families.push(kin);
      for (const { project } of kin.members) if (byProject.get(project)?.at(-1) !== kin) addTo(byProject, project, kin);
    }
    const archive: SessionIndex = {
      ...outlook,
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
    return { archive, families: families.sort((a, b) => b.lastAt - a.lastAt), byProject, config, prices, neighbours };
  };
});

export type Viewpoint = Effect.Success<ReturnType<typeof viewpoint>>;
