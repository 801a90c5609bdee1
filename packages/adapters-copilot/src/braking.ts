// Which hooks can refuse, and how.
import { asText, type Braking, type Gate, type JsonObject } from "@escouade/engine/adapter";
import { shellOf, skillFacts } from "./calls.ts";
import { callOf, type Hook, hookOf, isNotice } from "./hooks.ts";

// VS Code heeds other fields than the CLI. It gets the CLI's too, so a refusal holds even if the sender was misjudged.
const promptRefusal = ({ isFromEditor }: Hook, reason: string): JsonObject => ({
  decision: "block",
  reason,
  ...(isFromEditor && { continue: false, stopReason: reason }),
});

function callRefusal({ isFromEditor }: Hook, reason: string): JsonObject {
  const denial = { permissionDecision: "deny", permissionDecisionReason: reason };
  return isFromEditor ? { ...denial, hookSpecificOutput: { hookEventName: "PreToolUse", ...denial } } : denial;
}

function detailsOf(hook: Hook): Omit<Gate, "session" | "cwd"> | undefined {
  if (hook.event.startsWith("userpromptsubmit")) {
    // Refusing a notice would lose a sub-agent's result.
    return isNotice(asText(hook.field("prompt"))) ? undefined : { refusal: (reason) => promptRefusal(hook, reason) };
  }
  const call = hook.event === "pretooluse" ? callOf(hook) : undefined;
  if (!call) return undefined;
  return {
    effects: skillFacts(call.tool, call.args, call.place),
    shell: shellOf(call.tool, call.args),
    refusal: (reason) => callRefusal(hook, reason),
  };
}

export const braking: Braking = {
  gateOf(call) {
    const hook = hookOf(call);
    const details = hook && detailsOf(hook);
    const cwd = asText(hook?.field("cwd"));
    return hook && details && cwd ? { session: hook.session, cwd, ...details } : undefined;
  },
  capShortfall: "A cap refuses every tool and prompt, but cannot end a turn.",
};
