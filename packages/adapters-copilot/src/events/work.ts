// Sub-agents, work left running in the background, and the notices of its end.
import { asObject, asText, excerpt, fingerprint, type Observed, operationsDone } from "@escouade/engine/adapter";
import { type Event, type OpenCall, remember, type Work } from "./state.ts";
import { endTurn, turnOf } from "./turns.ts";

type Outcome = Observed<"work-ended">["outcome"];

export function startWork(event: Event, { id: call, operations }: OpenCall, id: string, child?: string): void {
  const { place, state, observe } = event;
  remember(state.work, { id, call, agent: place.agent, operations });
  observe({ type: "work-started", ...place, key: call, child, background: child === undefined ? undefined : true });
}

/** Reports what a command did that outlived its call. */
export function endOperations(event: Event, work: Work | undefined, failed: boolean, output?: string): void {
  if (!work) return;
  const result = { ...event.place, key: work.call, agent: work.agent, failed, output };
  for (const fact of operationsDone(work.operations, result)) event.observe(fact);
  work.operations = undefined;
}

function endWork({ place, observe }: Event, work: Work | undefined, outcome: Outcome): void {
  if (!work || work.hasEnded) return;
  work.hasEnded = true;
  observe({ type: "work-ended", ...place, key: work.call, agent: work.agent, outcome });
}

export function readSubagentStart({ data, place, observe }: Event): void {
  if (place.agent === undefined) return;
  const role = excerpt(asText(data.agentName));
  observe({ type: "subagent-started", ...place, key: place.agent, call: asText(data.toolCallId), role });
}

export function readSubagentEnd(event: Event, ending: Outcome): void {
  const { data, place, state } = event;
  if (place.agent === undefined) return;
  const outcome = data.cancelled === true ? "interrupted" : ending;
  endTurn(event, outcome);
  const work = state.work.findLast(({ id, call }) => id === place.agent || call === data.toolCallId);
  endWork(event, work, outcome);
}

export function readNotice(event: Event): void {
  const { data, place, state } = event;
  const kind = asObject(data.kind) ?? {};
  const from = asText(kind.agentId);
  const work = state.work.findLast(({ id }) => id === (from ?? kind.shellId));
  const failed = kind.status === "failed" || Boolean(kind.exitCode);
  endWork(event, work, failed ? "failed" : "done");
  endOperations(event, work, failed);
  if (place.agent !== undefined || turnOf(event)) return;
  const text = asText(data.content);
  state.notice ??= { place, prompt: text && fingerprint(text), call: work?.call, from };
}
