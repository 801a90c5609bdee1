// What a parent or a person does with agents once they are spawned. Each takes an agent's id or a team's.

import { Clock, Effect } from "effect";
import { type Agent, agentsCalled, isSettled } from "../../domain/agent/delegation.ts";
import { isTeamId } from "../../domain/agent/ids.ts";
import { pausedHarnesses } from "../../domain/agent/intents.ts";
import type { WakeUpView } from "../../projections/documents/spawned.ts";
import { wakeUpIdOf, wakeUpOf } from "../../projections/status/spawned-agent.ts";
import { Installation } from "../../store/installation.ts";
import type { Audience } from "../../store/project/privacy.ts";
import { withdrawWakeUp } from "../wake-ups/mailbox.ts";
import { tailOf } from "./agent-log.ts";
import type { Caller } from "./caller.ts";
import { refuse } from "./delegation-error.ts";
import { DelegationCache, type DelegationStream } from "./delegations.ts";
import { findDelegation, findDelegations } from "./find.ts";
import { filesOf } from "./folders.ts";
import { handOver } from "./handover.ts";
import { type Report, reportOn } from "./report.ts";
import { noteShown, requireShown } from "./shown-gates.ts";
import { awaitStreams, submit, summonSupervisor } from "./summon.ts";
import { keptText } from "./texts.ts";

const LOG_TAIL = 1000;
/** Longer than a cancel, a terminate and a kill take together at the default grace. */
const STOP_MS = 30_000;
const LOOKOUT_MS = 5000;

const actorOf = ({ parent }: Caller) => (parent ? "parent" : "person");

const report = Effect.fnUntraced(function* (stream: DelegationStream, id: string) {
  const whole = reportOn(stream.state, id, (yield* Installation).dataFolder);
  if (!whole.members.some(({ waitingFor }) => waitingFor === "slot")) return whole;
  const others = (yield* new DelegationCache().sync).flatMap(({ state: delegation }) => delegation.agents);
  const paused = pausedHarnesses(others, yield* Clock.currentTimeMillis);
  const members = whole.members.map((member) =>
    member.waitingFor === "slot" && paused.has(member.harness)
      ? { ...member, waitingFor: "usage limit" as const }
      : member,
  );
  return { ...whole, members } satisfies Report;
});

/** Reports on agents, and notes which gates the caller was shown. */
const look = Effect.fnUntraced(function* (caller: Caller, stream: DelegationStream, id: string) {
  const whole = yield* report(stream, id);
  for (const member of whole.members)
    yield* noteShown(
      caller,
      member.id,
      member.gates.map((gate) => gate.id),
    );
  return whole;
});

/** Gives the wake-up if nobody has had it. A person who looks at a parent's agent leaves it to that parent. */
const closeWakeUp = Effect.fnUntraced(function* (
  caller: Caller,
  stream: DelegationStream,
  by: "wait" | "result" | "cancel",
) {
  const { dataFolder } = yield* Installation;
  const { parent } = stream.state.opening;
  if (by !== "cancel" && caller.parent === null && parent !== null) return null;
  const wasPosted = stream.state.wakeUp === "posted";
  if ((yield* stream.record(() => [{ type: "wake-up-closed", by }])).length === 0) return null;
  const wakeUp: WakeUpView = wakeUpOf(stream.state);
  const wasWaiting = parent !== null && withdrawWakeUp(dataFolder, parent, wakeUp.id);
  return wasPosted && !wasWaiting ? null : wakeUp;
});

export const listSpawned = Effect.fnUntraced(function* (
  caller: Caller,
  among: { readonly all: boolean; readonly audience: Audience },
) {
  const { dataFolder } = yield* Installation;
  return (yield* findDelegations(caller, among)).map(({ state: delegation }) =>
    reportOn(delegation, delegation.opening.id, dataFolder),
  );
});

export const check = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const { dataFolder } = yield* Installation;
  const whole = yield* look(caller, yield* findDelegation(caller, id), id);
  const { text: log, at: lastOutputAt } = tailOf(filesOf(dataFolder, id).log, LOG_TAIL);
  return { ...whole, log, lastOutputAt };
});

/** Ends when all have settled, when one needs somebody, or at the deadline. */
export const wait = Effect.fnUntraced(function* (caller: Caller, id: string, timeoutMs: number) {
  const stream = yield* findDelegation(caller, id);
  const needsSomebody = ({ spec, state: { context } }: Agent): boolean =>
    context.gates.length > 0 || (context.limit !== null && !(spec.resumes && context.limit.resetsAt));
  const isOver = (): boolean =>
    agentsCalled(stream.state, id).every(isSettled) || agentsCalled(stream.state, id).some(needsSomebody);
  const timedOut = !(yield* awaitStreams([stream], isOver, timeoutMs));
  const wakeUp = id === stream.state.opening.id ? yield* closeWakeUp(caller, stream, "wait") : null;
  return { ...(yield* look(caller, stream, id)), timedOut, wakeUp };
});

/** A team's results can be read before all its members have settled. */
export const results = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const stream = yield* findDelegation(caller, id);
  if (id === stream.state.opening.id) yield* closeWakeUp(caller, stream, "result");
  const whole = yield* report(stream, id);
  if (!isTeamId(id) && whole.members[0]?.endedAt === null)
    return yield* refuse(`${id} is still ${whole.status}, and has no result yet. Wait for it, or check on it.`);
  const members = yield* Effect.forEach(whole.members, (member) =>
    Effect.map(keptText("result", member.id), (text) => ({
      ...member,
      result: member.endedAt === null ? null : (text ?? ""),
    })),
  );
  return { ...whole, members };
});

/** Returns once the agents' processes are gone. No wake-up follows, unless other members of a team go on. */
export const cancel = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const stream = yield* findDelegation(caller, id);
  if (id === stream.state.opening.id) yield* closeWakeUp(caller, stream, "cancel");
  const { length: canceled } = yield* submit(stream, { type: "cancel", id }, actorOf(caller));
  yield* awaitStreams([stream], () => agentsCalled(stream.state, id).every(isSettled), STOP_MS);
  // Canceling its members one by one closes a team's wake-up too, and its parent must stop listening for it.
  const { parent, id: whole } = stream.state.opening;
  if (parent && stream.state.wakeUp === "closed")
    withdrawWakeUp((yield* Installation).dataFolder, parent, wakeUpIdOf(whole));
  return { ...(yield* report(stream, id)), canceled };
});

/** Returns false if the gate has closed meanwhile. */
export const recordAnswer = (
  stream: DelegationStream,
  { agent, gate }: { agent: string; gate: string },
  granted: boolean,
) =>
  Effect.map(
    stream.record(() => [{ type: "gate-answered", agent, gate, granted }]),
    ({ length }) => length > 0,
  );

/** With no gate named, exactly one must be open. */
export const answerGate = Effect.fnUntraced(function* (
  caller: Caller,
  id: string,
  named: string | undefined,
  granted: boolean,
) {
  const stream = yield* findDelegation(caller, id);
  const open = agentsCalled(stream.state, id).flatMap(({ state }) => state.context.gates);
  const [gate, other] = open.filter((one) => (named ?? one.gate) === one.gate);
  if (other) {
    const lines = open.map((one) => `  ${one.agent} ${one.gate}  ${one.action}`);
    return yield* refuse([`${open.length} gates are open. Name the agent and the gate:`, ...lines].join("\n"));
  }
  // A first gate cannot be mistaken for another. In a team, a gate's name does not say whose it is.
  const isFirst = agentsCalled(stream.state, id).reduce((sum, { state }) => sum + state.context.gatesOpened, 0) === 1;
  if (gate && granted && !isFirst && (named === undefined || isTeamId(id))) {
    const command = `escouade agent approve ${gate.agent} ${gate.gate}`;
    yield* requireShown(caller, { owner: gate.agent, gate: gate.gate, action: gate.action, command });
  }
  if (!gate || !(yield* recordAnswer(stream, gate, granted)))
    return yield* refuse(
      `${id} waits at no gate${named === undefined ? "" : ` "${named}"`}. Check on it to see where it stands.`,
    );
  return { ...(yield* report(stream, id)), gate: { id: gate.gate, action: gate.action, granted } };
});

export const resume = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const { dataFolder, host } = yield* Installation;
  const stream = yield* findDelegation(caller, id);
  // A resumed agent starts again with the environment of whoever resumed it.
  if (stream.state.agents.some(({ state }) => state.context.limit)) handOver(dataFolder, stream.state.opening.id, host);
  yield* submit(stream, { type: "resume", id }, actorOf(caller));
  return yield* report(stream, id);
});

/** A parent that has ended its turn gives no next command, so its server starts a supervisor again if that dies. */
export const keepSupervised = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const stream = yield* findDelegation(caller, id);
  while (!stream.state.isOver) {
    yield* Effect.sleep(LOOKOUT_MS);
    yield* stream.sync;
    if (stream.isLive) yield* summonSupervisor;
  }
});
