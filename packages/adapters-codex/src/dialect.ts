// Codex over `codex-acp`.
import {
  type Action,
  actionOfCall,
  asObject,
  asText,
  type Dialect,
  type JsonObject,
  type Meaning,
  metaOf,
  type ToolCall,
} from "@escouade/engine/adapter";
import { mentionsIn, skillAt, skillReadBy } from "./skills.ts";
import { PATCH, SPAWN, toolName } from "./tools.ts";

const APPROVED_TOOL = /\brun tool "([^"]+)"/;

/** A move's diff names where the file goes, and only the request for permission names where it was. */
function changesOf({ diffs, locations }: ToolCall): Action {
  const pathsOf = (some: ToolCall["diffs"]): string[] => [...new Set(some.flatMap(({ path }) => asText(path) ?? []))];
  const paths = pathsOf(diffs.filter((diff) => metaOf(diff)?.kind !== "delete"));
  const deletes = pathsOf(diffs.filter((diff) => metaOf(diff)?.kind === "delete"));
  // A change that is too large has no diff either.
  const shown = new Set([...paths, ...deletes]);
  const asked = new Set(locations);
  const unshown = locations.filter((path) => !shown.has(path));
  const hasMove = paths.some((path) => !asked.has(path));
  return hasMove
    ? { kind: "write", paths, deletes: [...deletes, ...unshown] }
    : { kind: "write", paths: [...paths, ...unshown], deletes };
}

function actionOf(call: ToolCall): Action {
  const { server, tool, serverName, description } = call.input;
  if (asText(server) && typeof tool === "string") return { kind: "mcp", server: asText(server), tool };
  // An approval that the bridge could not tie to its call.
  const approved = asText(serverName) && APPROVED_TOOL.exec(asText(description) ?? "")?.[1];
  if (approved) return { kind: "mcp", server: asText(serverName), tool: approved };
  if (call.kind === "edit" && call.diffs.length > 0) return changesOf(call);
  // Dynamic tools and access to the network are of kind `execute` too, and their titles are no commands.
  if (call.kind === "execute" && call.input.command === undefined)
    return { kind: "other", tool: call.name ?? call.title ?? "tool" };
  return actionOfCall(call);
}

function meaningOf(call: ToolCall): Meaning {
  const { input, kind, name, output } = call;
  if (call.name === undefined && kind === "other" && (input.agentThreadId ?? input.senderThreadId) !== undefined) {
    const isLaunch = input.activityKind === "started" || call.firstTitle === "spawnAgent";
    const launches = isLaunch ? { prompt: asText(input.prompt) } : undefined;
    return { tool: isLaunch ? SPAWN : "collaboration", action: { kind: "read" }, launches };
  }
  const action = actionOf(call);
  const skill =
    action.kind === "shell" ? skillReadBy(action.command) : kind === "read" && skillAt(call.locations[0] ?? "");
  const exit = output.exit_code ?? asObject(call.meta.terminal_exit)?.exit_code;
  return {
    tool: kind === "edit" ? PATCH : name && toolName(name),
    action,
    loads: skill ? { name: skill } : undefined,
    arguments: asObject(input.arguments),
    hasFailed: typeof exit === "number" && exit !== 0,
  };
}

/** The bridge's own words, as against the model's, have no id. */
const noticeIn = ({ sessionUpdate, messageId, content }: JsonObject): string | undefined =>
  sessionUpdate === "agent_message_chunk" && messageId === undefined ? asText(asObject(content)?.text) : undefined;

export const dialect: Dialect = {
  meaningOf,
  commandsIn: mentionsIn,
  isAside: (chunk) => /^(?:config )?warning:/i.test(noticeIn(chunk) ?? ""),
  // The thread's status says that it failed, and a notice then says why.
  failureIn(update, earlier) {
    const status = asObject(asObject(metaOf(update)?.codex)?.threadStatus)?.type;
    if (status === "systemError") return earlier ?? "Codex reported a system error.";
    return status === "active" ? undefined : earlier && (noticeIn(update)?.trim() || earlier);
  },
};
