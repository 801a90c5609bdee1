// A keeper for each live squad and plan, within the supervisor.
import { Cause, Effect, FiberMap } from "effect";
import { accountOf } from "../../base/errors.ts";
import type { Instruments } from "../squad/driver/driver.ts";
import { listSquads, openSquadBook } from "../squad/squad-book.ts";
import { listPlans, openPlanBook } from "../wave/plan-book.ts";

const RETRY_MS = 2000;

const keepSquad = Effect.fnUntraced(function* (id: string, instruments: Instruments) {
  const { keep } = yield* Effect.promise(() => import("../squad/driver/driver.ts"));
  const book = yield* openSquadBook(id);
  if (book) yield* keep(book, instruments);
});

const keepWaves = Effect.fnUntraced(function* (id: string, instruments: Instruments) {
  const { keepPlan } = yield* Effect.promise(() => import("../wave/driver/driver.ts"));
  const book = yield* openPlanBook(id);
  if (book) yield* keepPlan(book, instruments);
});

/** Those that have changed since a sequence. */
export const listKept = Effect.fnUntraced(function* (after = { squads: 0, plans: 0 }) {
  const squads = yield* listSquads(after.squads);
  const plans = yield* listPlans(after.plans);
  const latest = (from: number, list: readonly { readonly sequence: number }[]): number =>
    list.reduce((last, { sequence }) => Math.max(last, sequence), from);
  return {
    kept: [
      ...squads.map(({ opening: { id }, isLive }) => ({ id, isLive, keep: keepSquad })),
      ...plans.map(({ opening: { id }, isLive }) => ({ id, isLive, keep: keepWaves })),
    ],
    sequences: { squads: latest(after.squads, squads), plans: latest(after.plans, plans) },
  };
});

type Kept = Effect.Success<ReturnType<typeof listKept>>["kept"][number];

/** Gives a function that starts those that are missing, and says how many are at work. */
export const keepers = Effect.gen(function* () {
  const fibers = yield* FiberMap.make<string>();
  const live = new Map<string, Kept>();
  let after = { squads: 0, plans: 0 };
  let lastError = "";

  /** What goes wrong at each tick is written down once. */
  const report = (error: unknown) => {
    const text = Cause.isCause(error)
      ? Cause.pretty(error)
      : accountOf(error instanceof Error && error.cause ? error.cause : error);
    if (text === lastError || (Cause.isCause(error) && Cause.hasInterruptsOnly(error))) return Effect.void;
    lastError = text;
    return Effect.logError(text);
  };

  return Effect.fnUntraced(function* (instruments: Omit<Instruments, "report">) {
    const { kept, sequences } = yield* listKept(after);
    after = sequences;
    for (const one of kept) {
      if (one.isLive) live.set(one.id, one);
      else live.delete(one.id);
    }
    for (const { id, keep } of live.values()) {
      // All that a keeper knows is in the journal, so one that fails is simply begun again.
      const once = Effect.catchCause(keep(id, { ...instruments, report }), (cause) =>
        Effect.andThen(report(cause), Effect.sleep(RETRY_MS)),
      );
      yield* FiberMap.run(fibers, id, once, { onlyIfMissing: true });
    }
    return Math.max(live.size, yield* FiberMap.size(fibers));
  });
});
