import { Effect } from "effect";
import { streamOf } from "../../domain/agent/ids.ts";
import { locate } from "../../store/project/locate.ts";
import { surroundings } from "../../store/project/projects.ts";
import { openBook } from "../agents/book.ts";
import type { Caller } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { summonSupervisor } from "../agents/summon.ts";
import { listPlans, openPlanBook, type PlanBook } from "./plan-book.ts";

/** Only the caller's own project is looked in, so a private one's plans are found from nowhere else. */
export const plansAround = Effect.fnUntraced(function* ({ folder }: Caller) {
  const { project } = locate(folder, null, yield* surroundings);
  return (yield* listPlans()).filter(({ opening }) => opening.project === project);
});

export const needsKeeper = ({ fold }: PlanBook): boolean => !fold.isOver && fold.books.blockedAt === null;

/** A run that is going always has a keeper, so one is started if the last has died. */
export const opened = Effect.fnUntraced(function* (id: string) {
  const book = (yield* openPlanBook(id)) as PlanBook;
  if (needsKeeper(book)) yield* summonSupervisor;
  return book;
});

/** `names` are the spellings of one: an id, a slug or a path. */
export const findPlan = Effect.fnUntraced(function* (caller: Caller, ...names: readonly string[]) {
  if (caller.spawned !== undefined) {
    const own = yield* openBook(streamOf(caller.spawned) ?? "");
    const id = own?.delegation.agent(caller.spawned)?.spec.plan;
    return id === undefined ? yield* refuse("This agent is in no wave.") : yield* opened(id);
  }
  const all = yield* plansAround(caller);
  const named = all.filter(
    ({ opening: { id, plan, path } }) => names.length === 0 || [id, plan.slug, path].some((one) => names.includes(one)),
  );
  const open = named.filter(({ isOpen }) => isOpen);
  const slugsOf = (some: typeof all): string => [...new Set(some.map(({ opening }) => opening.plan.slug))].join(", ");
  if (open.length > 1) return yield* refuse(`Several plans are under way: ${slugsOf(open)}. Name one with --plan.`);
  const found = open[0] ?? named.at(-1);
  if (found) return yield* opened(found.opening.id);
  return yield* refuse(
    all.length > 0
      ? `No plan "${names[0]}" has been run in this project. These have: ${slugsOf(all)}.`
      : "No plan has been run in this project. `escouade wave plan FEATURE` writes one, and `escouade wave run PLAN` runs it.",
  );
});
