// Which hooks can refuse, and how.
import { asObject, asText, type Braking, type Gate, type HookCall } from "@escouade/engine/adapter";
import { eventOf, placeOf } from "./hook.ts";
import { skillReadBy } from "./skills.ts";
import { commandText, roleOf, SHELL, SPAWN, toolName } from "./tools.ts";

/** With `continue: false` beside the denial, Codex takes the hook to have failed, and runs the tool. */
const deny: Gate["refusal"] = (reason) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
});

function toolCall(call: HookCall, session: string): Pick<Gate, "effects" | "shell"> {
  const { payload, at } = call;
  const tool = toolName(asText(payload.tool_name) ?? "");
  const input = asObject(payload.tool_input) ?? {};
  const place = { ...placeOf(call, session), key: asText(payload.tool_use_id) ?? String(at) };
  if (tool === SPAWN) return { effects: [{ type: "subagent-launched", ...place, role: roleOf(input) }] };
  const shell = tool === SHELL ? commandText(input.command) : undefined;
  const name = skillReadBy(shell ?? "");
  return { shell, effects: name ? [{ type: "command-invoked", ...place, name, by: "agent" }] : [] };
}

export const braking: Braking = {
  gateOf(call) {
    const event = eventOf(call);
    const session = asText(call.payload.session_id);
    const cwd = asText(call.payload.cwd);
    if (session === undefined || cwd === undefined) return undefined;
    if (event === "UserPromptSubmit") return { session, cwd, refusal: (reason) => ({ decision: "block", reason }) };
    return event === "PreToolUse" ? { session, cwd, ...toolCall(call, session), refusal: deny } : undefined;
  },
  warning: (systemMessage) => ({ systemMessage }),
  capShortfall: "A cap refuses every tool and prompt, but cannot end a turn.",
};
