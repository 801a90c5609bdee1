// Which hooks can refuse, and how.
import { asText, type Braking, type Gate } from "@escouade/engine/adapter";
import { shellOf } from "./calls.ts";
import { callOf, type Hook, hookOf, isNotice, skillFacts } from "./hooks.ts";

function detailsOf(hook: Hook): Omit<Gate, "session" | "cwd"> | undefined {
  if (hook.event.startsWith("userpromptsubmit")) {
    // Refusing a notice would lose a sub-agent's result.
    return isNotice(asText(hook.field("prompt")))
      ? undefined
      : { refusal: (reason) => ({ decision: "block", reason }) };
  }
  const call = hook.event === "pretooluse" ? callOf(hook) : undefined;
  if (!call) return undefined;
  return {
    effects: skillFacts(call.tool, call.args, call.place),
    shell: shellOf(call.tool, call.args),
    refusal: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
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
