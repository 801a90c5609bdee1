// Gives a run its commands, and waits for what its keeper makes of them.
import { Effect } from "effect";
import { streamOf } from "../../domain/agent/ids.ts";
import type { Plan } from "../../domain/plan/plan.ts";
import { type Actor, type Command, decide, notesLeft } from "../../domain/wave/decide.ts";
import type { Staffing } from "../../domain/wave/events.ts";
import type { PlanRun } from "../../domain/wave/plan-run.ts";
import { noteBlock } from "../../domain/wave/requests.ts";
import { holderOf, seatsAtWork, type WaveMember } from "../../domain/wave/state.ts";
import { outcomeOf } from "../../projections/wave/status.ts";
import { Installation } from "../../store/installation.ts";
import { openBook } from "../agents/book.ts";
import { type Caller, mayDelegate } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { handOver } from "../agents/handover.ts";
import { noteShown, requireShown } from "../agents/shown-gates.ts";
import { runnableAdapter } from "../agents/spawn.ts";
import { pollUntil, summonSupervisor } from "../agents/summon.ts";
import { findPlan, needsKeeper } from "./find.ts";
import type { PlanBook } from "./plan-book.ts";

export const leadOf = ({ parent }: Caller): "person" | "lead" => (parent === null ? "person" : "lead");

const actorOf = (caller: Caller): Actor =>
  caller.spawned === undefined ? { is: leadOf(caller) } : { is: "agent", agent: caller.spawned };

export const directPlan = Effect.fnUntraced(function* (caller: Caller, book: PlanBook, command: Command) {
  const { dataFolder, host } = yield* Installation;
  if (command.type === "replace" && command.harness !== undefined) yield* runnableAdapter(command.harness);
  const decision = yield* book.write((run, at) => decide(run, actorOf(caller), command, at));
  if ("refusal" in decision) return yield* refuse(decision.refusal);
  // A keeper that is begun again has no environment but the supervisor's.
  if (caller.spawned === undefined && needsKeeper(book)) handOver(dataFolder, book.fold.books.opening.id, host);
  if (decision.events.length > 0) yield* summonSupervisor;
  return decision.events;
});

const waitingFor = ({ fold: { books } }: PlanBook, kind: "gate" | "usage limit"): WaveMember[] =>
  seatsAtWork(books).flatMap((seat) => (holderOf(seat)?.pause?.kind === kind ? (seat.member ?? []) : []));

/** The keeper would notice too, but only after whoever follows the run had taken it for blocked. */
const unpause = (book: PlanBook, agent: string) =>
  book.write((run, at) => ({ events: run.play([{ type: "seat-paused", agent, pause: null }], at) }));

export const goOn = Effect.fnUntraced(function* (caller: Caller, book: PlanBook, plan: Plan, staffing: Staffing) {
  const { dataFolder, host } = yield* Installation;
  if (book.fold.isOver) return;
  yield* directPlan(caller, book, { type: "go on", plan, staffing });
  for (const { id: agent } of waitingFor(book, "usage limit")) {
    handOver(dataFolder, agent, host);
    yield* (yield* openBook(streamOf(agent) ?? ""))?.record({ type: "resume-asked", agent }) ?? Effect.void;
    yield* unpause(book, agent);
  }
});

/** To be called when the caller is shown the run's status. */
export const notePlanLook = (caller: Caller, book: PlanBook) =>
  Effect.forEach(waitingFor(book, "gate"), ({ id, pause }) => noteShown(caller, id, pause?.gate ? [pause.gate] : []));

/** With no agent named, it must be plain whose gate is meant. */
export const answerPlanGate = Effect.fnUntraced(function* (
  caller: Caller,
  book: PlanBook,
  { seat, named }: { readonly seat: string | undefined; readonly named: string | undefined },
  granted: boolean,
) {
  yield* mayDelegate(caller);
  const waiting = waitingFor(book, "gate");
  const [member, other] = waiting.filter((one) => (seat ?? one.seat) === one.seat);
  if (other) return yield* refuse(`Several wait at a gate: ${waiting.map((one) => one.seat).join(", ")}. Name one.`);
  const own = member && (yield* openBook(streamOf(member.id) ?? ""));
  // It must be the one that the run has shown.
  const gate = own?.delegation
    .agent(member?.id ?? "")
    ?.state.context.gates.find((one) => one.action === member?.pause?.what && (named ?? one.gate) === one.gate);
  if (member && gate && granted && named === undefined) {
    const command = `escouade wave approve ${member.seat} ${gate.gate}`;
    yield* requireShown(caller, { owner: member.id, gate: gate.gate, action: gate.action, command });
  }
  if (
    !member ||
    !own ||
    !gate ||
    (yield* own.record({ type: "gate-answered", agent: member.id, gate: gate.gate, granted })) === 0
  )
    return yield* refuse(
      `${seat === undefined ? "No agent waits at a gate" : `${seat} waits at no gate`}${named === undefined ? "" : ` "${named}"`}.`,
    );
  yield* unpause(book, member.id);
  return { agent: member.seat, action: gate.action, granted };
});

/** Until it is over, or can go no further by itself. False if the time ran out. */
export function followPlan(book: PlanBook, timeoutMs: number, onLook?: (run: PlanRun) => void) {
  let version = -1;
  let isAtRest = false;
  return pollUntil(timeoutMs, {
    holds() {
      if (version === book.version) return isAtRest;
      onLook?.(book.fold);
      [version, isAtRest] = [book.version, outcomeOf(book.fold) !== null];
      return isAtRest;
    },
    sync: book.sync,
    needsSupervisor: () => needsKeeper(book),
  });
}

/** What a wave's agent asks. It gets the messages that waited, unless it is refused. */
export const serveWave = Effect.fnUntraced(function* (caller: Caller, command?: Command) {
  const book = yield* findPlan(caller);
  if (command) yield* directPlan(caller, book, command);
  const events = yield* directPlan(caller, book, { type: "take notes" });
  const ids = events.flatMap((event) => (event.type === "notes-delivered" ? event.notes : []));
  const { books } = book.fold;
  return {
    messages: books.notes.filter(({ id }) => ids.includes(id)).map(noteBlock),
    messagesLeft: notesLeft(books, books.members.get(caller.spawned ?? "")?.seat ?? ""),
  };
});
