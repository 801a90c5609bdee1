// An `assistant` record: one block of a reply, with the usage of the whole reply so far.
import { asCount, asksQuestion, asObject, asObjects, asText, excerpt, type JsonObject } from "@escouade/engine/adapter";
import { confirmCommand, endTurn, promptText } from "./prompt.ts";
import { readPlace } from "./session.ts";
import { type Line, placeOf } from "./state.ts";
import { readCall } from "./tools.ts";
import { readUsage } from "./usage.ts";

/** With this model the harness wrote the reply itself, and nothing was billed. */
const SYNTHETIC = "<synthetic>";

export function readAssistant(record: JsonObject, line: Line): void {
  const message = asObject(record.message) ?? {};
  const { at, agent, state } = line;
  if (record.isApiErrorMessage === true) {
    confirmCommand(record, line);
    const error = excerpt(promptText(message.content));
    line.observe({ type: "request-failed", ...placeOf(line), status: asCount(record.apiErrorStatus), error });
    return endTurn(line, line.key, "failed");
  }
  if (message.model === SYNTHETIC) return;

  confirmCommand(record, line);
  state.loaded = null;
  if (agent === undefined) state.turnIsOpen = true;
  readPlace(record, line);
  readUsage(record, message, line);

  let reply = asText(message.content);
  for (const block of asObjects(message.content)) {
    if (block.type === "tool_use") readCall(block, line);
    else if (block.type === "text") reply = asText(block.text) ?? "";
  }
  if (reply === undefined) return;
  if (agent === undefined) line.overhear?.({ session: line.session, line: line.line, by: "agent", text: reply });
  if (agent === undefined && asksQuestion(reply))
    line.observe({ type: "question-asked", key: line.key, at, line: line.line });
  if (message.stop_reason === "end_turn" || message.stop_reason === "stop_sequence") endTurn(line, line.key, "done");
}
