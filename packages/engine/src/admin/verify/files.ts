// Checks the files that are projections: live squads' registries, and the reports in open plans.
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import { listSquads, openSquadBook } from "../../control/squad/squad-book.ts";
import { listPlans, openPlanBook } from "../../control/wave/plan-book.ts";
import { progressOf } from "../../domain/wave/progress.ts";
import { PLAN_STREAMS } from "../../domain/wave/stream.ts";
import { withProgress } from "../../project-files/plan/write.ts";
import { filesOf } from "../../project-files/registry/files.ts";
import { digestOf, RegistryFolder } from "../../project-files/registry/folder.ts";
import { Ledger } from "../../project-files/registry/ledger.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import type { Checked, Flaw } from "./check.ts";

const MAX_PLAN_BYTES = 64 * 2 ** 20;

/** A file that differs is someone's edit, which the keeper will read, unless the ledger knows it for the keeper's own writing. */
export const registries = Effect.gen(function* () {
  const { dataFolder } = yield* Installation;
  const flaws: Flaw[] = [];
  let checked = 0;
  for (const { opening, isLive } of yield* listSquads()) {
    const squad = isLive ? (yield* openSquadBook(opening.id))?.squad : undefined;
    if (!squad || squad.books.archive) continue;
    const folder = new RegistryFolder(opening.registry);
    const ledger = new Ledger(dataFolder, opening.id);
    for (const [file, text] of filesOf(squad)) {
      const bytes = folder.read(file);
      const isBehind =
        Buffer.isBuffer(bytes) && bytes.toString() !== text && ledger.of(file).written.includes(digestOf(bytes));
      checked++;
      if (bytes !== undefined && !isBehind) continue;
      flaws.push({
        message: `${file} in ${opening.registry} is ${isBehind ? "behind the journal" : "missing"}.`,
        fix: `Run \`escouade squad status\` in ${opening.project}, which has it written again.`,
      });
    }
  }
  return { checked, flaws } satisfies Checked;
});

/** Only what Escouade writes in a plan is compared, so the rest may be edited. */
export const planReports = Effect.gen(function* () {
  const flaws: Flaw[] = [];
  let checked = 0;
  for (const { opening, isOpen } of yield* listPlans()) {
    const run = isOpen ? (yield* openPlanBook(opening.id))?.fold : undefined;
    if (!run) continue;
    const progress = progressOf(run);
    const { path } = opening;
    const written = (yield* (yield* Journal).read(PLAN_STREAMS + opening.id)).findLast(
      (one) => one.type === "plan-written",
    );
    if (written?.filed !== run.books.filed || written.state !== progress.state) continue;
    checked++;
    const fix =
      "Put the plan back as it was, or go back to the branch that has it. The run also writes it at its next step.";
    try {
      const text = readText(path, MAX_PLAN_BYTES);
      if (withProgress(text, path, progress) !== text)
        flaws.push({ message: `${path} does not hold the state and the reports that the journal has.`, fix });
    } catch (error) {
      flaws.push({ message: `${path} cannot be read: ${reasonOf(error)}.`, fix });
    }
  }
  return { checked, flaws } satisfies Checked;
});
