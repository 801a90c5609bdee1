// Changes to settings and workflow files hold a lock, so that none is made from a reading that another has outdated.
import { Context, Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { Installation } from "../installation.ts";
import { takeLock } from "../journal/lock.ts";
import { ConfigError } from "./config.ts";

const WAIT_MS = 120_000;

/** Whether the lock is held already, since one change may be part of another. */
const HoldsLock = Context.Reference("escouade/HasTurn", { defaultValue: () => false });

const acquireLock = Effect.gen(function* () {
  const { dataFolder } = yield* Installation;
  const deadline = performance.now() + WAIT_MS;
  const attempt = Effect.try({
    try: () => takeLock(dataFolder, "settings"),
    catch: (error) => new ConfigError({ message: `Cannot write in ${dataFolder}: ${reasonOf(error)}.` }),
  });
  for (;;) {
    const release = yield* attempt;
    if (release) return release;
    if (performance.now() > deadline)
      return yield* new ConfigError({ message: "Another command is changing the settings. Try again once it ends." });
    // The lock's holder may be in this process, so the wait must not block it.
    yield* Effect.sleep(10);
  }
});

/** Runs a change under the lock. The change must do its reading there as well as its writing. */
export const withSettingsLock = Effect.fnUntraced(function* <Result, Failure, Needs>(
  change: Effect.Effect<Result, Failure, Needs>,
) {
  if (yield* HoldsLock) return yield* change;
  return yield* Effect.acquireUseRelease(
    acquireLock,
    () => Effect.provideService(change, HoldsLock, true),
    (release) => Effect.sync(release),
  );
});
