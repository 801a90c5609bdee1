// Gives a squad its commands, and waits for what its driver makes of them.

import { Effect } from "effect";
import type { Actor, Command } from "../../domain/squad/command.ts";
import { Installation } from "../../store/installation.ts";
import type { Caller } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { handOver } from "../agents/handover.ts";
import { awaitStreams, submit } from "../agents/summon.ts";
import { isForPerson } from "../policy/for-person.ts";
import type { SquadStream } from "./squads.ts";
import { keepApart, squads } from "./squads.ts";

const SWEEP_MS = 30_000;

const actorOf = ({ spawned, parent }: Caller): Actor =>
  spawned === undefined ? { is: parent === null ? "person" : "lead" } : { is: "teammate", agent: spawned };

function newlyOwned(command: Command): readonly string[] {
  if (command.type === "add teammate") return command.teammate.owns;
  return command.type === "change" && command.change.type === "ownership-set" ? command.change.owns : [];
}

export const direct = Effect.fnUntraced(function* (caller: Caller, stream: SquadStream, given: Command) {
  const { dataFolder, host } = yield* Installation;
  const { opening, terms } = stream.state;
  const command =
    given.type === "request gate"
      ? {
          ...given,
          forPerson:
            given.forPerson ||
            isForPerson({ kind: "shell", command: given.action }, opening.checkout, terms.humanGates),
        }
      : given;
  if (command.type === "take over" && caller.spawned === undefined && stream.state.phase !== "dissolved")
    handOver(dataFolder, opening.id, host);
  const owns = newlyOwned(command);
  const others = owns.length > 0 ? yield* squads.around(caller) : [];
  yield* keepApart(
    owns,
    others.flatMap((one) => (one.isLive && one.opening.id !== opening.id ? one.opening : [])),
  );
  return yield* submit(stream, command, actorOf(caller));
});

export const sweepNow = Effect.fnUntraced(function* (caller: Caller, stream: SquadStream) {
  if (caller.spawned !== undefined) return yield* refuse("Only the lead or a person may do that.");
  const events = yield* stream.record(() => [{ type: "sweep-asked" }]);
  if (events.length > 0)
    yield* awaitStreams([stream], () => !stream.state.isSweepAsked || stream.state.dissolution !== null, SWEEP_MS);
});
