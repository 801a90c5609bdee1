import { Clock, Effect } from "effect";
import { hasCap } from "../../domain/brake/brakes.ts";
import { catchUp, listHistory } from "../../store/ingest/catch-up.ts";
import type { BrakeAttempt, BrakeVerdict } from "../brake-state/attempt.ts";
import { type Breach, isExcused, pastTrips, recordTrips } from "../brake-state/trips.ts";
import { blindSpotIn } from "../brake-state/unpriced.ts";
import { breachesOf } from "./breaches.ts";
import { checkpointPast, forecastOf } from "./forecast.ts";

const ADVICE =
  "Do not retry or work around this: stop, and tell the user. Only a person may let the work go on, with `escouade brake lift` in their own terminal.";

function verdictOn(breaches: readonly Breach[], caveat: string | undefined): BrakeVerdict {
  if (breaches.length === 0) return { kind: "allowed", caveat };
  return {
    kind: "refused",
    reason: ["Stopped by an Escouade brake.", ...breaches.map(({ reason }) => reason), ADVICE].join(" "),
    // After a refused return the agent may still report. Past a cap even that costs money, so its turn ends.
    endsTurn: breaches.some(({ brake }) => brake !== "returns"),
  };
}

/** `announce` says whether the verdict came in time. Trips are written after it, so that a lock cannot delay it. */
export const decide = Effect.fnUntraced(function* (
  attempt: BrakeAttempt,
  announce: (verdict: BrakeVerdict) => Promise<boolean>,
) {
  yield* catchUp(yield* listHistory);
  const { forecast, upkeep } = yield* forecastOf(attempt);
  const caveat = hasCap(attempt.brakes) ? blindSpotIn(forecast.session)?.message : undefined;
  const all = breachesOf(forecast, attempt.brakes, attempt.at);
  const past = all.length > 0 ? yield* pastTrips : [];
  const breaches = all.filter((breach) => !isExcused(breach, attempt.project, past));
  const wasInTime = yield* Effect.promise(() => announce(verdictOn(breaches, caveat)));
  if (breaches.length > 0) yield* recordTrips(attempt, breaches, wasInTime);
  yield* upkeep;
});

/** Folds the project's past now, so that the first decision need not. */
export const prepareDecisions = Effect.fnUntraced(function* (project: string) {
  yield* catchUp(yield* listHistory);
  yield* checkpointPast(project, yield* Clock.currentTimeMillis);
});
