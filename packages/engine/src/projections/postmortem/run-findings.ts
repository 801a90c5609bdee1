// The findings that a run's way through its workflow shows, with no look at its tool calls.

import type { FoldedRun } from "../../domain/run/run.ts";
import type { Evidence, Finding } from "../documents/finding.ts";
import { times } from "./amounts.ts";
import { finding } from "./findings.ts";
import { isPastMax, maxRelaunches, type StayRow, spendOf } from "./rows.ts";
import { nameOf, stretchesOf } from "./runs.ts";
import { skipsIn } from "./skipped.ts";

const BRAKE = "Have a person look at the last allowed return: `escouade brake set --returns` stops the next.";

const evidenceOf = ({ stay }: StayRow): Evidence[] => [
  { ...stay.opened, at: stay.at, what: `It entered ${stay.step}.` },
];

function about(row: StayRow, paid: readonly StayRow[]) {
  const { costUsd = null, activeMs: costMs = null } = paid.length > 0 ? spendOf(paid) : {};
  return { evidence: evidenceOf(row), costUsd, costMs, session: row.session.id, stay: row.view.id, run: row.view.run };
}

function breachesBy(row: StayRow, rows: readonly StayRow[]): Finding[] {
  const { view, inRun, began } = row;
  if (!view.overMax || !inRun || !began) return [];
  const { passage, step } = inRun;
  const findings: Finding[] = [];
  if (passage.kind === "return" && isPastMax(passage.count, passage.max)) {
    const message = `Run ${view.run} went back from ${passage.from} to ${step.name} ${times(passage.count)}; the workflow allows ${passage.max}.`;
    const rework = stretchesOf(rows).find(([first]) => first === row) ?? [row];
    findings.push(finding({ kind: "return-over-max", message, action: BRAKE, ...about(row, rework) }));
  } else if (passage.max !== null && passage.count === passage.max + 1) {
    const message = `Run ${view.run} played ${step.name} more than the ${times(passage.max)} that the loop allows.`;
    const action = "Have the script that plays the prompt count its turns, or set `escouade brake set --run-usd N`.";
    findings.push(finding({ kind: "loop-over-max", message, action, ...about(row, rows.slice(rows.indexOf(row))) }));
  }
  const max = maxRelaunches(inRun);
  if (isPastMax(view.relaunches, max)) {
    const message = `Run ${view.run} launched the checker of ${step.name} again ${times(view.relaunches)}; the workflow allows ${max}.`;
    findings.push(finding({ kind: "return-over-max", message, action: BRAKE, ...about(row, []) }));
  }
  return findings;
}

/** `rows` are the run's, in its order. */
export function findingsOf(run: FoldedRun, rows: readonly StayRow[]): Finding[] {
  const name = run.pieceName ?? nameOf(run);
  const skips = skipsIn(run).flatMap(({ arrival, from, steps }) => {
    const row = rows.find(({ stay, began }) => stay === arrival.stay && began);
    if (!row) return [];
    return finding({
      kind: "step-skipped",
      cause: `${from} to ${arrival.step.name} without ${steps.join(", ")}`,
      message: `${name ? `"${name}"` : `Run ${run.id}`} went from ${from} to ${arrival.step.name} without ${steps.join(" or ")}.`,
      action: `Go through ${steps[0]}, or if it is optional declare the way with \`escouade workflows link ${from} ${arrival.step.name}\`.`,
      ...about(row, []),
    });
  });
  return [...rows.flatMap((row) => breachesBy(row, rows)), ...skips];
}
