// What passes between the stream of a plan's run and its agents'.

import { isDeepStrictEqual } from "node:util";
import { excerpt } from "../../../base/text/excerpt.ts";
import { type Agent, isSettled } from "../../../domain/agent/delegation.ts";
import type { AgentContext } from "../../../domain/agent/machine.ts";
import { markOf } from "../../../domain/money/gaps.ts";
import type { Cause, Move, Pause, PlanEvent } from "../../../domain/wave/events.ts";
import { writableBy } from "../../../domain/wave/ownership.ts";
import { placeOf } from "../../../domain/wave/places.ts";
import type { PlanRun } from "../../../domain/wave/plan-run.ts";
import { noteBlock } from "../../../domain/wave/requests.ts";
import type { Seat, WaveMember, WaveState } from "../../../domain/wave/state.ts";
import { mailFor } from "../../../domain/wave/state.ts";
import { claimIn } from "../../../project-files/plan/claims.ts";
import type { DriverServices, Enlistment, Relay } from "../../driver/driver.ts";

function enlistmentOf(run: WaveState, { id, harness, model, filledAt: at, seat: seatId }: WaveMember): Enlistment {
  const seat = run.seats.get(seatId) as Seat;
  const summary = `${seat.planned.role ?? `Agent ${seat.id}`} in the plan ${run.plan.slug}`;
  const spec = {
    id,
    role: seat.id,
    harness,
    model,
    summary,
    owns: writableBy(run, seat),
    shell: true,
    plan: run.opening.id,
  };
  return { spec, at, checkout: placeOf(run, seat).worktree, maxUsd: run.staffing.maxUsd };
}

function causeOf(stop: AgentContext["stop"]): Cause {
  if (stop?.cause === "crash") return "crash";
  if (stop?.cause === "time" || stop?.cause === "silence") return "timeout";
  // Another try would undo a person's cancel, or spend past their cap.
  return stop?.ending === "canceled" || stop?.cause === "cap" ? "escalate" : "transient";
}

/** The files that an agent changed in the user's own checkouts. Notes hold only excerpts of paths. */
function trespassesOf({ opening }: WaveState, { state }: Agent): string[] {
  const places = opening.repositories.map(({ checkout }) => (excerpt(checkout) ?? "").slice(0, 100));
  return state.context.notes.flatMap(({ changed }) =>
    changed && places.some((place) => changed.startsWith(place)) ? changed : [],
  );
}

/** What must be known of an agent before its answer counts. */
function* standingOf(member: WaveMember, { session, gates: [gate], limit }: AgentContext): Generator<Move> {
  const { id: agent } = member;
  if (member.session === null && session !== null) yield { type: "seat-joined", agent, session };
  const resets = limit?.resetsAt ? `until ${new Date(limit.resetsAt).toISOString()}` : "with no known end";
  const pause: Pause | null = gate
    ? { kind: "gate", what: gate.action, gate: gate.gate }
    : limit && { kind: "usage limit", what: resets };
  if (!isDeepStrictEqual(pause, member.pause)) yield { type: "seat-paused", agent, pause };
}

export const waveRelay = ({ conversations }: DriverServices): Relay<PlanRun, PlanEvent, WaveMember> => ({
  enlistmentOf,
  dismissalOf: ({ discards }, { isDismissed, turn }) =>
    isDismissed ? { ending: turn || discards ? "canceled" : "done", reason: null } : undefined,
  neverStarted: ({ id }) => ({ type: "seat-vacated", agent: id, cause: "transient", reason: null, costUsd: null }),
  *passUp(_, member, agent) {
    const { stop, settlement } = agent.state.context;
    yield* standingOf(member, agent.state.context);
    const end = { cause: causeOf(stop), reason: stop?.reason ?? null, costUsd: settlement?.costUsd ?? null };
    if (isSettled(agent)) yield { type: "seat-vacated", agent: member.id, ...end, ...markOf(settlement) };
  },
  *afterTurn(run, member, reply, agent) {
    const { id, seat } = member;
    if (member.isDismissed) return;
    yield* standingOf(member, agent.state.context);
    const found = claimIn(reply, seat);
    const steered = conversations.get(id)?.steered;
    const notes = mailFor(run, seat).flatMap((note) => (steered?.has(String(note.id)) ? note.id : []));
    if (notes.length > 0) yield { type: "notes-delivered", notes };
    if (found && !("flaw" in found)) yield { type: "claim-made", seat, by: id, claim: found };
    const trespasses = trespassesOf(run, agent).slice(member.trespasses);
    yield { type: "seat-answered", agent: id, flaw: found && "flaw" in found ? found.flaw : null, trespasses };
  },
  mailFor(run, { id: agent, seat, turn, pause, isDismissed }) {
    const due = mailFor(run, seat).filter(({ steeredTo }) => steeredTo !== agent);
    if (due.length === 0 || !turn || turn.isRecalled || pause || isDismissed) return undefined;
    const notes = due.map(({ id }) => id);
    return {
      move: { type: "notes-steered", agent, notes },
      ids: notes.map(String),
      text: due.map(noteBlock).join("\n\n"),
    };
  },
});
