// The reader of each type of record. Null marks a type that is known to hold no fact of its own.
import { asObject, asObjects, asText, excerpt, type JsonObject } from "@escouade/engine/adapter";
import { readCall, readCommand, readFileChange, readMcpCall, readOutput } from "./calls.ts";
import { type Line, placeOf } from "./state.ts";
import { readActivity, readCollaboration, readNotification } from "./subagents.ts";
import { readMeta, readSettings } from "./thread.ts";
import {
  readCompaction,
  readError,
  readPlan,
  readPrompt,
  readReply,
  readSkill,
  readTurnEnd,
  readTurnStart,
} from "./turns.ts";
import { readSearch, readTokenCount, readUsageRecord } from "./usage.ts";

type Reader = (payload: JsonObject, line: Line) => void;
type ItemReader = (item: JsonObject, times: JsonObject, line: Line) => void;

function table<Read>(readers: Record<string, Read>, factless: string): ReadonlyMap<string, Read | null> {
  return new Map<string, Read | null>([
    ...Object.entries(readers),
    ...factless.split(/\s+/).map((type) => [type, null] as const),
  ]);
}

/** A table's reader for a type. A type that it does not have is counted as lost. */
export function readerIn<Read>(
  readers: ReadonlyMap<string, Read | null>,
  type: unknown,
  { report, line }: Line,
): Read | null {
  const read = typeof type === "string" ? readers.get(type) : undefined;
  if (read === undefined) report.lose(asText(type) ? "unknown" : "damaged", line, asText(type));
  return read ?? null;
}

const textOf = (content: unknown): string =>
  asObjects(content)
    .map((part) => asText(part.text) ?? "")
    .join("");

const isImage = ({ type }: JsonObject): boolean => type === "image" || type === "local_image";

/** What a person typed has a record of its own, so the other `user` messages are written by Codex. */
function readMessage({ role, content }: JsonObject, line: Line): void {
  if (role !== "user") return;
  for (const part of asObjects(content)) {
    const text = asText(part.text) ?? "";
    const skill = excerpt(/^<skill>\s*<name>([^<]+)<\/name>/.exec(text)?.[1]);
    if (skill) readSkill(skill, line);
    else if (text.startsWith("<subagent_notification>")) readNotification(text, line);
  }
}

function readTitle(payload: JsonObject, line: Line): void {
  const { state, report } = line;
  const title = excerpt(asText(payload.thread_name));
  if (title && state.agent === undefined)
    report.observe(state.session, { type: "session-titled", ...placeOf(line), title, by: "harness" });
}

export const ITEMS = table<ItemReader>(
  {
    UserMessage: (item, _, line) => readPrompt(textOf(item.content), asObjects(item.content).some(isImage), line),
    AgentMessage: (item, _, line) => readReply(textOf(item.content), line),
    CommandExecution: readCommand,
    FileChange: readFileChange,
    McpToolCall: readMcpCall,
    SubAgentActivity: (item, _, line) => readActivity(item, line),
    CollabAgentToolCall: (item, _, line) => readCollaboration(item, line),
    Plan: (item, _, line) => readPlan(item, line),
  },
  `Reasoning HookPrompt ContextCompaction WebSearch ImageView ImageGeneration DynamicToolCall Sleep Extension
  EnteredReviewMode ExitedReviewMode`,
);

export const EVENTS = table<Reader>(
  {
    task_started: readTurnStart,
    task_complete: readTurnEnd,
    turn_aborted: readTurnEnd,
    error: readError,
    token_count: readTokenCount,
    user_message: (payload, line) =>
      readPrompt(asText(payload.message) ?? "", [payload.images, payload.local_images].flat().some(Boolean), line),
    agent_message: (payload, line) => readReply(asText(payload.message), line),
    thread_settings_applied: (payload, line) => readSettings(asObject(payload.thread_settings) ?? {}, line),
    thread_name_updated: readTitle,
    patch_apply_end: (payload, line) => readFileChange(payload, payload, line),
    sub_agent_activity: readActivity,
    item_completed(payload, line) {
      const item = asObject(payload.item) ?? {};
      readerIn(ITEMS, item.type, line)?.(item, payload, line);
    },
  },
  `agent_reasoning agent_reasoning_raw_content context_compacted thread_rolled_back thread_goal_updated item_started
  entered_review_mode exited_review_mode undo_completed exec_command_end mcp_tool_call_end web_search_end
  image_generation_end view_image_tool_call guardian_assessment dynamic_tool_call_request dynamic_tool_call_response
  collab_agent_spawn_end collab_agent_interaction_end collab_waiting_end collab_close_end collab_resume_end`,
);

export const RESPONSE_ITEMS = table<Reader>(
  {
    message: readMessage,
    function_call: readCall,
    custom_tool_call: readCall,
    local_shell_call: readCall,
    function_call_output: readOutput,
    custom_tool_call_output: readOutput,
    web_search_call: readSearch,
  },
  `reasoning agent_message additional_tools image_generation_call tool_search_call tool_search_output
  ghost_snapshot compaction compaction_summary context_compaction`,
);

export const RECORDS = table<Reader>(
  {
    session_meta: readMeta,
    turn_context: readSettings,
    token_usage_record: readUsageRecord,
    compacted: readCompaction,
    event_msg: (payload, line) => readerIn(EVENTS, payload.type, line)?.(payload, line),
    response_item: (payload, line) => readerIn(RESPONSE_ITEMS, payload.type, line)?.(payload, line),
  },
  "world_state inter_agent_communication inter_agent_communication_metadata",
);
