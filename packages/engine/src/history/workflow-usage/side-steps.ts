import type { Workflow } from "../../domain/workflow/schema.ts";

/** The steps whose doors all stand beside the way through the workflow. */
export function sideSteps({ doors }: Pick<Workflow, "doors">): Set<string> {
  const entered = (isSide: boolean): string[] =>
    doors.filter(({ role }) => (role === "other") === isSide).flatMap(({ enters }) => enters);
  const main = new Set(entered(false));
  const side = doors.filter(({ role, enters }) => role === "other" && enters.length === 0).map(({ name }) => name);
  return new Set([...entered(true), ...side].filter((name) => !main.has(name)));
}
