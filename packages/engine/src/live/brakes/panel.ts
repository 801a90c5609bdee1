// What a person does with a project's brakes: look at them, change them and lift them.

import { Effect } from "effect";
import { isOnDisk } from "../../base/files/paths.ts";
import { BRAKES, type Brake, type Brakes } from "../../domain/brake/brakes.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { foldInputsOf, placedTracksOf } from "../../history/sessions/fold.ts";
import { locationOfFolder, openSessionIndex } from "../../history/sessions/session-index.ts";
import { withSettingsLock } from "../../store/config/settings-lock.ts";
import { tryLauncher } from "../../store/harness-setup/launcher-trial.ts";
import { catchUp, listHistory } from "../../store/ingest/catch-up.ts";
import { Installation } from "../../store/installation.ts";
import { scopeAround } from "../../store/project/scope.ts";
import { BrakeError } from "../brake-state/brake-error.ts";
import { enforcementOn, type HarnessBrakes } from "../brake-state/enforcement.ts";
import { type Lapse, lastLapse } from "../brake-state/lapse.ts";
import { type BrakedProject, brakedFor, withBrakes, writeBrakeSettings } from "../brake-state/settings.ts";
import { type BrakeTrip, brakeSettings, liftTrips, standingTrips } from "../brake-state/trips.ts";

export interface BrakeStatus {
  /** The folder that the brakes are set on, which may be one above the project. */
  readonly project: string;
  readonly settings: Brakes;
  readonly harnesses: readonly HarnessBrakes[];
  readonly trips: readonly BrakeTrip[];
  readonly lapse: Lapse | null;
}

const projectAround = (folder: string) => Effect.map(locationOfFolder(folder), ({ project }) => project);

const brakedAt = Effect.fnUntraced(function* (folder: string) {
  const project = yield* projectAround(folder);
  const braked: BrakedProject = brakedFor(yield* brakeSettings, project) ?? { project, brakes: {} };
  return braked;
});

const save = Effect.fnUntraced(function* (braked: BrakedProject) {
  const { dataFolder } = yield* Installation;
  const settings = withBrakes(yield* brakeSettings, braked);
  yield* Effect.try({ try: () => writeBrakeSettings(dataFolder, settings), catch: BrakeError.from });
});

/** Adds marks to the entries that name only a path, so that they follow their projects from now on. */
const markEntries = Effect.gen(function* () {
  for (const [project, { brakes, marks }] of yield* brakeSettings)
    if (!marks && isOnDisk(project)) yield* save({ project, brakes });
});

const sessionsIn = Effect.fnUntraced(function* (project: string) {
  yield* catchUp(yield* listHistory);
  const inputs = yield* foldInputsOf(yield* openSessionIndex(project), scopeAround(project));
  return (yield* Effect.forEach(inputs.families, (family) => placedTracksOf(family, inputs, ALWAYS))).flat();
});

/** With a brake set, this reads all new history, for which a hook may have no time. */
export const brakeStatus = Effect.fnUntraced(function* (folder: string) {
  const { adapters, host, dataFolder } = yield* Installation;
  const { project, brakes } = yield* brakedAt(folder);
  const isBraked = Object.keys(brakes).length > 0;
  if (isBraked) yield* Effect.ignore(withSettingsLock(markEntries));
  const sessions = isBraked ? yield* sessionsIn(project) : [];
  const launcher = tryLauncher(dataFolder, host);
  const status: BrakeStatus = {
    project,
    settings: brakes,
    harnesses: adapters.map((adapter) => enforcementOn(adapter, { brakes, host, dataFolder, launcher, sessions })),
    trips: (yield* standingTrips).filter((trip) => trip.project === project),
    lapse: lastLapse(dataFolder, project),
  };
  return status;
});

/** Adds to the brakes that hold in the folder. */
export const setBrakes = Effect.fnUntraced(function* (folder: string, added: Brakes) {
  if (!isOnDisk(folder)) return yield* new BrakeError({ message: `There is no folder ${folder}. Check the path.` });
  const project = yield* projectAround(folder);
  const { brakes } = yield* brakedAt(folder);
  yield* save({ project, brakes: { ...brakes, ...added } });
}, withSettingsLock);

/** Returns the brakes that are left. */
export const turnOffBrakes = Effect.fnUntraced(function* (folder: string, names: readonly Brake[]) {
  const { project, brakes } = yield* brakedAt(folder);
  const removed = BRAKES.filter((name) => names.includes(name) && brakes[name] !== undefined);
  if (removed.length === 0) return brakes;
  if (project !== (yield* projectAround(folder))) {
    const message = `The brakes are set on ${project}, for all that it holds. Run \`escouade brake off\` there.`;
    return yield* new BrakeError({ message });
  }
  const kept = Object.entries(brakes).filter(([name]) => !removed.some((one) => one === name));
  yield* save({ project, brakes: Object.fromEntries(kept) });
  return (yield* brakedAt(folder)).brakes;
}, withSettingsLock);

export const liftBrakes = Effect.fnUntraced(function* (folder: string, id: string | undefined) {
  // Notices a move, so that the trips from before it are found.
  yield* openSessionIndex(folder);
  return yield* liftTrips((yield* brakedAt(folder)).project, id);
});
