// The brakes that an agent has met: those that a hook tripped, and those that it passed where no hook can stop it.
import { Effect } from "effect";
import { groupBy } from "../../base/collections.ts";
import { type Brake, type Brakes, type Figures, passedBrakes } from "../../domain/brake/brakes.ts";
import type { TripView } from "../../projections/documents/board.ts";
import { tryLauncher } from "../../store/harness-setup/launcher-trial.ts";
import { Installation } from "../../store/installation.ts";
import { enforcementOn } from "../brake-state/enforcement.ts";
import { type BrakeSettings, brakedFor } from "../brake-state/settings.ts";
import { brakeSettings, standingTrips } from "../brake-state/trips.ts";
import type { Memo } from "./memo.ts";

/** Whether the hooks work is read again this often. */
const HOOKS_MS = 30_000;

/** By harness and session. */
export const tripsBySession = Effect.map(standingTrips, (trips) => {
  const groups = groupBy(trips, ({ harness, session }) => `${harness} ${session}`);
  return (harness: string, session: string): TripView[] =>
    groups.get(`${harness} ${session}`)?.map(({ brake, reason, enforced, at }) => ({ brake, reason, enforced, at })) ??
    [];
});

export const brakesOf = Effect.fnUntraced(function* (project: string | null) {
  const settings = yield* Effect.orElseSucceed(brakeSettings, (): BrakeSettings => new Map());
  const brakes: Brakes = (project !== null && brakedFor(settings, project)?.brakes) || {};
  return brakes;
});

const reasonFor = (brake: Brake, brakes: Brakes): string =>
  brake === "returns" ? "The run is past the workflow's maximum." : `The cap per ${brake} is $${brakes[brake]}.`;

export const observedTrips = Effect.fnUntraced(function* (
  { harness, brakes, figures }: { readonly harness: string; readonly brakes: Brakes; readonly figures: Figures },
  memo: Memo,
  now: number,
) {
  const { adapters, host, dataFolder } = yield* Installation;
  const adapter = adapters.find((one) => one.harness === harness);
  const passed = passedBrakes(brakes, figures);
  if (!adapter || passed.length === 0) return [];
  const enforcement = yield* memo.get(
    `enforcement ${harness} ${JSON.stringify(brakes)}`,
    String(Math.floor(now / HOOKS_MS)),
    Effect.sync(
      () =>
        enforcementOn(adapter, { brakes, host, dataFolder, launcher: tryLauncher(dataFolder, host), sessions: [] })
          .brakes,
    ),
  );
  return passed
    .filter((brake) => enforcement[brake].state === "observed")
    .map((brake): TripView => ({ brake, reason: reasonFor(brake, brakes), enforced: false, at: null }));
});
