import { resolve } from "node:path";
import { printable } from "@escouade/engine/core";
import { awaitPlanner, type Planning, plannerOutcomeInWords, startPlanner } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { amountOf } from "../../shell/arguments/amount.ts";
import type { Handler } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { asCaller } from "../../shell/caller.ts";
import { readInput } from "../../shell/standard-input.ts";

const WAIT_MS = 600_000;

function linesOf(planning: Planning): string[] {
  const { id, status, waitingFor, reason, draftPath } = planning;
  if (status === "waiting") {
    return [
      `The planner waits for a ${waitingFor}. \`escouade agent check ${id}\` shows the way on.`,
      `Once it is done, \`escouade agent result ${id}\` names its plan.`,
    ];
  }
  const isKept = draftPath !== null && planning.path === null && !reason?.includes(draftPath);
  return [
    ...(status === "done" ? [] : [`The planner ${status === "failed" ? "failed" : "was canceled"}. ${reason ?? ""}`]),
    ...plannerOutcomeInWords(planning),
    ...(isKept ? [`What it wrote is in ${draftPath}.`] : []),
  ];
}

export const draftCommand: Handler = async (input) => {
  const [given] = input.operands;
  const [from, revise, out] = ["from", "revise", "out"]
    .map((flag) => input.value(flag))
    .map((path) => path && resolve(path));
  if (given === undefined && !from && !revise) throw new UsageError("Give FEATURE, --from FILE or --revise PLAN.");
  const terms = { harness: input.value("harness"), model: input.value("model"), maxUsd: amountOf(input, "max-usd") };
  const request = { ...terms, from, revise, out, feature: given === "-" ? await readInput() : given };

  const planning = await asCaller(
    input,
    Effect.fnUntraced(function* (caller) {
      const { id, caveats } = yield* startPlanner(caller, request);
      for (const caveat of caveats) process.stderr.write(`warning: ${printable(caveat)}\n`);
      process.stderr.write(`Planner ${id} is at work, and goes on if you stop this command.\n`);
      for (;;) {
        const standing = yield* awaitPlanner(caller, id, WAIT_MS);
        if (!standing.timedOut) return standing;
      }
    }),
  );
  return {
    json: planning,
    text: () => linesOf(planning).map(printable),
    warnings: planning.warnings,
    failed: !planning.valid,
  };
};
