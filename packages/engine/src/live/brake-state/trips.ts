// What has tripped, and what a person has lifted.
import { Clock, Effect } from "effect";
import { digest } from "../../base/text/hash.ts";
import type { Event, EventOf } from "../../domain/event.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { locate } from "../../store/project/locate.ts";
import { FOLDERS, Locations } from "../../store/project/locations.ts";
import { locateAll, locateContext } from "../../store/project/projects.ts";
import type { BrakeAttempt } from "./attempt.ts";
import { BrakeError } from "./brake-error.ts";
import { daySubject } from "./day.ts";
import { type BrakeSettings, brakedFor, readBrakeSettings } from "./settings.ts";

export const TRIPS = "brakes";

/** `enforced` is false if the decision came too late, and the agent went on. */
export type BrakeTrip = Omit<TripEvent, "type" | "subject" | "limit" | "figure">;

type TripEvent = EventOf<"brake-tripped">;
type Limit = Pick<TripEvent, "project" | "brake" | "subject" | "limit">;

const isSameLimit = (a: Limit, b: Limit): boolean =>
  a.project === b.project && a.brake === b.brake && a.subject === b.subject && a.limit === b.limit;

/** Returns a function that puts each trip under the path that its project has now. */
const following = Effect.gen(function* () {
  const locations = new Locations(yield* (yield* Journal).read(FOLDERS));
  return (events: readonly Event[]): Event[] =>
    events.map((event) =>
      event.type === "brake-tripped" ? { ...event, project: locations.followFolder(event.project, event.at) } : event,
    );
});

export const pastTrips = Effect.gen(function* () {
  return (yield* following)(yield* (yield* Journal).read(TRIPS));
});

function tripsIn(events: readonly Event[], isLifted: boolean): TripEvent[] {
  const lifted = new Set(events.flatMap((event) => (event.type === "brake-lifted" ? event.trip : [])));
  return events.filter((event) => event.type === "brake-tripped").filter(({ id }) => lifted.has(id) === isLifted);
}

/** A lift allows one more return, or grants the cap once more from what had been spent. */
export function isExcused(breach: Breach, project: string, events: readonly Event[]): boolean {
  return tripsIn(events, true).some((trip) => {
    if (!isSameLimit(trip, { ...breach, project })) return false;
    if (breach.brake !== "returns") return breach.figure < trip.figure + trip.limit;
    // A return that was not stopped has been made already.
    return breach.figure <= (trip.enforced ? trip.figure : trip.figure + 1);
  });
}

/** The trips still in force. One lapses when its setting changes, and a day's cap when the day ends. */
function standingIn(events: readonly Event[], settings: BrakeSettings, now: number): TripEvent[] {
  const latest = new Map<string, TripEvent>();
  for (const trip of tripsIn(events, false)) latest.set(trip.id, trip);
  return [...latest.values()].filter(
    ({ project, brake, limit, subject }) =>
      brakedFor(settings, project)?.brakes[brake] === (brake === "returns" || limit) &&
      (brake !== "day" || subject === daySubject(now)),
  );
}

const viewOf = ({ id, at, project, harness, session, brake, reason, enforced }: TripEvent): BrakeTrip => ({
  id,
  at,
  project,
  harness,
  session,
  brake,
  reason,
  enforced,
});

export const brakeSettings: Effect.Effect<BrakeSettings, BrakeError, Installation> = Effect.gen(function* () {
  const { dataFolder } = yield* Installation;
  return yield* Effect.try({ try: () => readBrakeSettings(dataFolder), catch: BrakeError.from });
});

/** Settings that cannot be read stop no agent, so they count as none. */
export const usableSettings = Effect.orElseSucceed(brakeSettings, (): BrakeSettings => new Map());

/** The trips in force in every project, private ones too. */
export const standingTrips = Effect.gen(function* () {
  const settings = yield* usableSettings;
  if (settings.size === 0) return [];
  const events = yield* pastTrips;
  return standingIn(events, settings, yield* Clock.currentTimeMillis).map(viewOf) as readonly BrakeTrip[];
});

/** An agent that keeps trying has one trip, whose figure follows what it has spent. */
export const recordTrips = Effect.fnUntraced(function* (
  { project, harness, session, at }: BrakeAttempt,
  breaches: readonly Breach[],
  enforced: boolean,
) {
  // The braked folder may be one in which no session ran, and must be known before it moves.
  if (!new Locations(yield* (yield* Journal).read(FOLDERS)).of(project))
    yield* locateAll([{ cwd: project, repository: null }], locate(project, null, yield* locateContext));
  const follow = yield* following;
  yield* (yield* Journal).decide(TRIPS, (past) =>
    breaches.flatMap((breach, index): Event[] => {
      const trip = { type: "brake-tripped", at, project, harness, session, ...breach, enforced } as const;
      const last = tripsIn(follow(past), false).findLast(
        (one) => isSameLimit(one, trip) && one.harness === harness && one.session === session,
      );
      if (last?.figure === trip.figure && (last.enforced || !enforced)) return [];
      return [{ ...trip, id: last?.id ?? digest(`${at} ${past.length + index}`).slice(0, 6) }];
    }),
  );
});

/** Lifts a project's standing trips, or one of them together with any other agent's at the same limit. */
export const liftTrips = Effect.fnUntraced(function* (project: string, id: string | undefined) {
  const settings = yield* brakeSettings;
  const at = yield* Clock.currentTimeMillis;
  const follow = yield* following;
  let lifted: TripEvent[] = [];
  yield* (yield* Journal).decide(TRIPS, (past) => {
    const standing = standingIn(follow(past), settings, at).filter((trip) => trip.project === project);
    const named = standing.find((trip) => trip.id === id);
    lifted = id === undefined ? standing : standing.filter((trip) => named && isSameLimit(trip, named));
    return lifted.map((trip) => ({ type: "brake-lifted", trip: trip.id, at }));
  });
  if (id !== undefined && lifted.length === 0)
    return yield* new BrakeError({ message: `No trip "${id}" stands in ${project}. \`escouade brake\` lists them.` });
  return lifted.map(viewOf);
});

export type Breach = Pick<EventOf<"brake-tripped">, "brake" | "subject" | "limit" | "figure" | "reason">;
