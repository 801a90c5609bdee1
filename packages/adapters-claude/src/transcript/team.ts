// An agent team's own tools: its task list, its protocol, and its end.
import { asObject, asText, excerpt, fingerprint, type JsonObject, parseObject } from "@escouade/engine/adapter";
import { type Line, type OpenCall, placeOf, type TaskChange } from "./state.ts";

export const TEAM_TOOLS = new Set(["TaskCreate", "TaskUpdate", "TeamDelete"]);

const STATUSES = new Map<unknown, TaskChange["status"]>([
  ["pending", "open"],
  ["in_progress", "started"],
  ["completed", "completed"],
  ["deleted", "dropped"],
]);

const idOf = (value: unknown): string | undefined => excerpt(typeof value === "number" ? String(value) : asText(value));

export const teamOf = (details: JsonObject, session: string): string =>
  excerpt(asText(details.team_name)) ?? `session-${session.slice(0, 8)}`;

/** Versions differ: the type is beside the message, or in it, which may then be JSON in a string. */
export function protocolOf(input: JsonObject): string | undefined {
  const message = asObject(input.message) ?? parseObject(asText(input.message) ?? "");
  return (asText(message?.type) ?? asText(input.type))?.match(/^[a-z_]{1,30}_(?:request|response)$/)?.[0];
}

export function taskChangeOf(tool: string, input: JsonObject): TaskChange | undefined {
  if (tool !== "TaskCreate" && tool !== "TaskUpdate") return undefined;
  const description = asText(input.description);
  return {
    task: idOf(input.taskId),
    title: excerpt(asText(input.subject)),
    details: description && fingerprint(description),
    owner: excerpt(asText(input.owner)),
    status: STATUSES.get(input.status),
  };
}

export function readTeamEffect(details: JsonObject, { id, task: change }: OpenCall, line: Line): void {
  const place = placeOf(line, id);
  const task = change?.task ?? idOf(asObject(details.task)?.id);
  const error = excerpt(asText(details.error));
  if (details.success !== false) {
    if (!change) line.observe({ type: "team-ended", ...place });
    else if (task) line.observe({ type: "task-updated", ...place, ...change, task });
  } else if (task && change?.status === "completed" && !/^task\b.*\bnot found/i.test(error ?? "")) {
    // A `TaskCompleted` hook said no, on the lines after its own name.
    const reason = excerpt(asText(details.error)?.replace(/^TaskCompleted hook[^:\n]*:\s*(?:\[.*?\]:)?/, ""));
    line.observe({ type: "task-updated", ...place, task, status: "completed", refusal: reason ?? "refused" });
  }
}
