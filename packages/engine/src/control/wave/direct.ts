// Gives a run its commands, and waits for what its driver makes of them.

import { Effect } from "effect";
import type { Plan } from "../../domain/plan/plan.ts";
import { type Actor, type Command, notesLeft } from "../../domain/wave/decide.ts";
import type { Staffing } from "../../domain/wave/events.ts";
import type { PlanRun } from "../../domain/wave/plan-run.ts";
import { noteBlock } from "../../domain/wave/requests.ts";
import { holderOf, seatsAtWork, unsteeredFor, type WaveMember } from "../../domain/wave/state.ts";
import { outcomeOf } from "../../projections/wave/status.ts";
import { Installation } from "../../store/installation.ts";
import { type Caller, mayDelegate } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { openDelegation } from "../agents/delegations.ts";
import { handOver } from "../agents/handover.ts";
import { recordAnswer } from "../agents/manage.ts";
import { noteShown, requireShown } from "../agents/shown-gates.ts";
import { runnableAdapter } from "../agents/spawn.ts";
import { awaitStreams, submit } from "../agents/summon.ts";
import type { PlanStream } from "./plans.ts";
import { findPlan } from "./plans.ts";

export const leadOf = ({ parent }: Caller): "person" | "lead" => (parent === null ? "person" : "lead");

const actorOf = (caller: Caller): Actor =>
  caller.spawned === undefined ? { is: leadOf(caller) } : { is: "agent", agent: caller.spawned };

export const directPlan = Effect.fnUntraced(function* (caller: Caller, stream: PlanStream, command: Command) {
  const { dataFolder, host } = yield* Installation;
  if (command.type === "replace" && command.harness !== undefined) yield* runnableAdapter(command.harness);
  const events = yield* submit(stream, command, actorOf(caller));
  // A driver that is started again has no environment but the supervisor's.
  if (caller.spawned === undefined && stream.isLive) handOver(dataFolder, stream.state.opening.id, host);
  return events;
});

const waitingFor = ({ state: run }: PlanStream, kind: "gate" | "usage limit"): WaveMember[] =>
  seatsAtWork(run).flatMap((seat) => (holderOf(seat)?.pause?.kind === kind ? (seat.member ?? []) : []));

/** The driver would notice too, but only after whoever follows the run had taken it for blocked. */
const unpause = (stream: PlanStream, agent: string) =>
  stream.record(() => [{ type: "seat-paused", agent, pause: null }]);

export const goOn = Effect.fnUntraced(function* (caller: Caller, stream: PlanStream, plan: Plan, staffing: Staffing) {
  const { dataFolder, host } = yield* Installation;
  if (stream.state.isOver) return;
  yield* directPlan(caller, stream, { type: "go on", plan, staffing });
  for (const { id: agent } of waitingFor(stream, "usage limit")) {
    handOver(dataFolder, agent, host);
    yield* (yield* openDelegation(agent))?.record(() => [{ type: "resume-asked", agent }]) ?? Effect.void;
    yield* unpause(stream, agent);
  }
});

/** To be called when the caller is shown the run's status. */
export const notePlanLook = (caller: Caller, stream: PlanStream) =>
  Effect.forEach(waitingFor(stream, "gate"), ({ id, pause }) => noteShown(caller, id, pause?.gate ? [pause.gate] : []));

/** With no agent named, exactly one must be waiting at a gate. */
export const answerPlanGate = Effect.fnUntraced(function* (
  caller: Caller,
  stream: PlanStream,
  { seat, named }: { readonly seat: string | undefined; readonly named: string | undefined },
  granted: boolean,
) {
  yield* mayDelegate(caller);
  const waiting = waitingFor(stream, "gate");
  const [member, other] = waiting.filter((one) => (seat ?? one.seat) === one.seat);
  if (other) return yield* refuse(`Several wait at a gate: ${waiting.map((one) => one.seat).join(", ")}. Name one.`);
  const own = member && (yield* openDelegation(member.id));
  // The gate must be the one that the run has shown.
  const gate = own?.state
    .agent(member?.id ?? "")
    ?.state.context.gates.find((one) => one.action === member?.pause?.what && (named ?? one.gate) === one.gate);
  if (member && gate && granted && named === undefined) {
    const command = `escouade wave approve ${member.seat} ${gate.gate}`;
    yield* requireShown(caller, { owner: member.id, gate: gate.gate, action: gate.action, command });
  }
  if (!member || !own || !gate || !(yield* recordAnswer(own, gate, granted)))
    return yield* refuse(
      `${seat === undefined ? "No agent waits at a gate" : `${seat} waits at no gate`}${named === undefined ? "" : ` "${named}"`}.`,
    );
  yield* unpause(stream, member.id);
  return { agent: member.seat, action: gate.action, granted };
});

/** Waits until the run is over, or can go no further by itself. False if the time ran out. */
export function followPlan(stream: PlanStream, timeoutMs: number, onLook?: (run: PlanRun) => void) {
  const isAtRest = (): boolean => {
    onLook?.(stream.state);
    return outcomeOf(stream.state) !== null;
  };
  return awaitStreams([stream], isAtRest, timeoutMs);
}

/** Carries out what a wave's agent asks, and gives it the messages that waited unless it is refused. */
export const serveWave = Effect.fnUntraced(function* (caller: Caller, command?: Command) {
  const stream = yield* findPlan(caller);
  if (command) yield* directPlan(caller, stream, command);
  const events = yield* directPlan(caller, stream, { type: "take notes" });
  const ids = events.flatMap((event) => (event.type === "notes-delivered" ? event.notes : []));
  const run = stream.state;
  const agent = caller.spawned ?? "";
  const seat = run.members.get(agent)?.seat ?? "";
  const messagesWaiting = unsteeredFor(run, seat, agent).length;
  return {
    ...(messagesWaiting > 0 && { messagesWaiting }),
    messages: run.notes.filter(({ id }) => ids.includes(id)).map(noteBlock),
    messagesLeft: notesLeft(run, seat),
  };
});
