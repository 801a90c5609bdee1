// A session's start, resumption, fork and shutdown.
import { asObject, asText, type JsonObject } from "@escouade/engine/adapter";
import type { Event } from "./state.ts";
import { cutTurns } from "./turns.ts";
import { readRunningTotals } from "./units.ts";
import { readModelTotals } from "./usage.ts";

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;

export function readContext(context: JsonObject | undefined, { place, state }: Event): void {
  if (!context || place.agent !== undefined) return;
  state.cwd = asText(context.cwd) ?? state.cwd;
  state.branch = context.branch === "HEAD" ? undefined : asText(context.branch);
}

export function readStart(event: Event): void {
  const { data, place, session, state } = event;
  const context = asObject(data.context);
  readContext(context, event);
  state.model = asText(data.selectedModel) ?? state.model;
  event.observe({
    type: "session-seen",
    ...place,
    // A fork's first line has the id of its parent's.
    key: `${session}:${place.line}`,
    cwd: state.cwd,
    repository: asText(context?.gitRoot),
    branch: state.branch,
    version: asText(data.copilotVersion),
  });
}

export function readResume(event: Event): void {
  // A turn that is still open died with its process, no later than the last thing that it wrote.
  if (event.data.sessionWasActive !== true) cutTurns(event, event.state.at);
  readStart(event);
}

export function readModelChange({ data, place, state }: Event): void {
  if (place.agent === undefined) state.model = asText(data.newModel) ?? state.model;
}

/** Only the wording tells the fork's notice from the one that its parent gets, and names that parent. */
export function readInfo({ data, place, session, state, observe }: Event): void {
  const message = asText(data.message) ?? "";
  if (data.infoType !== "fork" || !message.startsWith("Forked from")) return;
  // The titles are quoted, and could hold anything.
  const from = (message.replace(/"[^"]*"/g, "").match(UUID) ?? message.match(UUID))?.find((id) => id !== session);
  for (const agent of [undefined, ...state.agents]) {
    observe({ type: "history-copied", ...place, key: `${session}:${place.line}:${agent ?? ""}`, agent, from });
  }
  state.inherited = state.totals;
  state.turns = [];
  state.skills = [];
  state.work = [];
  state.notice = undefined;
}

export function readShutdown(event: Event): void {
  if (event.place.agent !== undefined) return;
  cutTurns(event, event.place.at);
  readModelTotals(event);
  readRunningTotals(event);
}
