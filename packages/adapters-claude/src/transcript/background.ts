// A check or a commit that runs in the background. Its call comes back at once, and says nothing of how it went.
import { asCount, asObject, asText, type JsonObject, operationsDone } from "@escouade/engine/adapter";
import type { BackgroundCall, Line } from "./state.ts";
import { tag } from "./tag.ts";

/** Background calls whose end is never reported are forgotten past this many. */
const MAX_RUNNING = 50;
/** The tools with which an agent asks how such work stands. */
export const POLLS = new Set(["TaskOutput", "BashOutput"]);

export function leaveRunning(call: BackgroundCall, { state }: Line): void {
  if (state.background.push(call) > MAX_RUNNING) state.background.shift();
}

interface Ending {
  readonly call?: string | undefined;
  readonly task: string | undefined;
  readonly status: string | undefined;
  readonly exitCode: unknown;
  readonly output?: string;
}

function end({ call, task, status, exitCode, output }: Ending, line: Line): void {
  // Work that was stopped neither passed nor failed.
  if (status !== "completed" && status !== "failed") return;
  const { background } = line.state;
  const index = background.findIndex((one) => one.id === call || (task !== undefined && one.task === task));
  const failed = status === "failed" || (asCount(exitCode) ?? 0) > 0;
  for (const { id: key, agent, operations } of index < 0 ? [] : background.splice(index, 1))
    for (const fact of operationsDone(operations, { key, at: line.at, line: line.line, agent, failed, output }))
      line.observe(fact);
}

export function endByNotice(text: string, line: Line): void {
  for (const notice of text.split("<task-notification>").slice(1)) {
    const exitCode = /exit code (\d+)\)?$/.exec(tag(notice, "summary") ?? "")?.[1];
    const call = tag(notice, "tool-use-id");
    end({ call, task: tag(notice, "task-id"), status: tag(notice, "status"), exitCode }, line);
  }
}

export function endByPoll(details: JsonObject, line: Line): void {
  const { task_id, shellId, status, exitCode, output, stdout, stderr } = asObject(details.task) ?? details;
  const printed = [output, stdout, stderr].flatMap((text) => asText(text) ?? []).join("\n");
  end({ task: asText(task_id ?? shellId), status: asText(status), exitCode, output: printed }, line);
}
