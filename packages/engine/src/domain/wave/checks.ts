// The commands that a plan has Escouade run.
import type { Plan, QualityGate } from "../plan/plan.ts";

/** The gates, then the linter and the full test command, each command once. */
export function checksOf(plan: Plan, repo: string | null): QualityGate[] {
  const { qualityGates, lintCommand, testCommand, workshop } = plan;
  const own = (type: string, command: string | null): QualityGate[] =>
    command === null ? [] : [{ type, command, required: true, timing: null, fixes: false, repo }];
  const test = workshop.repos[repo ?? ""]?.testCommand ?? testCommand;
  const last = [...own("lint", lintCommand), ...own("test", test)];
  const gates = qualityGates.filter((gate) => (gate.repo ?? repo ?? "") === (repo ?? ""));
  const isRepeated = ({ command, timing, fixes }: QualityGate): boolean =>
    timing !== "pre-merge" && !fixes && last.some((one) => one.command === command);
  return [...gates.filter((gate) => !isRepeated(gate)), ...last];
}
