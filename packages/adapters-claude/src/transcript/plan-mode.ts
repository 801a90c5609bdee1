// Plan mode, which a person switches by a key and the agent by a tool.
import { asText, type JsonObject, type Observed, planTitle } from "@escouade/engine/adapter";
import type { Line } from "./state.ts";

const HAND_OVER = "Implement the following plan:";
const PLANNING_SESSION = /read the full transcript at: .{0,500}?([0-9a-f]{8}-[0-9a-f-]{27})\.jsonl/;

type Ending = Pick<Observed<"planning-ended">, "accepted" | "title">;

export function startPlanning({ state, key, at, line, agent, observe }: Line): void {
  if (state.isPlanning || agent !== undefined) return;
  state.isPlanning = true;
  observe({ type: "planning-started", key, at, line });
}

export function endPlanning({ state, key, at, line, agent, observe }: Line, ending: Ending = {}): void {
  if (agent !== undefined) return;
  state.isPlanning = false;
  observe({ type: "planning-ended", key, at, line, ...ending });
}

/** A prompt says which mode it was given in. */
export function readMode(record: JsonObject, line: Line): void {
  const mode = asText(record.permissionMode);
  if (mode === "plan") startPlanning(line);
  else if (mode !== undefined && line.state.isPlanning) endPlanning(line);
}

/** Accepting a plan with a cleared context starts a new session, whose first prompt holds the plan. */
export function handOverOf(record: JsonObject, text: string, line: Line): Observed<"planning-ended"> | undefined {
  const plan = asText(record.planContent) ?? (text.startsWith(HAND_OVER) ? text.slice(HAND_OVER.length) : undefined);
  if (plan === undefined) return undefined;
  line.state.isPlanning = false;
  const from = PLANNING_SESSION.exec(text.slice(-2000))?.[1];
  const { key, at } = line;
  return { type: "planning-ended", key, at, line: line.line, accepted: true, title: planTitle(plan), from };
}
