// The delegation of an agent that takes turns, for the keeper of its squad or its plan.
import { Effect } from "effect";
import type { AgentSpec, Opening } from "../../domain/agent/events.ts";
import { streamOf } from "../../domain/agent/ids.ts";
import type { AgentContext } from "../../domain/agent/machine.ts";
import type { Host } from "../../harness/kit/host.ts";
import { agentSettingsOf } from "../../store/config/agent-settings.ts";
import { loadConfig } from "../../store/config/config.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { type Entry, openBook } from "./book.ts";
import { handOver } from "./handover.ts";
import { keepText } from "./texts.ts";

const MINUTE = 60_000;

interface Enlistment extends Pick<Opening, "at" | "project" | "checkout"> {
  /** The id of the squad or of the plan's run. */
  readonly leader: string;
  readonly maxUsd: number | null;
  readonly env: Host["env"];
}

export const enlist = Effect.fnUntraced(function* (
  own: Omit<AgentSpec, "after" | "limits" | "resumes">,
  { at, leader, project, checkout, maxUsd, env }: Enlistment,
) {
  const { dataFolder, host } = yield* Installation;
  const { maxMinutes, silenceMinutes } = agentSettingsOf(yield* Effect.orElseSucceed(loadConfig, () => ({})));
  const limits = { usd: maxUsd, ms: maxMinutes * MINUTE, silenceMs: silenceMinutes * MINUTE };
  const stream = streamOf(own.id) ?? "";
  const parent = { harness: null, session: leader };
  const agents = [{ ...own, after: [], limits, resumes: false }];
  const opening: Opening = {
    type: "delegation-opened",
    at,
    id: own.id,
    parent,
    wake: "wait",
    project,
    checkout,
    agents,
  };
  handOver(dataFolder, own.id, { ...host, env });
  yield* (yield* Journal).append({ stream, expectedVersion: 0, events: [opening] });
  return yield* openBook(stream);
});

/** What an agent's stream lacks of its latest turn, which has this number. */
export const turnEntries = Effect.fnUntraced(function* (
  agent: string,
  { turns }: AgentContext,
  number: number,
  turn: { readonly text: string; readonly isRecalled: boolean } | null,
) {
  const entries: Entry[] = [];
  if (turn && turns.queued < number) {
    yield* keepText(`prompt ${number}`, agent, turn.text);
    entries.push({ type: "turn-queued", agent, turn: number });
  } else if (turn?.isRecalled && turns.recalled < number) entries.push({ type: "turn-withdrawn", agent, turn: number });
  return entries;
});
