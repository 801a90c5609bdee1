// The names that a step answers to, and which steps stand beside the way through a workflow.
import { doorKey } from "../../domain/workflow/graph.ts";
import type { Step, Workflow } from "../../domain/workflow/schema.ts";

/** Every name that a step answers to, among them those that it had before a correction. */
export function namesOf({ doors }: Workflow, step: Step): string[] {
  const own = doors.filter(({ enters }) => enters.length === 1 && enters[0] === step.name);
  const signals = (step.signals ?? []).flatMap((signal) => ("command" in signal ? signal.command : []));
  const doorNames = [step.command, ...(step.also ?? []), ...own.map(({ name }) => name), ...signals];
  return [step.name, ...(step.from ?? []), ...doorNames].filter((name) => name !== "");
}

export const isCalled = (names: readonly string[], name: string): boolean =>
  names.some((known) => doorKey(known) === doorKey(name));

/** A step's own name comes before another's second name. */
export function stepsCalled(workflow: Workflow, name: string): Step[] {
  const named = workflow.steps.filter((step) => isCalled([step.name], name));
  return named.length > 0 ? named : workflow.steps.filter((step) => isCalled(namesOf(workflow, step), name));
}

/** The steps whose doors all stand beside the way through the workflow. */
export function sideSteps({ doors }: Pick<Workflow, "doors">): Set<string> {
  const entered = (isSide: boolean): string[] =>
    doors.filter(({ role }) => (role === "other") === isSide).flatMap(({ enters }) => enters);
  const main = new Set(entered(false));
  const side = doors.filter(({ role, enters }) => role === "other" && enters.length === 0).map(({ name }) => name);
  return new Set([...entered(true), ...side].filter((name) => !main.has(name)));
}
