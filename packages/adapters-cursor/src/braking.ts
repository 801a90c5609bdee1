// Which hooks can refuse, and how.
import { asText, type Braking, type Gate, isWakeUp } from "@escouade/engine/adapter";
import { callIn, eventOf, folderOf, sessionOf } from "./hooks.ts";
import { shellOf, skillFacts } from "./tools.ts";

const block: Gate["refusal"] = (reason) => ({ continue: false, user_message: reason });
const deny: Gate["refusal"] = (reason) => ({ permission: "deny", user_message: reason, agent_message: reason });

export const braking: Braking = {
  gateOf(hook) {
    const { payload, at } = hook;
    const event = eventOf(hook);
    const session = sessionOf(payload);
    const cwd = folderOf(payload);
    if (session === undefined || cwd === undefined) return undefined;
    if (event === "beforeSubmitPrompt")
      return isWakeUp(asText(payload.prompt)) ? undefined : { session, cwd, refusal: block };
    const found = event === "preToolUse" ? callIn(payload, at) : undefined;
    if (!found) return undefined;
    return { session, cwd, effects: skillFacts(found.place, found.call), shell: shellOf(found.call), refusal: deny };
  },
  capShortfall: "Cost shows only when a turn ends, and for the Auto model only if Cursor names what it chose.",
};
