// Who is calling, and which hooks can hand over a wake-up.
import { asText, type Waking } from "@escouade/engine/adapter";
import { eventOf, sessionOf } from "./hooks.ts";

export const waking: Waking = {
  sessionOf({ env, meta, client }, sessionWith) {
    const call = asText(meta?.["claudecode/toolUseId"]);
    // A server outlives `/clear`, and its variable then names the session before.
    if (call !== undefined) return sessionWith(call) ?? env.CLAUDE_CODE_SESSION_ID;
    return client === undefined ? env.CLAUDE_CODE_SESSION_ID : undefined;
  },
  openingOf(call) {
    const event = eventOf(call);
    const session = sessionOf(call.payload);
    // A stop is left to the listener: the model would be given the reason of a `block` twice.
    if (event !== "UserPromptSubmit" || session === undefined || call.payload.agent_id !== undefined) return undefined;
    return { session, answer: (text) => ({ hookSpecificOutput: { hookEventName: event, additionalContext: text } }) };
  },
  listening: { idleSession: sessionOf },
};
