// The brakes that an agent has met: those that a hook tripped, and those that it passed where no hook can stop it.

import { Effect } from "effect";
import { cached, MemoryCache } from "../../base/cache.ts";
import { groupBy } from "../../base/collections.ts";
import { type Brake, type BrakeFigures, type Brakes, passedBrakes } from "../../domain/brake/brakes.ts";
import type { TripView } from "../../projections/documents/board.ts";
import { tryLauncher } from "../../store/harness-setup/launcher-trial.ts";
import { Installation } from "../../store/installation.ts";
import { enforcementOn } from "../brake-state/enforcement.ts";
import { brakedFor } from "../brake-state/settings.ts";
import { standingTrips, usableSettings } from "../brake-state/trips.ts";

/** Whether the hooks work is read again this often. */
const HOOKS_MS = 30_000;

/** Returns a function that gives a session's trips. */
export const tripsBySession = Effect.map(standingTrips, (trips) => {
  const groups = groupBy(trips, ({ harness, session }) => `${harness} ${session}`);
  return (harness: string, session: string): TripView[] =>
    groups.get(`${harness} ${session}`)?.map(({ brake, reason, enforced, at }) => ({ brake, reason, enforced, at })) ??
    [];
});

export const brakesOf = Effect.fnUntraced(function* (project: string | null) {
  const settings = yield* usableSettings;
  const brakes: Brakes = (project !== null && brakedFor(settings, project)?.brakes) || {};
  return brakes;
});

const reasonFor = (brake: Brake, brakes: Brakes): string =>
  brake === "returns" ? "The run is past the workflow's maximum." : `The cap per ${brake} is $${brakes[brake]}.`;

export const observedTrips = Effect.fnUntraced(function* (
  { harness, brakes, figures }: { readonly harness: string; readonly brakes: Brakes; readonly figures: BrakeFigures },
  cache: MemoryCache,
  now: number,
) {
  const { adapters, host, dataFolder } = yield* Installation;
  const adapter = adapters.find((one) => one.harness === harness);
  const passed = passedBrakes(brakes, figures);
  if (!adapter || passed.length === 0) return [];
  const name = `enforcement ${harness} ${JSON.stringify(brakes)}`;
  const enforcement = yield* cached(cache, name, String(Math.floor(now / HOOKS_MS)), () =>
    enforcementOn(adapter, { brakes, host, dataFolder, launcher: tryLauncher(dataFolder, host), sessions: [] }),
  );
  return passed
    .filter((brake) => enforcement.brakes[brake].state === "observed")
    .map((brake): TripView => ({ brake, reason: reasonFor(brake, brakes), enforced: false, at: null }));
});
