import type { Aggregate } from "../aggregate.ts";
import { opens } from "../kind.ts";
import type { Actor, Command } from "./command.ts";
import { decide } from "./decide.ts";
import { nextDuty } from "./duties.ts";
import type { SquadEvent } from "./events.ts";
import { SQUAD } from "./kind.ts";
import { objectionTo, RULES, type Rules } from "./rules.ts";
import { evolve, openSquad, type Squad } from "./squad.ts";

/** The property tests leave a rule out, to show that an invariant depends on it. */
export const squadAggregateWith = (rules: Rules): Aggregate<Squad, SquadEvent, Command, Actor> => ({
  open: (first) => (opens(SQUAD, first) ? openSquad(first) : undefined),
  evolve,
  objection: (squad, event) => objectionTo(squad, event, rules)?.message,
  decide,
  duties: (squad, { at }) => [nextDuty(squad, at, rules) ?? []].flat(),
  isLive: ({ phase }) => phase !== "dissolved",
});

export const squadAggregate = squadAggregateWith(RULES);
