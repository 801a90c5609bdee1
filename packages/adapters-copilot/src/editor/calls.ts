// A turn records its tool calls twice. The model's rounds have the arguments, and the parts shown have the outcomes.
import { asObject, asObjects, asText, asTime, type JsonObject } from "@escouade/engine/adapter";
import { argumentsOf, SUBAGENT_TOOL, TERMINAL_TOOL } from "../calls.ts";
import type { Turn } from "./turn.ts";

export interface Call {
  readonly id: string;
  readonly tool: string;
  readonly args: JsonObject;
  readonly at: number | null;
  /** The call that launched the sub-agent whose call this is. */
  readonly parent?: string | undefined;
  readonly part: JsonObject | undefined;
}

/** The editor adds a counter to the model's id for a call. */
const bareId = (id: string): string => id.replace(/__vscode-\d+$/, "");

/** A sub-agent's calls are only shown, and so are those of a turn that was cut short. */
function callOfPart(part: JsonObject, index: number, at: number | null): Call {
  const data = asObject(part.toolSpecificData) ?? {};
  const command = asObject(data.commandLine)?.original ?? data.command;
  const named = asText(part.toolId) ?? "tool";
  return {
    id: bareId(asText(part.toolCallId) ?? String(index)),
    tool: data.kind === "terminal" ? TERMINAL_TOOL : data.kind === "subagent" ? SUBAGENT_TOOL : named,
    args: asObject(data.rawInput) ?? { command, agentName: data.agentName, prompt: data.prompt },
    at,
    parent: asText(bareId(asText(part.subAgentInvocationId) ?? "")),
    part,
  };
}

/** Older versions give a part an id of its own, so it is known only by what it runs. */
const likenessOf = ({ tool, args }: Pick<Call, "tool" | "args">): string =>
  `${tool} ${asText(args.command) ?? asText(args.prompt) ?? ""}`;

export function callsOf({ metadata, parts, at }: Turn): Call[] {
  const invocations = parts.filter(({ toolId }) => asText(toolId) !== undefined);
  const listed = invocations.map((part, index) => callOfPart(part, index, at));
  // A call may be shown again when it ends.
  const shown = new Map(listed.map((call) => [call.id, call]));
  const own = [...shown.values()].filter(({ id, parent }) => parent === undefined || parent === id);
  const alike = new Map<string, Call[]>();
  for (const call of own) {
    const likeness = likenessOf(call);
    if (!alike.get(likeness)?.push(call)) alike.set(likeness, [call]);
  }

  const made = asObjects(metadata.toolCallRounds).flatMap((round, rank) =>
    asObjects(round.toolCalls).map((call, index): Call => {
      const id = asText(call.id) ?? `${rank}.${index}`;
      const asked = { tool: asText(call.name) ?? "tool", args: argumentsOf(call.arguments) };
      const same = shown.get(bareId(id)) ?? alike.get(likenessOf(asked))?.shift();
      return { id: same?.id ?? id, ...asked, at: asTime(round.timestamp) ?? at, part: same?.part };
    }),
  );
  const owned = new Set(own);
  return [
    ...(made.length > 0 ? made : own.map((call) => ({ ...call, parent: undefined }))),
    ...[...shown.values()].filter((call) => !owned.has(call)),
  ];
}
