// Gives a squad its commands, and waits for what its keeper makes of them.
import { Effect } from "effect";
import type { Actor, Command } from "../../domain/squad/command.ts";
import { decide } from "../../domain/squad/decide.ts";
import { play } from "../../domain/squad/duties.ts";
import type { SquadEvent } from "../../domain/squad/events.ts";
import type { Squad } from "../../domain/squad/squad.ts";
import { Installation } from "../../store/installation.ts";
import type { Caller } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { handOver } from "../agents/handover.ts";
import { pollUntil, summonSupervisor } from "../agents/summon.ts";
import { isForPerson } from "../policy/for-person.ts";
import { keepApart, squadsAround } from "./find.ts";
import type { SquadBook } from "./squad-book.ts";

const SWEEP_MS = 30_000;

const actorOf = ({ spawned, parent }: Caller): Actor =>
  spawned === undefined ? { is: parent === null ? "person" : "lead" } : { is: "teammate", agent: spawned };

function newlyOwned(command: Command): readonly string[] {
  if (command.type === "add teammate") return command.teammate.owns;
  return command.type === "change" && command.change.type === "ownership-set" ? command.change.owns : [];
}

export const direct = Effect.fnUntraced(function* (caller: Caller, book: SquadBook, given: Command) {
  const { dataFolder, host } = yield* Installation;
  const { opening, terms } = book.squad.books;
  const command =
    given.type === "request gate"
      ? {
          ...given,
          forPerson:
            given.forPerson ||
            isForPerson({ kind: "shell", command: given.action }, opening.checkout, terms.humanGates),
        }
      : given;
  if (command.type === "take over" && caller.spawned === undefined && book.squad.phase !== "dissolved")
    handOver(dataFolder, opening.id, host);
  const owns = newlyOwned(command);
  const others = owns.length > 0 ? yield* squadsAround(caller) : [];
  yield* keepApart(
    owns,
    others.flatMap((one) => (one.isLive && one.opening.id !== opening.id ? one.opening : [])),
  );
  const decision = yield* book.write((squad, at) => decide(squad, actorOf(caller), command, at));
  if ("refusal" in decision) return yield* refuse(decision.refusal);
  if (decision.events.length > 0) yield* summonSupervisor;
  return decision.events as readonly SquadEvent[];
});

/** Returns false at the deadline. */
export const awaitSquad = (
  book: SquadBook,
  holds: (squad: Squad) => boolean,
  timeoutMs: number,
  onEvents?: (events: readonly SquadEvent[]) => void,
) => {
  let version = -1;
  let answer = false;
  return pollUntil(timeoutMs, {
    holds() {
      if (version !== book.version) [version, answer] = [book.version, holds(book.squad)];
      return answer;
    },
    sync: Effect.map(book.sync, (events) => events.length > 0 && onEvents?.(events)),
    needsSupervisor: () => book.squad.phase !== "dissolved",
  });
};

export const sweepNow = Effect.fnUntraced(function* (caller: Caller, book: SquadBook) {
  if (caller.spawned !== undefined) return yield* refuse("Only the lead or a person may do that.");
  const { events } = yield* book.write((squad, at) => ({ events: play(squad, [{ type: "sweep-asked" }], at) }));
  if (events.length > 0)
    yield* awaitSquad(book, ({ books }) => !books.isSweepAsked || books.dissolution !== null, SWEEP_MS);
});
