// Between a member and its agent. Each step compares their streams, so one that a crash cut short is simply done again.

import { Effect } from "effect";
import type { Environment } from "../../base/environment.ts";
import type { Agent } from "../../domain/agent/delegation.ts";
import type { AgentMove, DelegationOpening } from "../../domain/agent/events.ts";
import { streamOf } from "../../domain/agent/ids.ts";
import { DELEGATION } from "../../domain/agent/kind.ts";
import type { AgentContext } from "../../domain/agent/machine.ts";
import { agentSettingsOf } from "../../store/config/agent-settings.ts";
import { loadConfig } from "../../store/config/config.ts";
import { Installation } from "../../store/installation.ts";
import type { Stream } from "../../store/journal/aggregate-stream.ts";
import { Journal } from "../../store/journal/journal.ts";
import { Conversation } from "../agent-runner/conversation.ts";
import type { DelegationStream } from "../agents/delegations.ts";
import { openDelegation } from "../agents/delegations.ts";
import { handOver } from "../agents/handover.ts";
import { keepText, keptText } from "../agents/texts.ts";
import type { DrivenState, Driver, Enlistment, Member } from "./driver.ts";

const MINUTE = 60_000;

/** Opens the delegation of an agent that takes turns. */
export const enlist = Effect.fnUntraced(function* (
  { id: leader, project }: DrivenState<Member>["opening"],
  { spec, at, checkout, maxUsd }: Enlistment,
  env: Environment,
) {
  const { dataFolder, host } = yield* Installation;
  const { maxMinutes, silenceMinutes } = agentSettingsOf(yield* Effect.orElseSucceed(loadConfig, () => ({})));
  const limits = { usd: maxUsd, ms: maxMinutes * MINUTE, silenceMs: silenceMinutes * MINUTE };
  const opening: DelegationOpening = {
    type: DELEGATION.opening,
    at,
    id: spec.id,
    parent: { harness: null, session: leader },
    wake: "wait",
    project,
    checkout,
    agents: [{ ...spec, after: [], limits, resumes: false }],
  };
  handOver(dataFolder, spec.id, { ...host, env });
  yield* (yield* Journal).append({ stream: streamOf(spec.id) ?? "", expectedVersion: 0, events: [opening] });
  return yield* openDelegation(spec.id);
});

/** What an agent's stream lacks of its member's latest turn. */
const turnMoves = Effect.fnUntraced(function* ({ id: agent, turn, turns: number }: Member, { turns }: AgentContext) {
  const moves: AgentMove[] = [];
  if (turn && turns.queued < number) {
    yield* keepText(`prompt ${number}`, agent, turn.text);
    moves.push({ type: "turn-queued", agent, turn: number });
  } else if (turn?.isRecalled && turns.recalled < number) moves.push({ type: "turn-withdrawn", agent, turn: number });
  return moves;
});

export const relay = Effect.fnUntraced(function* <State extends DrivenState<Own>, Event, Own extends Member>(
  stream: Stream<State, Event>,
  driver: Driver<State, Event, Own>,
  {
    id,
    delegation,
    conversation,
  }: { id: string; delegation: DelegationStream; conversation: Conversation | undefined },
) {
  const member = (): Own => stream.state.members.get(id) as Own;
  const agent = delegation.state.agent(id) as Agent;
  const { context } = agent.state;
  const hasAnswered = (): boolean => member().turn !== null && context.turns.finished === member().turns;

  if (driver.observe) yield* driver.observe(member(), agent);
  const reply = hasAnswered() ? ((yield* keptText(`reply ${context.turns.finished}`, id)) ?? "") : undefined;
  function* news(state: State) {
    if (reply !== undefined && hasAnswered()) yield* driver.afterTurn(state, member(), reply, agent);
    yield* driver.passUp(state, member(), agent);
  }
  // Recording reads the journal first, and on most ticks a member has no news.
  if (!news(stream.state).next().done) yield* stream.record(news);
  if (member().isGone) return;

  const steering = conversation?.steering;
  let mail = steering?.isReady && context.gates.length === 0 ? driver.mailFor(stream.state, member()) : undefined;
  if (mail) {
    const events = yield* stream.record((state) => {
      mail = driver.mailFor(state, member());
      return mail ? [mail.move] : [];
    });
    if (mail && events.length > 0) steering?.offer(mail.ids, mail.text);
  }

  const stop = driver.dismissalOf(stream.state, member());
  const moves: AgentMove[] = [];
  if (!stop)
    moves.push(...(driver.passDown?.(stream.state, member(), agent) ?? []), ...(yield* turnMoves(member(), context)));
  else if (context.stop === null) moves.push({ type: "stop-asked", agent: id, ...stop });
  if (moves.length > 0) yield* delegation.record(() => moves);
});
