// Turns an edit to `tasks.md` into commands.

import type { Task } from "../../domain/squad/mission.ts";
import type { SquadState } from "../../domain/squad/state.ts";
import { isDone, readTasksMarkdown, type WrittenTask } from "../mission/markdown.ts";
import { assignTask, taskOf } from "../mission/recruit.ts";
import { asChange, eachSide, type FileEdit, type Sides } from "./edit.ts";

/** A field that is not written is empty, which tells `taskOf` to clear it. */
const fieldsOf = (task: WrittenTask | undefined) => ({
  title: task?.title ?? "",
  owner: task?.owner ?? "",
  details: task?.details ?? "",
  produces: task?.produces ?? [],
  check: task?.check ?? "",
  review: task?.review ?? "",
  after: task?.after ?? [],
});
type TaskFields = ReturnType<typeof fieldsOf>;

function changeTask({ tasks, seats, opening }: SquadState, id: string, changes: Partial<TaskFields>): Task {
  const { mission } = opening;
  const task = taskOf({ ...changes, id }, tasks.get(id)?.task);
  const owner = seats.get(task.owner ?? "")?.teammate;
  const isHandedOver = changes.owner !== undefined || changes.produces !== undefined;
  return owner && isHandedOver && mission.defaults ? assignTask(task, owner, mission.name, mission.defaults) : task;
}

function takePlan(edit: FileEdit, saved: WrittenTask, sides: Sides<WrittenTask | undefined>): void {
  const { id } = saved;
  const fields = eachSide(sides, (task) => ({ id: task?.id, ...fieldsOf(task) }));
  edit.take(id, fields, (changes) => {
    if (changes.check && !saved.isCommand) throw new Error("a check is a command, in backticks");
    const isClaim = sides.now?.owner === null && Object.keys(changes).join() === "owner";
    if (isClaim && changes.owner) return { command: { type: "claim", task: id }, name: changes.owner };
    return asChange({ type: "task-planned", task: changeTask(edit.squad, id, changes) });
  });
}

function takeState(edit: FileEdit, saved: WrittenTask, { seen }: Sides<WrittenTask | undefined>): void {
  const { id } = saved;
  // A new task is most often added at the end of the file, under Completed, and that does not mean it is done.
  if (!seen && saved.isChecked === false && saved.state === "completed") return;
  const status = edit.squad.tasks.get(id)?.status;
  if (isDone(saved) && !isDone(seen)) {
    const now = { done: status === "verifying" || status === "completed" };
    edit.take(id, { seen: { done: false }, saved: { done: true }, now }, () => ({
      command: { type: "report done", task: id },
    }));
  } else if (isDone(seen) && (saved.isChecked === false || !isDone(saved)))
    edit.refuse(`${id} is completed. Add a new task`);
  else if (!isDone(saved) && saved.state !== (seen?.state ?? "open"))
    edit.refuse(`${id} moves when its owner is given it, and cannot be moved by hand`);
}

/** A new task has to be planned before those that wait for it. */
function inOrder(tasks: ReadonlyMap<string, WrittenTask>): Set<WrittenTask> {
  const entered = new Set<WrittenTask>();
  const ordered = new Set<WrittenTask>();
  const visit = (task: WrittenTask | undefined): void => {
    if (!task || entered.has(task)) return;
    entered.add(task);
    for (const id of task.after ?? []) visit(tasks.get(id));
    ordered.add(task);
  };
  for (const task of tasks.values()) visit(task);
  return ordered;
}

export function readTasksEdit(edit: FileEdit): void {
  const listed = eachSide(edit.texts, (text) => readTasksMarkdown(text).tasks);
  const byId = eachSide(listed, (tasks) => new Map(tasks.map((task) => [task.id, task])));
  const repeated = new Set(listed.saved.filter((task) => byId.saved.get(task.id) !== task).map(({ id }) => id));
  for (const id of byId.seen.keys()) if (!byId.saved.has(id)) edit.refuse(`${id} cannot be removed. Change it instead`);
  for (const saved of inOrder(byId.saved)) {
    const sides = eachSide(byId, (tasks) => tasks.get(saved.id));
    if (repeated.has(saved.id)) edit.refuse(`${saved.id} is listed twice`);
    else {
      takePlan(edit, saved, sides);
      takeState(edit, saved, sides);
    }
  }
}
