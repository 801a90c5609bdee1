// What entering a step says of the piece that was in the workflow before.
import { phaseInArguments } from "../workflow/phase.ts";
import type { Trail } from "./trail.ts";
import { says, type Turn } from "./turn.ts";

/** Whether a door's arguments describe some work. `4`, `--gaps` and `again` do not. */
export const isRequest = (args: string): boolean =>
  phaseInArguments(args) === undefined &&
  /\S\s+\S|[\u3040-\u30ff\u3400-\u9fff]{3}|\w-\d|#\d/.test(args.replace(/(?:^|\s)--?\S+/g, "").trim());

/** Undefined if the turn enters no step of the trail's workflow. */
export function doorLeads(trail: Trail, turn: Turn): "on" | "elsewhere" | undefined {
  const [[door], from] = [turn.steps, trail.step];
  if (!door || door.graph.workflow.id !== from?.graph.workflow.id) return undefined;
  const { graph, step } = door;
  if (graph.workflow.kind === "prompt") return "on";
  if (step.order >= from.step.order && step.name !== from.step.name) return "on";
  if (graph.declaredReturn(from.step.name, step.name) && step.name !== from.step.name) return "on";
  if (graph.isEntry(step) && step.name !== from.step.name) return "elsewhere";
  const args = turn.typed?.args ?? "";
  const asksAnew = turn.typed ? isRequest(args) && !trail.args.has(args) : !turn.carriesOn && !says(turn, "short");
  const isEarly = step.order * 2 < graph.lastOrder;
  return asksAnew && isEarly ? "elsewhere" : asksAnew && !turn.typed ? undefined : "on";
}
