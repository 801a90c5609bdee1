// What entering a step says of the piece that was in the workflow before.
import { referencesIn } from "../../base/text/references.ts";
import { phaseInArguments } from "../../harness/kit/phase.ts";
import { isProse } from "./common.ts";
import type { Trail } from "./trail.ts";
import { says, type WorkTurn } from "./turn.ts";

const FLAGS = /(?:^|\s)--?\S+/g;
/** Several words, in a script with spaces or without. */
const WORDS = /\S\s+\S|[\u3040-\u30ff\u3400-\u9fff]{3}/;

const isDescription = (args: string): boolean =>
  phaseInArguments(args) === undefined && WORDS.test(args.replace(FLAGS, "").trim());

/** Whether a door's arguments say what the work is. `4`, `--gaps` and `again` do not. */
export const isRequest = (args: string): boolean => isDescription(args) || referencesIn(args).tickets !== undefined;

/**
 * Undefined if the turn enters no step of the trail's workflow, or if that tells nothing.
 * `asker` is the turn whose prompt led to it.
 */
export function doorLeads(trail: Trail, turn: WorkTurn, asker = turn): "on" | "elsewhere" | undefined {
  const [door] = turn.steps;
  const from = trail.step?.step;
  if (!door || !from || door.graph.workflow.id !== trail.step?.graph.workflow.id) return undefined;
  const { graph, step } = door;
  const isDeclared = graph.workflow.transitions.some(
    (way) => !way.isDoubtful && way.from === from.name && way.to === step.name,
  );
  const isSame = step.name === from.name;
  if (graph.workflow.kind === "prompt" || (isDeclared && !isSame)) return "on";
  if (graph.isEntry(step) && step.order < from.order) return "elsewhere";

  const args = turn.typed?.args ?? "";
  const asksAnew = turn.typed
    ? isDescription(args) && !trail.args.has(args)
    : !asker.carriesOn && !says(asker, "short");
  if (!asksAnew) return "on";
  const isEarlyAgain = (isSame || step.order < from.order) && step.order * 2 < graph.lastOrder;
  if (!isEarlyAgain) return turn.typed && (isSame || step.order < from.order) ? "on" : undefined;
  // With code still uncommitted, or a ticket for a name, a description adds to the work and does not replace it.
  const isUnfinished = !trail.isDelivered && ![...trail.files].every(isProse);
  const hasTicket = [...trail.subjects.values()].some(({ kind }) => kind === "ticket");
  return turn.typed && !graph.isEntry(step) && (isUnfinished || hasTicket) ? "on" : "elsewhere";
}
