// Between a run's stream and its agents'. Each step compares the two, so one that a crash cut short is simply done again.
import { isDeepStrictEqual } from "node:util";
import { Effect } from "effect";
import { excerpt } from "../../../base/text/excerpt.ts";
import { type Agent, isSettled } from "../../../domain/agent/delegation.ts";
import { streamOf } from "../../../domain/agent/ids.ts";
import type { Cause, Move, Pause } from "../../../domain/wave/events.ts";
import { writableBy } from "../../../domain/wave/ownership.ts";
import { placeOf } from "../../../domain/wave/places.ts";
import { mailFor, type Seat, type WaveMember, type WaveState } from "../../../domain/wave/state.ts";
import type { Host } from "../../../harness/kit/host.ts";
import { claimIn } from "../../../project-files/plan/claims.ts";
import type { Conversation } from "../../agent-runner/conversation.ts";
import { type Book, type Entry, openBook } from "../../agents/book.ts";
import { enlist, turnEntries } from "../../agents/enlist.ts";
import { keptText } from "../../agents/texts.ts";

/** The member's own delegation, which is opened if it is not there yet. */
export const bookFor = Effect.fnUntraced(function* (books: WaveState, member: WaveMember, env: Host["env"]) {
  const existing = yield* openBook(streamOf(member.id) ?? "");
  if (existing || member.isDismissed) return existing;
  const { id: plan, project } = books.opening;
  const { maxUsd } = books.staffing;
  const seat = books.seats.get(member.seat) as Seat;
  const { id, harness, model, filledAt: at } = member;
  const summary = `${seat.planned.role ?? `Agent ${seat.id}`} in the plan ${books.plan.slug}`;
  const spec = { id, role: seat.id, harness, model, summary, owns: writableBy(books, seat), shell: true, plan };
  return yield* enlist(spec, { at, leader: plan, project, checkout: placeOf(books, seat).worktree, maxUsd, env });
});

export const passDown = Effect.fnUntraced(function* ({ discards }: WaveState, member: WaveMember, book: Book) {
  const { id: agent, turn, turns, isDismissed } = member;
  const { context } = (book.delegation.agent(agent) as Agent).state;
  const ending = turn || discards ? "canceled" : "done";
  const stop: Entry[] = context.stop === null ? [{ type: "stop-asked", agent, ending, reason: null }] : [];
  const entries = isDismissed ? stop : yield* turnEntries(agent, context, turns, turn);
  if (entries.length > 0) yield* book.record(...entries);
});

function causeOf({ stop, interruptions }: Agent["state"]["context"]): Cause {
  const reason = stop?.reason ?? "";
  if (interruptions > 0 && reason.startsWith("Its supervisor died")) return "crash";
  if (/^It (?:reached its time limit|was silent)/.test(reason)) return "timeout";
  // Another try would undo a person's cancel, or spend past their cap.
  return stop?.ending === "canceled" || reason.startsWith("It reached its cap") ? "escalate" : "transient";
}

function trespassesOf({ opening }: WaveState, { state }: Agent): string[] {
  const places = opening.repositories.map(({ checkout }) => (excerpt(checkout) ?? "").slice(0, 100));
  return state.context.notes.flatMap(({ kind, text }) => {
    const path = kind === "violation" ? /^Changed (.+), which it does not own\.$/.exec(text)?.[1] : undefined;
    return path !== undefined && places.some((place) => path.startsWith(place)) ? path : [];
  });
}

/** What has happened to an agent and is not yet in the run's books. */
export const passedUp = Effect.fnUntraced(function* (
  books: WaveState,
  member: WaveMember,
  agent: Agent,
  conversation?: Conversation,
) {
  const { id, seat } = member;
  const { context } = agent.state;
  const {
    session,
    turns,
    gates: [gate],
    limit,
    stop,
    settlement,
  } = context;
  const moves: Move[] = [];
  if (member.session === null && session !== null) moves.push({ type: "seat-joined", agent: id, session });
  const resets = limit?.resetsAt ? `until ${new Date(limit.resetsAt).toISOString()}` : "with no known end";
  const pause: Pause | null = gate
    ? { kind: "gate", what: gate.action, gate: gate.gate }
    : limit && { kind: "usage limit", what: resets };
  if (!isDeepStrictEqual(pause, member.pause)) moves.push({ type: "seat-paused", agent: id, pause });
  if (member.turn && !member.isDismissed && turns.finished === member.turns) {
    const found = claimIn((yield* keptText(`reply ${turns.finished}`, id)) ?? "", seat);
    const notes = mailFor(books, seat).flatMap((note) => (conversation?.steered.has(String(note.id)) ? note.id : []));
    if (notes.length > 0) moves.push({ type: "notes-delivered", notes });
    if (found && !("flaw" in found)) moves.push({ type: "claim-made", seat, by: id, claim: found });
    const trespasses = trespassesOf(books, agent).slice(member.trespasses);
    moves.push({ type: "seat-answered", agent: id, flaw: found && "flaw" in found ? found.flaw : null, trespasses });
  }
  if (isSettled(agent))
    moves.push({
      type: "seat-vacated",
      agent: id,
      cause: causeOf(context),
      reason: stop?.reason ?? null,
      costUsd: settlement?.costUsd ?? null,
    });
  return moves;
});
