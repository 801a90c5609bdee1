// What the commands of waves share: following a run, and saying how it stands.
import { maskTexts } from "@escouade/engine/core";
import { followPlan, type PlanStream, planNeedsOf, planStatusOf } from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Outcome } from "../../shell/arguments/command.ts";
import type { Action } from "../../shell/caller.ts";
import { untilLeft } from "../../shell/terminal/leaving.ts";
import { logScreenOf, screenOf } from "../../shell/terminal/screen.ts";
import { endView, logView, needView } from "./view.ts";

const PARTING = "The run goes on without this command. `escouade wave abandon` stops it.";

/** Shows the log as it grows. Ctrl+C ends the wait and nothing else. */
export function following(stream: PlanStream, from = stream.state.log.length, parting = PARTING): Action<void> {
  const { stderr, env } = process;
  const screen = logScreenOf(stderr, env);
  let shown = from;
  let told = new Set<string>();
  const waiting = followPlan(stream, Number.POSITIVE_INFINITY, (run) => {
    // The others may work on for an hour, so a gate is not left for the end.
    const gates = planNeedsOf(run).filter(({ kind }) => kind === "gate");
    const lines = [
      ...maskTexts(run.log.slice(shown)).flatMap((entry) => logView(entry, screen)),
      ...gates.filter(({ agent, reason }) => !told.has(agent + reason)).flatMap((need) => needView(need, screen)),
    ];
    for (const line of lines) stderr.write(`${line}\n`);
    [shown, told] = [run.log.length, new Set(gates.map(({ agent, reason }) => agent + reason))];
  });
  const farewell = Effect.sync(() => stderr.write(`\n${parting}\n`));
  return Effect.asVoid(Effect.raceFirst(waiting, Effect.andThen(untilLeft, farewell)));
}

export function ended({ state }: PlanStream, wanted: "complete" | "abandoned", more?: object): Outcome {
  const status = planStatusOf(state);
  return {
    json: { ...status, ...more },
    text: () => endView(status, screenOf(process.stdout, process.env)),
    failed: status.outcome !== wanted,
  };
}
