// The lead's changes of plan in mid-mission. Each gives the lines that it added to the log.

import { Effect } from "effect";
import { ownedGlob } from "../../base/globs/ownership.ts";
import type { GivenTask, GivenTeammate } from "../../project-files/mission/format.ts";
import type { Caller } from "../agents/caller.ts";
import { checked, settingOf } from "../agents/setting.ts";
import { runnableAdapter } from "../agents/spawn.ts";
import type { SquadStream } from "./squads.ts";
import { order } from "./verbs.ts";

/** Loaded on demand, since it brings a YAML parser that looking at a squad does not need. */
const recruiting = Effect.promise(() => import("../../project-files/mission/recruit.ts"));

export const addTeammate = Effect.fnUntraced(function* (caller: Caller, stream: SquadStream, given: GivenTeammate) {
  const { recruitOf } = yield* recruiting;
  const places = yield* settingOf(caller);
  const recruit = yield* checked(() => recruitOf(given, stream.state.opening.mission, places));
  yield* runnableAdapter(recruit.teammate.harness);
  return yield* order(caller, stream, { type: "add teammate", ...recruit });
});

export const planTask = Effect.fnUntraced(function* (caller: Caller, stream: SquadStream, given: GivenTask) {
  const { assignTask, defaultsOf, taskOf } = yield* recruiting;
  const { tasks, seats, opening } = stream.state;
  const task = yield* checked(() => {
    const planned = taskOf(given, tasks.get(given.id)?.task);
    const owner = seats.get(planned.owner ?? "")?.teammate;
    return owner ? assignTask(planned, owner, opening.mission.name, defaultsOf(opening.mission)) : planned;
  });
  return yield* order(caller, stream, { type: "change", change: { type: "task-planned", task } });
});

export const setOwnership = Effect.fnUntraced(function* (
  caller: Caller,
  stream: SquadStream,
  name: string,
  globs: readonly string[],
) {
  const { checkout } = stream.state.opening;
  const owns = yield* checked(() => globs.map((glob) => ownedGlob(glob, checkout, checkout)));
  return yield* order(caller, stream, { type: "change", change: { type: "ownership-set", name, owns } });
});

export function setBudget(
  caller: Caller,
  stream: SquadStream,
  given: { readonly usd?: number | undefined; readonly messages?: number | undefined },
) {
  const { terms } = stream.state;
  const budget = { usd: given.usd ?? terms.budget.usd, messages: given.messages ?? terms.budget.messages };
  return order(caller, stream, { type: "change", change: { type: "terms-amended", terms: { ...terms, budget } } });
}
