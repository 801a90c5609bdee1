// The plugin tells a process its session, adds wake-ups to a prompt, and runs the listener.
import {
  asObject,
  asObjects,
  asText,
  type HookCall,
  type Host,
  parseObject,
  type Waking,
} from "@escouade/engine/adapter";
import { rootOf } from "./hooks-2.ts";
import {
  LISTENS_VARIABLE,
  OWN_SESSION_VARIABLE,
  ROOTS_VARIABLE,
  SESSION_KEY,
  SESSION_VARIABLE,
} from "./plugins/names.ts";
import { isPrompt } from "./records/prompt.ts";

function shellSession(env: Host["env"]): string | undefined {
  const own = env[OWN_SESSION_VARIABLE];
  if (!own) return env[SESSION_VARIABLE];
  return asText(parseObject(env[ROOTS_VARIABLE] ?? "")?.[own]) ?? own;
}

/** A sub-agent has a session of its own, to which nothing is posted. */
function openSession({ event, payload }: HookCall): string | undefined {
  if (rootOf(payload) !== undefined)
    return event === "prompt" || event === "idle" ? asText(asObject(payload.data)?.sessionID) : undefined;
  const isOpen = event === "chat.message" && isPrompt(asObjects(asObject(payload.output)?.parts));
  return isOpen ? asText(asObject(payload.input)?.sessionID) : undefined;
}

export const waking: Waking = {
  sessionOf: ({ env, meta, client }) => (client === undefined ? shellSession(env) : asText(meta?.[SESSION_KEY])),
  openingOf(call) {
    const session = openSession(call);
    return session === undefined ? undefined : { session, answer: (add) => ({ add }) };
  },
  listening: {
    idleSession: ({ sessionID }) => asText(sessionID),
    isOn: ({ env }) => env[LISTENS_VARIABLE] !== "0",
  },
};
