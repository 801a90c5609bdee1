// Whose rollout this is, and which of its records are a copy of its parent's.
import { asCount, asObject, asText, excerpt, type JsonObject, remoteKey } from "@escouade/engine/adapter";
import { threadInName } from "../folders.ts";
import { lineageOf } from "../lineage.ts";
import { type Line, placeOf } from "./state.ts";

const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7/;
const TIME_DIGITS = 13;
/** A copy is written in one go, so a prompt that comes this long after the last is new. */
const COPY_GAP_MS = 1000;
const FIRST_WITHOUT_PROMPTS = 117;

/** Takes the thread from the file's name, when its first line is lost. Returns false if the name has none. */
export function assumeThread(path: string, { state, report, at, line }: Line): boolean {
  const id = threadInName(path);
  if (id === undefined) return false;
  state.thread = state.session = id;
  report.observe(id, { type: "session-seen", key: id, at, line });
  return true;
}

export function readMeta(meta: JsonObject, { state, report, at, line }: Line): void {
  const lineage = lineageOf(meta);
  if (!lineage) return report.lose("damaged", line);
  if (state.thread !== "") {
    if (lineage.thread !== state.thread && !state.turn) state.copy ??= { end: undefined, at };
    return;
  }
  const { thread, session, launcher, role } = lineage;
  const agent = launcher === undefined ? undefined : thread;
  const cwd = asText(meta.cwd);
  const version = asText(meta.cli_version);
  const origin = asText(meta.forked_from_id);
  const end = asCount(meta.subagent_history_start_ordinal);
  state.thread = thread;
  state.session = session;
  state.agent = agent;
  state.cwd = state.folder = cwd;
  state.expandsPrompts = Number(/^0\.(\d+)/.exec(version ?? "")?.[1]) < FIRST_WITHOUT_PROMPTS;
  state.inheritsTotal = asObject(meta.history_base) !== undefined;
  if (end !== undefined || (origin !== undefined && !state.inheritsTotal)) state.copy = { end, at };

  const place = { key: thread, at, line, agent };
  const git = asObject(meta.git);
  const url = asText(git?.repository_url);
  const checkout = { branch: asText(git?.branch), remote: url && remoteKey(url), commit: asText(git?.commit_hash) };
  report.observe(session, {
    type: "session-seen",
    ...place,
    cwd,
    ...checkout,
    version,
    parent: agent ? undefined : origin,
  });
  if (agent)
    report.observe(session, { type: "subagent-started", ...place, role, name: excerpt(asText(meta.agent_path)) });
}

/** Whether this record, which is no `response_item`, is the first that the thread wrote itself. */
export function endsCopy(record: JsonObject, payload: JsonObject, { state, at }: Line): boolean {
  const { copy, thread } = state;
  if (!copy) return true;
  if (copy.end !== undefined && (asCount(record.ordinal) ?? -1) >= copy.end) return true;
  // Version 7 UUIDs begin with the time, and a copied turn began before the thread did.
  const turn = payload.type === "task_started" ? (asText(payload.turn_id) ?? "") : "";
  const isDated = UUID_V7.test(turn) && UUID_V7.test(thread);
  if (isDated && turn.slice(0, TIME_DIGITS) >= thread.slice(0, TIME_DIGITS)) return true;
  const isPrompt =
    payload.type === "task_started" ||
    payload.type === "user_message" ||
    asObject(payload.item)?.type === "UserMessage";
  if (!isPrompt || copy.end !== undefined || at === null) return false;
  const gap = at - (copy.at ?? at);
  copy.at = at;
  return !isDated && gap > COPY_GAP_MS;
}

/** Reads `turn_context` or `thread_settings_applied`. */
export function readSettings(settings: JsonObject, line: Line): void {
  const { state, report } = line;
  const cwd = asText(settings.cwd);
  if (cwd !== undefined && state.cwd === undefined)
    report.observe(state.session, { type: "session-seen", ...placeOf(line, `${state.thread}:cwd`), cwd });
  state.cwd = cwd ?? state.cwd;
  state.folder ??= cwd;
  const mode = asText(asObject(settings.collaboration_mode)?.mode);
  if (mode !== undefined) state.isPlanning = mode === "plan";
  state.model = asText(settings.model) ?? state.model;
  if (settings.service_tier === undefined) return;
  const tier = asText(settings.service_tier);
  state.tier = tier === "default" || tier === "auto" ? undefined : tier;
}
