// Which session a record belongs to, and whether it is that session's own.
import { asObject, asText, excerpt, type JsonObject } from "@escouade/engine/adapter";
import { type Line, placeOf } from "./state.ts";

const SESSION_IN_PATH = /([^\\/]+)[\\/]subagents[\\/]|([0-9a-f]{8}-[0-9a-f-]{27})\.jsonl$/;
const OWN_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*/;

/** For records that do not name their session. */
export function sessionOfPath(path: string): string | undefined {
  const found = SESSION_IN_PATH.exec(path);
  return found?.[1] ?? found?.[2];
}

/** A detached checkout is on no branch. */
export function branchOf(record: JsonObject): string | undefined {
  return record.gitBranch === "HEAD" ? undefined : asText(record.gitBranch);
}

/** Reports the session at its first record, and again at the first that says where it runs. */
export function enterSession(record: JsonObject, line: Line, isConversation: boolean): void {
  const { state, session } = line;
  const isNew = session !== state.session;
  // A file that changes id in mid-conversation began with another session's lines.
  const parent = isNew && state.spoke ? (state.session ?? undefined) : undefined;
  if (isNew) Object.assign(state, { session, located: false, spoke: false, totals: [], earlierTotals: [] });
  state.spoke ||= isConversation;
  const cwd = asText(record.cwd);
  if (!isNew && (state.located || cwd === undefined)) return;
  state.located = cwd !== undefined;
  Object.assign(state, { folder: cwd ?? null, branch: branchOf(record) ?? "" });
  line.observe({
    type: "session-seen",
    ...placeOf(line, `${session}:${line.line}`),
    cwd,
    repository: cwd && OWN_WORKTREE.test(cwd) ? cwd.replace(OWN_WORKTREE, "") || undefined : undefined,
    branch: branchOf(record),
    version: asText(record.version),
    parent,
    team: excerpt(asText(record.teamName)),
    name: excerpt(asText(record.agentName)),
  });
}

/** Reports the branch and the folder of a reply, where they are not those of the last. */
export function readPlace(record: JsonObject, line: Line): void {
  const { state, key, at, agent } = line;
  const folder = asText(record.cwd);
  const branch = branchOf(record);
  if (agent !== undefined || folder === undefined) return;
  const hasMoved = folder !== (state.folder ?? folder);
  if (hasMoved || (branch ?? "") !== state.branch)
    line.observe({ type: "place-changed", key, at, line: line.line, branch, folder: hasMoved ? folder : undefined });
  Object.assign(state, { folder, branch: branch ?? "" });
}

/** Reports a folder that changed between two turns, which only `/cd` or a resumption elsewhere does. */
export function readMove(record: JsonObject, line: Line): void {
  const { state, key, at, agent } = line;
  const folder = asText(record.cwd);
  if (agent !== undefined || folder === undefined || folder === (state.folder ?? folder)) return;
  const branch = branchOf(record);
  line.observe({ type: "place-changed", key, at, line: line.line, branch, folder, moved: true });
  Object.assign(state, { folder, branch: branch ?? "" });
}

/** A fork opens with its parent's lines. The replies among them name the session that paid. */
export function isCopy(record: JsonObject, line: Line): boolean {
  const from =
    asText(record.requestSessionId) ?? asText(asObject(record.forkedFrom)?.sessionId) ?? asText(record.forkedFrom);
  if (from === undefined || from === line.session) return false;
  line.observe({ type: "history-copied", ...placeOf(line), from });
  line.state.undecided = null;
  return true;
}
