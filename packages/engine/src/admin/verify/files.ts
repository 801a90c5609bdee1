// Checks the files that are projections: live squads' registries, and the reports in open plans.

import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import { squads } from "../../control/squad/squads.ts";
import { plans } from "../../control/wave/plans.ts";
import { SQUAD } from "../../domain/squad/kind.ts";
import { PLAN } from "../../domain/wave/kind.ts";
import { progressOf } from "../../domain/wave/progress.ts";
import { withProgress } from "../../project-files/plan/write.ts";
import { registryFilesOf } from "../../project-files/registry/files.ts";
import { digestOf, RegistryFolder } from "../../project-files/registry/folder.ts";
import { Ledger } from "../../project-files/registry/ledger.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { listDriven } from "../../store/journal/kinds.ts";
import type { Checked, Flaw } from "./check.ts";

const MAX_PLAN_BYTES = 64 * 2 ** 20;

/** A file that differs is a person's edit, unless the ledger shows that the driver wrote it. */
export const registries = Effect.gen(function* () {
  const { dataFolder } = yield* Installation;
  const flaws: Flaw[] = [];
  let checked = 0;
  for (const { opening, isLive } of yield* listDriven(SQUAD)) {
    const squad = isLive ? (yield* squads.read(opening.id)).state : undefined;
    if (!squad || squad.archive) continue;
    const folder = new RegistryFolder(opening.registry);
    const ledger = new Ledger(dataFolder, opening.id);
    for (const [file, text] of registryFilesOf(squad)) {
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
  for (const { opening, isOpen } of yield* listDriven(PLAN)) {
    const run = isOpen ? (yield* plans.read(opening.id)).state : undefined;
    if (!run) continue;
    const progress = progressOf(run);
    const { path } = opening;
    const written = (yield* (yield* Journal).read(PLAN.prefix + opening.id)).findLast(
      (one) => one.type === "plan-written",
    );
    if (written?.filed !== run.filed || written.state !== progress.state) continue;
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
