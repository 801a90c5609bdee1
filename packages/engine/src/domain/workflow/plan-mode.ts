// The workflow that every harness has built in, and that no file declares.
import { WorkflowGraph } from "./graph.ts";
import type { Step } from "./schema.ts";

const step = (name: string, order: number, description: string): Step => ({
  name,
  command: "",
  order,
  description,
  path: "",
  agents: [],
  reads: [],
  writes: [],
});

export const PLANNING = step("planning", 0, "The agent is in plan mode.");
export const BUILDING = step("building", 1, "The agent carries out the plan.");

export const PLAN_MODE = new WorkflowGraph({
  id: "plan-mode",
  name: "plan mode",
  kind: "cycle",
  harness: null,
  repo: "",
  doors: [],
  steps: [PLANNING, BUILDING],
  transitions: [{ from: PLANNING.name, to: BUILDING.name, back: false, condition: null, max: null }],
  stateFiles: [],
  exit: null,
  promptLoop: null,
});
