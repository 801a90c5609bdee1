// A held edit contains a whole task, or all the terms. It has to follow what changes meanwhile, or confirming it would
// undo those changes.

import type { Change } from "./events.ts";
import type { SquadState } from "./state.ts";

/** Gives `held` with the new value of each field that it does not change itself. */
function rebased<Value extends object>(held: Value, before: Value, after: Value): Value {
  const value = { ...held };
  for (const key of Object.keys(held) as (keyof Value)[])
    if (JSON.stringify(held[key]) === JSON.stringify(before[key])) value[key] = after[key];
  return value;
}

function following({ terms, tasks }: SquadState, held: Change, made: Change): Change {
  if (held.type === "terms-amended" && made.type === "terms-amended") {
    const budget = rebased(held.terms.budget, terms.budget, made.terms.budget);
    return { ...held, terms: { ...rebased(held.terms, terms, made.terms), budget } };
  }
  if (held.type !== "task-planned" || made.type !== "task-planned" || held.task.id !== made.task.id) return held;
  const before = tasks.get(held.task.id)?.task;
  return before ? { ...held, task: rebased(held.task, before, made.task) } : held;
}

/** Call this before `made` is applied. */
export function rebaseEdits(squad: SquadState, made: Change): void {
  for (const [id, edit] of squad.edits) squad.edits.set(id, { ...edit, change: following(squad, edit.change, made) });
}
