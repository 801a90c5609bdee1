import { Effect } from "effect";
import { overlapOf } from "../../base/globs/overlap.ts";
import { streamOf } from "../../domain/agent/ids.ts";
import type { SquadOpening } from "../../domain/squad/events.ts";
import { teammatesOf } from "../../domain/squad/state.ts";
import { locate } from "../../store/project/locate.ts";
import { surroundings } from "../../store/project/projects.ts";
import { openBook } from "../agents/book.ts";
import type { Caller } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { summonSupervisor } from "../agents/summon.ts";
import { listSquads, openSquadBook, type SquadBook } from "./squad-book.ts";

/** Only the caller's own project is looked in, so a private one's squads are found from nowhere else. */
export const squadsAround = Effect.fnUntraced(function* ({ folder }: Caller) {
  const { project } = locate(folder, null, yield* surroundings);
  return (yield* listSquads()).filter(({ opening }) => opening.project === project);
});

/** One owner per file holds between the squads of a project too. */
export const keepApart = Effect.fnUntraced(function* (owns: readonly string[], others: readonly SquadOpening[]) {
  for (const { id, slug } of others) {
    const { squad } = (yield* openSquadBook(id)) as SquadBook;
    const overlap = overlapOf(
      owns,
      teammatesOf(squad.books).flatMap(({ teammate }) => teammate.owns),
    );
    if (overlap)
      return yield* refuse(`This squad and ${slug} would both own ${overlap.path}. Narrow ${overlap.globs[0]}.`);
  }
});

/** A live squad always has a keeper, so one is started if the last has died. */
const opened = Effect.fnUntraced(function* (id: string) {
  const book = (yield* openSquadBook(id)) as SquadBook;
  if (book.squad.phase !== "dissolved") yield* summonSupervisor;
  return book;
});

export const liveSquadCalled = Effect.fnUntraced(function* (caller: Caller, slug: string) {
  const found = (yield* squadsAround(caller)).find(({ opening, isLive }) => isLive && opening.slug === slug);
  return found && (yield* opened(found.opening.id));
});

export const findSquad = Effect.fnUntraced(function* (caller: Caller, name?: string) {
  if (caller.spawned !== undefined) {
    const own = yield* openBook(streamOf(caller.spawned) ?? "");
    const id = own?.delegation.agent(caller.spawned)?.spec.squad?.id;
    return id === undefined ? yield* refuse("This agent is in no squad.") : yield* opened(id);
  }
  const all = yield* squadsAround(caller);
  const named = all.filter(
    ({ opening: { id, slug, mission } }) => name === undefined || [id, slug, mission.name].includes(name),
  );
  const live = named.filter(({ isLive }) => isLive);
  if (live.length > 1)
    return yield* refuse(
      `Several squads are live: ${live.map(({ opening }) => opening.slug).join(", ")}. Name one with --squad.`,
    );
  const found = live[0] ?? named.at(-1);
  if (found) return yield* opened(found.opening.id);
  const known = [...new Set(all.map(({ opening }) => opening.slug))].join(", ");
  return yield* refuse(
    all.length > 0
      ? `The project has no squad "${name}". It has ${known}.`
      : "The project has no squad. `escouade squad init` writes a mission to start from.",
  );
});
