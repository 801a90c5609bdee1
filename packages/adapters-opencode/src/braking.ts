// The hooks that the plugin waits for. The plugin throws on `refuse`, and shows `warn`.
import {
  asObject,
  asObjects,
  asText,
  type Braking,
  excerpt,
  type Gate,
  type HookCall,
  isWakeUp,
} from "@escouade/engine/adapter";
import { folderOf } from "./hooks.ts";
import { argumentsOf, promptText } from "./records/prompt.ts";

function detailsOf({ payload, event, at }: HookCall, session: string): Pick<Gate, "effects" | "shell"> | undefined {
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
  const args = asObject(asObject(payload.output)?.args) ?? {};
  if (input.tool === "task")
    return { effects: [{ type: "subagent-launched", ...place, role: excerpt(asText(args.subagent_type)) }] };
  const name = input.tool === "skill" ? excerpt(asText(args.name)) : undefined;
  if (name !== undefined) return { effects: [{ type: "command-invoked", ...place, name, by: "agent" }] };
  return { shell: input.tool === "bash" ? asText(args.command) : undefined };
}

export const braking: Braking = {
  gateOf(call) {
    const session = asText(asObject(call.payload.input)?.sessionID);
    if (session === undefined) return undefined;
    const details = detailsOf(call, session);
    return details && { session, cwd: folderOf(call.payload), ...details, refusal: (refuse) => ({ refuse }) };
  },
  warning: (warn) => ({ warn }),
};
