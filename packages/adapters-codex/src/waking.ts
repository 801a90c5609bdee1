// Who is calling, and which hooks can hand over a wake-up. No hook runs in an idle session.
import { asObject, asText, type Waking } from "@escouade/engine/adapter";
import { eventOf } from "./hook.ts";

export const waking: Waking = {
  // The variable and the metadata name the session even in a sub-agent, whose own id is the thread's.
  sessionOf: ({ env, meta, client }) =>
    client === undefined ? env.CODEX_SESSION_ID : asText(asObject(meta?.["x-codex-turn-metadata"])?.session_id),
  openingOf(call) {
    const session = call.payload.agent_id === undefined ? asText(call.payload.session_id) : undefined;
    if (session === undefined) return undefined;
    const hookEventName = eventOf(call);
    if (hookEventName === "Stop") return { session, answer: (reason) => ({ decision: "block", reason }) };
    if (hookEventName !== "UserPromptSubmit") return undefined;
    return { session, answer: (additionalContext) => ({ hookSpecificOutput: { hookEventName, additionalContext } }) };
  },
};
