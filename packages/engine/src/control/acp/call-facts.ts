// The facts that a tool call yields when it starts and when it ends.

import { asObject, asObjects, asText, type JsonObject, metaOf } from "../../base/json.ts";
import { excerpt, fingerprint } from "../../base/text/excerpt.ts";
import type { Action } from "../../harness/kit/action.ts";
import type { Meaning, ToolCall } from "../../harness/kit/dialect.ts";
import { operationsDone, operationsOfCall } from "../../harness/kit/operations.ts";
import { shellFacts } from "../../harness/kit/programs.ts";
import { absolutePath, type Write, writeOfText } from "../../harness/kit/writes.ts";
import type { Observation } from "../../harness/observation.ts";
import type { placeOf } from "./frame.ts";

const MAX_WRITES = 1000;
const MAX_PATH_LENGTH = 4096;

type Place = ReturnType<typeof placeOf>;

export interface ParsedCall extends Meaning {
  readonly call: ToolCall;
  readonly action: Action;
}

/** A tool is never named by the call's title, which can hold the conversation's own words. */
export const toolOf = ({ tool, call, action }: ParsedCall): string =>
  excerpt(tool ?? call.name ?? (action.kind === "mcp" ? action.tool : call.kind)) ?? "tool";

export function labelOf(parsed: ParsedCall): string {
  const { action, call } = parsed;
  const changed = action.kind === "write" ? (action.paths[0] ?? action.deletes?.[0]) : undefined;
  const subject = action.kind === "shell" ? action.command : (changed ?? call.title);
  const tool = toolOf(parsed);
  const detail = excerpt(subject);
  return detail === undefined || detail === tool ? tool : `${tool}: ${detail}`;
}

const shellOf = (action: Action): string | undefined => (action.kind === "shell" ? action.command : undefined);

export function factsOfStart(parsed: ParsedCall, place: Place): Observation[] {
  const { action, launches, isQuestion, proposes } = parsed;
  const facts: Observation[] = [
    { type: "tool-called", ...place, tool: toolOf(parsed), ...shellFacts(shellOf(action)) },
  ];
  if (proposes && place.agent === undefined)
    facts.push({ type: "plan-proposed", ...place, title: excerpt(proposes.title) });
  if (isQuestion) facts.push({ type: "question-asked", ...place, call: place.key });
  if (launches) {
    const task = launches.prompt ? fingerprint(launches.prompt) : undefined;
    facts.push({ type: "subagent-launched", ...place, role: excerpt(launches.role), task });
  }
  return facts;
}

export function factsOfWrites(writes: readonly Write[], place: Place, cwd: string | undefined): Observation[] {
  return writes
    .filter(({ path }) => path !== "" && path.length <= MAX_PATH_LENGTH && !path.includes("\n"))
    .map((write, index) => ({
      type: "file-written",
      ...place,
      key: `${place.key}:${index}`,
      ...write,
      path: absolutePath(write.path, cwd),
    }));
}

function writesOf({ action, call }: ParsedCall): Write[] {
  if (action.kind !== "write") return [];
  const diffs = new Map(call.diffs.map((diff) => [diff.path, diff]));
  return [...new Set([...action.paths, ...(action.deletes ?? [])])]
    .slice(0, MAX_WRITES)
    .map((path) => writeOfText(path, asText(diffs.get(path)?.newText), asText(diffs.get(path)?.oldText)));
}

/** A write or a skill counts only once the call has worked. */
export function factsOfSuccess(parsed: ParsedCall, place: Place, cwd: string | undefined): Observation[] {
  const { loads, isQuestion, proposes } = parsed;
  const facts: Observation[] = [{ type: "tool-ended", ...place, outcome: "ok" }];
  const name = excerpt(loads?.name);
  if (name) facts.push({ type: "command-invoked", ...place, name, args: excerpt(loads?.args), by: "agent" });
  if (isQuestion) facts.push({ type: "question-answered", ...place });
  if (proposes?.isAccepted && place.agent === undefined)
    facts.push({ type: "planning-ended", ...place, accepted: true, title: excerpt(proposes.title) });
  return [...facts, ...factsOfWrites(writesOf(parsed), place, cwd)];
}

/** The part of a command's output that this update streams, for a client that shows a terminal. */
export function printedIn(update: JsonObject): string {
  const meta = metaOf(update);
  return asText(asObject(meta?.terminal_output_delta ?? meta?.terminal_output)?.data) ?? "";
}

/** The protocol leaves the shape of `rawOutput` to the agent. */
function outputIn({ rawOutput, content }: JsonObject): string {
  const { stdout, stderr, output, formatted_output, result, content: inner } = asObject(rawOutput) ?? {};
  const blocks = [asObjects(content).map((item) => item.content), rawOutput, inner, asObject(result)?.content];
  const texts = blocks.flatMap(asObjects).map(({ text }) => text);
  return [rawOutput, stdout, stderr, output, formatted_output, inner, ...texts]
    .flatMap((text) => asText(text) ?? [])
    .join("\n");
}

export function factsOfOperations(
  { action, call, arguments: wrapped, isBackground }: ParsedCall,
  ending: { readonly update: JsonObject; readonly printed: string; readonly failed: boolean },
  place: Place,
): Observation[] {
  if (isBackground && !ending.failed) return [];
  const tool = action.kind === "mcp" ? action.tool : (call.name ?? "");
  const operations = operationsOfCall(tool, wrapped ?? call.input, shellOf(action));
  const output = operations && `${ending.printed}\n${outputIn(ending.update)}`;
  return operationsDone(operations, { ...place, failed: ending.failed, output });
}

export function errorIn({ rawOutput, content }: JsonObject): string | undefined {
  const shown = asObject(asObjects(content)[0]?.content)?.text;
  return excerpt(
    asText(rawOutput) ?? asText(asObject(rawOutput)?.error ?? asObject(rawOutput)?.message) ?? asText(shown),
  );
}
