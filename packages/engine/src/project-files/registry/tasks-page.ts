import { groupBy } from "../../base/collections.ts";
import { plural } from "../../base/text/plural.ts";
import type { SquadState, TaskState } from "../../domain/squad/state.ts";
import { timeOf } from "./clock.ts";
import { code, codes, inline, page, section } from "./markup.ts";
import { withRevision } from "./revision.ts";

const SECTIONS = ["Open", "In progress", "Completed"] as const;

const SECTION_OF: Readonly<Record<TaskState["status"], (typeof SECTIONS)[number]>> = {
  open: "Open",
  "handed back": "Open",
  carried: "Open",
  "in progress": "In progress",
  blocked: "In progress",
  stalled: "In progress",
  verifying: "In progress",
  completed: "Completed",
};

const joined = (parts: readonly (string | false)[], separator: string): string => parts.filter(Boolean).join(separator);

/** Escapes the colon after a word that would otherwise open another field. */
const value = (text: string): string =>
  inline(text).replace(/(?<=\b(?:owner|produces|check|review|after|depends on|blocked by|details|state)):/gi, "\\:");

function itemOf(squad: SquadState, { task, status, since, strikes }: TaskState): string[] {
  const place = SECTION_OF[status];
  const time = timeOf(squad, since);
  const when = { Open: "", "In progress": ` (since ${time})`, Completed: ` · done ${time}` }[place];
  const fields = [
    task.produces.length > 0 && `produces: ${codes(task.produces, "")}`,
    task.check !== null && `check: ${code(task.check)}`,
    task.review !== null && `review: ${value(task.review)}`,
    task.after.length > 0 && `after: ${task.after.map(inline).join(", ")}`,
  ];
  const remarks = [status !== place.toLowerCase() && status, strikes.length > 0 && plural(strikes.length, "strike")];
  const state = joined(remarks, ", ");
  const below = [joined(fields, " · "), task.details && `details: ${value(task.details)}`, state && `state: ${state}`];
  return [
    `- [${status === "completed" ? "x" : " "}] **${inline(task.id)}: ${value(task.title)}** — owner: ${task.owner ?? "unclaimed"}${when}`,
    ...below.filter(Boolean).map((line) => `      ${line}`),
  ];
}

export function tasksPage(squad: SquadState): string {
  const placed = groupBy(squad.tasks.values(), ({ status }) => SECTION_OF[status]);
  const sections = SECTIONS.flatMap((heading) => {
    const items = (placed.get(heading) ?? []).flatMap((state) => itemOf(squad, state));
    return section(heading, items);
  });
  return withRevision(page("Tasks", sections));
}
