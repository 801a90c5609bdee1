// Checks the journal, and all that is made from it. Folding records things, so that is done on a copy.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { Cause, Effect } from "effect";
import { reasonOf, reasonWithPath } from "../../base/errors.ts";
import { sqliteFault } from "../../base/sqlite-errors.ts";
import { journalIn } from "../../store/installation/stores.ts";
import { Installation } from "../../store/installation.ts";
import { MIGRATIONS, versionOf } from "../../store/journal/format.ts";
import { Journal, journalError } from "../../store/journal/journal.ts";
import { hasLock, isSupervised } from "../../store/journal/lock.ts";
import { openToRead, scratchFolder } from "../../store/journal/read-only.ts";
import { type Checked, damage, type Flaw, RESCUE } from "./check.ts";
import { planReports, registries } from "./files.ts";
import { projections } from "./projections.ts";
import { TABLE_CHECKS } from "./tables.ts";

const MAX_FLAWS = 20;

interface Verdict {
  readonly ok: boolean;
  readonly checks: readonly { readonly name: string; readonly ok: boolean; readonly checked: number }[];
  readonly problems: readonly (Flaw & { readonly check: string })[];
  readonly warnings: readonly string[];
}

export const verify = Effect.gen(function* () {
  const { dataFolder } = yield* Installation;
  const path = journalIn(dataFolder);
  const results = new Map<string, Checked>();
  const warnings = [] as string[];
  const check = <Needs>(name: string, work: Effect.Effect<Checked, unknown, Needs>, fix = RESCUE) =>
    Effect.catchCause(work, (cause) =>
      Effect.succeed({
        checked: 0,
        flaws: [{ message: `It could not be done: ${reasonWithPath(Cause.squash(cause))}`, fix }],
      }),
    ).pipe(Effect.map((result) => void results.set(name, result)));
  const attempt = <Result>(read: () => Result) =>
    Effect.try({ try: read, catch: (cause) => journalError(path, cause) });

  const checkAll = Effect.gen(function* () {
    const { database } = yield* openToRead(path, false);
    if ((yield* attempt(() => versionOf(database, MIGRATIONS.length))) === 0) return;
    for (const [name, run] of Object.entries(TABLE_CHECKS))
      yield* check(
        name,
        Effect.sync(() => run(database)),
      );
    if ([...results.values()].some(({ flaws }) => flaws.length > 0)) return;

    const folder = yield* scratchFolder;
    const copy = join(folder, "journal.db");
    const mend = "Mend what it names, and verify again.";
    database.script("COMMIT");
    yield* Effect.try({ try: () => database.run("VACUUM INTO ?", copy), catch: (cause) => journalError(copy, cause) });
    yield* Effect.gen(function* () {
      yield* check("projections", projections(join(folder, "snapshots.db")), mend);
      if (
        hasLock(dataFolder) &&
        (yield* Effect.orElseSucceed(
          attempt(() => isSupervised(dataFolder)),
          () => false,
        ))
      )
        return void warnings.push("Registries and plans were not compared, since a supervisor is writing them.");
      yield* check("registries", registries, mend);
      yield* check("plans", planReports, mend);
    }).pipe(Effect.provide(Journal.layer(copy)));
  });

  if (existsSync(path)) {
    yield* Effect.catch(Effect.scoped(checkAll), ({ message, cause }) => {
      const isDamage = sqliteFault(cause) === "damaged";
      const flaws = [{ message, fix: "Do that, and verify again." }];
      return Effect.succeed(
        results.set("opening", isDamage ? damage(0, [`${path}: ${reasonOf(cause)}.`]) : { checked: 0, flaws }),
      );
    });
  } else warnings.push(`There is no journal at ${path} yet.`);

  const problems = [...results].flatMap(([name, { flaws }]) => {
    if (flaws.length > MAX_FLAWS)
      warnings.push(`Only ${MAX_FLAWS} of ${flaws.length} problems with ${name} are listed.`);
    return flaws.slice(0, MAX_FLAWS).map((flaw) => ({ check: name, ...flaw }));
  });
  const checks = Array.from(results, ([name, { checked, flaws }]) => ({ name, ok: flaws.length === 0, checked }));
  const verdict: Verdict = { ok: problems.length === 0, checks, problems, warnings };
  return verdict;
});
