import { Effect } from "effect";
import { overlapOf } from "../../base/globs/overlap.ts";
import { squadAggregate } from "../../domain/squad/aggregate.ts";
import type { Actor, Command } from "../../domain/squad/command.ts";
import type { SquadOpening } from "../../domain/squad/events.ts";
import { SquadEvent } from "../../domain/squad/events.ts";
import { SQUAD } from "../../domain/squad/kind.ts";
import type { Squad } from "../../domain/squad/squad.ts";
import { teammatesOf } from "../../domain/squad/state.ts";
import type { Stream } from "../../store/journal/aggregate-stream.ts";
import { refuse } from "../agents/delegation-error.ts";
import { workOfKind } from "../driver/work.ts";

export type SquadStream = Stream<Squad, SquadEvent, Command, Actor>;

export const squads = workOfKind(SQUAD, squadAggregate, {
  ownerOf: ({ squad }) => squad?.id,
  namesOf: ({ slug, id, mission }) => [slug, id, mission.name],
  notMember: "This agent is in no squad.",
  several: (open) => `Several squads are live: ${open}. Name one with --squad.`,
  unknown: (name, known) => `The project has no squad "${name}". It has ${known}.`,
  none: "The project has no squad. `escouade squad init` writes a mission to start from.",
});

export const findSquad = squads.find;

/** One owner per file holds between the squads of a project too. */
export const keepApart = Effect.fnUntraced(function* (owns: readonly string[], others: readonly SquadOpening[]) {
  for (const { id, slug } of others) {
    const theirs = teammatesOf((yield* squads.read(id)).state).flatMap(({ teammate }) => teammate.owns);
    const overlap = overlapOf(owns, theirs);
    if (overlap)
      return yield* refuse(`This squad and ${slug} would both own ${overlap.path}. Narrow ${overlap.globs[0]}.`);
  }
});
