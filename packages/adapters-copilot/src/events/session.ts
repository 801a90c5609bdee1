// A session's start, resumption, fork and shutdown.
import { asObject, asText } from "@escouade/engine/adapter";
import { readContext, reportContext } from "./context.ts";
import { type Event, newStretch } from "./state.ts";
import { endStretch, startStretch } from "./stretch.ts";
import { cutTurns, turnOf } from "./turns.ts";
import { readRunningTotals } from "./units.ts";

const FIRST_WITH_PERMISSIONS = "1.0.77";
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;

function isAtLeast(version: string, least: string): boolean {
  const own = version.split(".", 3).map((part) => Number.parseInt(part, 10));
  const gaps = least.split(".").map((part, index) => (own[index] ?? 0) - Number(part));
  return (gaps.find((gap) => gap !== 0) ?? 0) >= 0;
}

export function readContextChange(event: Event): void {
  readContext(event.data, event);
  if (turnOf(event)) reportContext(event);
}

export function readModeChange({ data, place, state }: Event): void {
  if (place.agent === undefined) state.isPlanning = data.newMode === "plan";
}

export function readStart(event: Event): void {
  const { data, place, session, state } = event;
  const context = asObject(data.context);
  readContext(context, event);
  state.model = asText(data.selectedModel) ?? state.model;
  const version = asText(data.copilotVersion);
  if (version !== undefined) state.showsPermissions = isAtLeast(version, FIRST_WITH_PERMISSIONS);
  event.observe({
    type: "session-seen",
    ...place,
    // A fork's first line has the id of its parent's.
    key: `${session}:${place.line}`,
    cwd: state.cwd,
    repository: asText(context?.gitRoot),
    branch: state.context?.branch,
    version,
  });
}

export function readResume(event: Event): void {
  // A turn that is still open died with its process, no later than the last thing that it wrote.
  if (event.data.sessionWasActive !== true) {
    startStretch(event);
    cutTurns(event, event.state.at);
  }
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
  state.stretch = { ...newStretch(state.stretch.rank + 1), isForked: true };
  state.turns = [];
  state.skills = [];
  state.work = [];
  state.notice = undefined;
}

export function readShutdown(event: Event): void {
  if (event.place.agent !== undefined) return;
  endStretch(event);
  cutTurns(event, event.place.at);
  readRunningTotals(event);
}
