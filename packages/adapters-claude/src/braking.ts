// Which hooks can refuse, and how.
import { asObject, asText, type Braking, type Gate, type HookCall } from "@escouade/engine/adapter";
import { eventOf, sessionOf, turnKeyOf } from "./hooks.ts";
import { loadedBy, shellOf } from "./transcript/tools.ts";

type GateDetails = Omit<Gate, "session" | "cwd">;

const block: Gate["refusal"] = (reason) => ({ decision: "block", reason });

function toolCall({ payload, at }: HookCall): GateDetails {
  const tool = asText(payload.tool_name) ?? "";
  const input = asObject(payload.tool_input) ?? {};
  const command = loadedBy(tool, input);
  const key = asText(payload.tool_use_id) ?? String(at);
  const agent = asText(payload.agent_id);
  return {
    effects: command && [{ type: "command-invoked", key, at, line: 0, agent, ...command, by: "agent" }],
    shell: shellOf(tool, input),
    refusal: (reason, endsTurn) => ({
      hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
      ...(endsTurn && { continue: false, stopReason: reason }),
    }),
  };
}

function detailsOf(call: HookCall, session: string): GateDetails | undefined {
  const { payload, at } = call;
  switch (eventOf(call)) {
    case "UserPromptSubmit":
      // Refusing a notice would lose a sub-agent's result.
      return asText(payload.prompt)?.startsWith("<task-notification>") ? undefined : { refusal: block };
    case "UserPromptExpansion": {
      // Only this hook has the full name of a command that was typed in short. Its prompt came with another hook.
      const key = turnKeyOf(call, session);
      return { effects: [{ type: "turn-started", key, at, line: 0, origin: "person" }], refusal: block };
    }
    case "PreToolUse":
      return toolCall(call);
    default:
      return undefined;
  }
}

export const braking: Braking = {
  gateOf(call) {
    const session = sessionOf(call.payload);
    const cwd = asText(call.payload.cwd);
    if (session === undefined || cwd === undefined) return undefined;
    const details = detailsOf(call, session);
    return details && { session, cwd, ...details };
  },
  warning: (systemMessage) => ({ systemMessage }),
};
