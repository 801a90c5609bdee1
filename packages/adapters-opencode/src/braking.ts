// The hooks that the plugin waits for. The plugin throws on `refuse`, and shows `warn` in OpenCode 1.
import {
  asObject,
  asObjects,
  asText,
  type Braking,
  excerpt,
  type Gate,
  type HookCall,
  isWakeUp,
  type JsonObject,
} from "@escouade/engine/adapter";
import { folderOf } from "./hooks.ts";
import { rootOf } from "./hooks-2.ts";
import type { Place } from "./records/place.ts";
import { argumentsOf, promptText } from "./records/prompt.ts";
import { LAUNCHERS, SHELLS } from "./records/tool.ts";

type Details = Pick<Gate, "effects" | "shell">;

function toolDetails(tool = "", args: JsonObject = {}, place: Place): Details {
  if (LAUNCHERS.has(tool))
    return {
      effects: [{ type: "subagent-launched", ...place, role: excerpt(asText(args.subagent_type ?? args.agent)) }],
    };
  const name = tool === "skill" ? excerpt(asText(args.name ?? args.id)) : undefined;
  if (name !== undefined) return { effects: [{ type: "command-invoked", ...place, name, by: "agent" }] };
  return { shell: SHELLS.has(tool) ? asText(args.command) : undefined };
}

function detailsOf1({ payload, event, at }: HookCall, session: string): Details | undefined {
  const input = asObject(payload.input) ?? {};
  // No id in these payloads is one that the history keeps.
  const place = { key: `${session}:${at}`, at, line: 0 };
  if (event === "chat.message")
    return isWakeUp(promptText(asObjects(asObject(payload.output)?.parts))) ? undefined : {};
  if (event === "chat.params") return {};
  if (event === "command.execute.before") {
    const name = excerpt(asText(input.command));
    const args = argumentsOf(asText(input.arguments));
    if (name === undefined) return {};
    return {
      effects: [
        { type: "turn-started", ...place, origin: "person" },
        { type: "command-invoked", ...place, name, args, by: "person" },
      ],
    };
  }
  if (event !== "tool.execute.before") return undefined;
  return toolDetails(asText(input.tool), asObject(asObject(payload.output)?.args), place);
}

/** In OpenCode 2 a typed command has no hook of its own: it is recognised in its prompt. */
function detailsOf2({ payload, event, at }: HookCall, session: string): Details | undefined {
  const data = asObject(payload.data) ?? {};
  if (event === "prompt") return isWakeUp(asText(data.text)) ? undefined : {};
  if (event === "model.request") return {};
  if (event !== "execute.before") return undefined;
  const own = asText(data.sessionID);
  const place = { key: `${asText(data.messageID)}:${asText(data.id)}`, at, line: 0 };
  return toolDetails(asText(data.tool), asObject(data.input), { ...place, agent: own === session ? undefined : own });
}

export const braking: Braking = {
  gateOf(call) {
    const root = rootOf(call.payload);
    const session = root ?? asText(asObject(call.payload.input)?.sessionID);
    if (session === undefined) return undefined;
    const details = (root === undefined ? detailsOf1 : detailsOf2)(call, session);
    return details && { session, cwd: folderOf(call.payload), ...details, refusal: (refuse) => ({ refuse }) };
  },
  warning: (warn) => ({ warn }),
};
