// The lead's changes of plan in mid-mission. Each gives the lines that it added to the log.
import { Effect } from "effect";
import { ownedGlob } from "../../base/globs/ownership.ts";
import type { GivenTask, GivenTeammate } from "../../project-files/mission/format.ts";
import type { Caller } from "../agents/caller.ts";
import { checked, settingOf } from "../agents/setting.ts";
import { runnableAdapter } from "../agents/spawn.ts";
import type { SquadBook } from "./squad-book.ts";
import { order } from "./verbs.ts";

/** It brings a YAML parser, which a look at a squad has no need of. */
const recruiting = Effect.promise(() => import("../../project-files/mission/recruit.ts"));

export const addTeammate = Effect.fnUntraced(function* (caller: Caller, book: SquadBook, given: GivenTeammate) {
  const { recruitOf } = yield* recruiting;
  const places = yield* settingOf(caller);
  const recruit = yield* checked(() => recruitOf(given, book.squad.books.opening.mission, places));
  yield* runnableAdapter(recruit.teammate.harness);
  return yield* order(caller, book, { type: "add teammate", ...recruit });
});

export const planTask = Effect.fnUntraced(function* (caller: Caller, book: SquadBook, given: GivenTask) {
  const { assigned, defaultsOf, taskOf } = yield* recruiting;
  const { tasks, seats, opening } = book.squad.books;
  const task = yield* checked(() => {
    const planned = taskOf(given, tasks.get(given.id)?.task);
    const owner = seats.get(planned.owner ?? "")?.teammate;
    return owner ? assigned(planned, owner, opening.mission.name, defaultsOf(opening.mission)) : planned;
  });
  return yield* order(caller, book, { type: "change", change: { type: "task-planned", task } });
});

export const setOwnership = Effect.fnUntraced(function* (
  caller: Caller,
  book: SquadBook,
  name: string,
  globs: readonly string[],
) {
  const { checkout } = book.squad.books.opening;
  const owns = yield* checked(() => globs.map((glob) => ownedGlob(glob, checkout, checkout)));
  return yield* order(caller, book, { type: "change", change: { type: "ownership-set", name, owns } });
});

export function setBudget(
  caller: Caller,
  book: SquadBook,
  given: { readonly usd?: number | undefined; readonly messages?: number | undefined },
) {
  const { terms } = book.squad.books;
  const budget = { usd: given.usd ?? terms.budget.usd, messages: given.messages ?? terms.budget.messages };
  return order(caller, book, { type: "change", change: { type: "terms-amended", terms: { ...terms, budget } } });
}
