// Sends each event to the code that knows its type.
import {
  asObject,
  asText,
  asTime,
  type JsonlFormat,
  type JsonObject,
  type Overhear,
  type Report,
  type Said,
} from "@escouade/engine/adapter";
import { sessionOfPath } from "../folders.ts";
import { readHookEnd, readPrompt, readSkill } from "./prompts.ts";
import {
  readContextChange,
  readInfo,
  readModeChange,
  readModelChange,
  readResume,
  readShutdown,
  readStart,
} from "./session.ts";
import type { StoredRequest } from "./session-store.ts";
import { type Event, initialState, type State } from "./state.ts";
import { countReply, reportSoFar } from "./stretch.ts";
import { readTitle } from "./title.ts";
import { readCall, readPermissionAnswer, readPermissionRequest, readResult } from "./tools.ts";
import { endTurn, readError, readReply, readRequestEnd, readRequestStart, readTaskComplete } from "./turns.ts";
import { readRunningTotals } from "./units.ts";
import { readCompaction, readUsage } from "./usage.ts";
import { readNotice, readSubagentEnd, readSubagentStart } from "./work.ts";

const READERS = new Map<string, (event: Event) => void>([
  ["session.start", readStart],
  ["session.resume", readResume],
  ["session.context_changed", readContextChange],
  ["session.mode_changed", readModeChange],
  ["session.model_change", readModelChange],
  ["session.info", readInfo],
  ["session.error", readError],
  ["session.task_complete", readTaskComplete],
  ["session.usage_record", readUsage],
  ["session.usage_checkpoint", readRunningTotals],
  ["session.compaction_complete", readCompaction],
  ["session.shutdown", readShutdown],
  ["user.message", readPrompt],
  ["skill.invoked", readSkill],
  ["skill.invoked_ref", readSkill],
  ["hook.end", readHookEnd],
  ["assistant.turn_start", readRequestStart],
  [
    "assistant.message",
    (event) => {
      readReply(event);
      countReply(event);
    },
  ],
  ["assistant.turn_end", readRequestEnd],
  ["abort", (event) => endTurn(event, "interrupted")],
  ["tool.execution_start", readCall],
  ["tool.execution_complete", readResult],
  ["permission.requested", readPermissionRequest],
  ["permission.completed", readPermissionAnswer],
  ["subagent.started", readSubagentStart],
  ["subagent.completed", (event) => readSubagentEnd(event, "done")],
  ["subagent.failed", (event) => readSubagentEnd(event, "failed")],
  ["system.notification", readNotice],
]);

const SPEAKERS = new Map<string, Said["by"]>([
  ["user.message", "person"],
  ["assistant.message", "agent"],
]);

/** Types that are known to hold no fact of their own. `model.*` repeats usage that is also written elsewhere. */
const FACTLESS = new RegExp(
  `^(?:${[
    "(?:model|mcp|permission|external_tool|tool_search|human_response)\\..+",
    "assistant\\.(?:reasoning|fusion_.+)",
    "hook\\.start|system\\.message|tool\\.user_requested",
    "skill\\.context_delivered(?:_ref)?",
    "subagent\\.(?:configured|selected|deselected)",
    "session\\.(?:canvas\\.|fusion_|mode_|permission|schedule_).+",
    "session\\.(?:autopilot_objective|plan|remote_steerable|session_limits|workspace_file)_changed",
    "session\\.(?:auto_mode_resolved|binary_asset|compaction_start|completion_receipt|context_cleared|handoff)",
    "session\\.(?:model_deselected|request_body_compression_disabled|truncation|warning)",
  ].join("|")})$`,
);

/** Before events had an `agentId`, a sub-agent was known by the call that launched it. */
function agentOf(type: string, record: JsonObject, data: JsonObject): string | undefined {
  return asText(record.agentId) ?? asText(type.startsWith("subagent.") ? data.toolCallId : data.parentToolCallId);
}

export function eventsFormat(path: string, rows: readonly StoredRequest[], overhear?: Overhear): JsonlFormat<State> {
  let hasReadTitle = false;
  let nextRow = 0;
  const contextOf = (session: string, state: State, report: Report): Omit<Event, "data" | "place"> => ({
    session,
    state,
    observe(fact) {
      if (fact.agent !== undefined && state.agents.lastIndexOf(fact.agent) < 0) state.agents.push(fact.agent);
      report.observe(session, fact);
    },
    rowsUntil(time) {
      const first = nextRow;
      while (nextRow < rows.length && (rows[nextRow]?.at ?? 0) <= time) nextRow++;
      return rows.slice(first, nextRow);
    },
  });
  return {
    start: initialState,
    record(record, state, report, line) {
      const type = asText(record.type);
      if (type === undefined) return report.lose("damaged", line);
      const read = READERS.get(type);
      if (!read) return FACTLESS.test(type) || record.ephemeral ? undefined : report.lose("unknown", line, type);
      const data = asObject(record.data);
      if (!data) return report.lose("damaged", line);

      state.session ??= (type === "session.start" ? asText(data.sessionId) : undefined) ?? sessionOfPath(path);
      const { session } = state;
      const at = asTime(record.timestamp) ?? null;
      const event: Event = {
        data,
        place: { key: asText(record.id) ?? `${session}:${line}`, at, line, agent: agentOf(type, record, data) },
        ...contextOf(session, state, report),
      };
      read(event);
      const by = SPEAKERS.get(type);
      if (by && event.place.agent === undefined) overhear?.({ session, line, by, text: asText(data.content) ?? "" });
      state.at = at ?? state.at;
      state.line = line;
      if (!hasReadTitle) readTitle(path, event);
      hasReadTitle = true;
    },
    atEnd(state, report) {
      const { session, at, line, stretch } = state;
      if (session === undefined || !stretch.isOpen) return;
      const place = { key: session, at, line };
      reportSoFar({ data: {}, place, ...contextOf(session, state, report) }, Number.POSITIVE_INFINITY);
    },
  };
}
