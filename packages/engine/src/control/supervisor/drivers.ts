// Runs a driver for each live squad and plan, within the supervisor.
import { Cause, Effect, FiberMap } from "effect";
import { reasonWithPath } from "../../base/errors.ts";
import { DRIVEN_KINDS, type DrivenKindName } from "../../domain/kinds.ts";
import { listDriven } from "../../store/journal/kinds.ts";
import type { Drive, DriverServices } from "../driver/driver.ts";

const RETRY_MS = 2000;

/** A kind's code is loaded only once there is live work of that kind. */
const DRIVERS: Readonly<Record<DrivenKindName, () => Promise<Drive>>> = {
  squad: async () => (await import("../squad/driver/driver.ts")).driveSquad,
  plan: async () => (await import("../wave/driver/driver.ts")).drivePlan,
};

export const hasLiveWork = Effect.map(
  Effect.forEach(DRIVEN_KINDS, (kind) => listDriven(kind)),
  (kinds) => kinds.flat().some(({ isLive }) => isLive),
);

/** Gives a function that starts the drivers that are missing, and says how many are at work. */
export const drivers = Effect.gen(function* () {
  const fibers = yield* FiberMap.make<string>();
  const live = new Map<string, DrivenKindName>();
  const sequences = new Map<DrivenKindName, number>();
  let lastError = "";

  /** An error that comes back at each tick is logged once. */
  const report = (error: unknown) => {
    const text = Cause.isCause(error)
      ? Cause.pretty(error)
      : reasonWithPath(error instanceof Error && error.cause ? error.cause : error);
    if (text === lastError || (Cause.isCause(error) && Cause.hasInterruptsOnly(error))) return Effect.void;
    lastError = text;
    return Effect.logError(text);
  };

  return Effect.fnUntraced(function* (services: Omit<DriverServices, "report">) {
    for (const kind of DRIVEN_KINDS)
      for (const { opening, sequence, isLive } of yield* listDriven(kind, sequences.get(kind.name))) {
        sequences.set(kind.name, Math.max(sequence, sequences.get(kind.name) ?? 0));
        if (isLive) live.set(opening.id, kind.name);
        else live.delete(opening.id);
      }
    for (const [id, kind] of live) {
      // All that a driver knows is in the journal, so one that fails is simply started again.
      const once = Effect.promise(DRIVERS[kind]).pipe(
        Effect.flatMap((drive) => drive(id, { ...services, report })),
        Effect.catchCause((cause) => Effect.andThen(report(cause), Effect.sleep(RETRY_MS))),
      );
      yield* FiberMap.run(fibers, id, once, { onlyIfMissing: true });
    }
    return Math.max(live.size, yield* FiberMap.size(fibers));
  });
});
