// Starts and finds the work of a driven kind, for a caller in a project.

import { hostname } from "node:os";
import { Effect } from "effect";
import { digest } from "../../base/text/hash.ts";
import { AgentSpec } from "../../domain/agent/events.ts";
import type { Aggregate } from "../../domain/aggregate.ts";
import type { DrivenKind, Opening } from "../../domain/kind.ts";
import { Installation } from "../../store/installation.ts";
import type { Stream, TimedEvent } from "../../store/journal/aggregate-stream.ts";
import { openStream } from "../../store/journal/aggregate-stream.ts";
import { Journal } from "../../store/journal/journal.ts";
import { listDriven } from "../../store/journal/kinds.ts";
import { locate } from "../../store/project/locate.ts";
import { locateContext } from "../../store/project/projects.ts";
import type { Caller } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { openDelegation } from "../agents/delegations.ts";
import { handOver } from "../agents/handover.ts";
import { summonSupervisor } from "../agents/summon.ts";

/** The words in which a kind says that it cannot tell which work is meant. */
interface Lookup<First> {
  /** The id of the work that an agent belongs to. */
  ownerOf(spec: AgentSpec): string | undefined;
  /** What a person may call the work. The first is how it is listed. */
  namesOf(opening: First): readonly [string, ...string[]];
  readonly notMember: string;
  several(open: string): string;
  unknown(name: string | undefined, known: string): string;
  readonly none: string;
}

export function workOfKind<First extends Opening & TimedEvent, State, Event extends TimedEvent, Command, Actor>(
  kind: DrivenKind<First>,
  aggregate: Aggregate<State, Event, Command, Actor>,
  lookup: Lookup<First>,
) {
  /** `id` is known to be this home's own work. */
  const read = (id: string) =>
    Effect.map(openStream(aggregate, kind.prefix + id), (stream) => stream as Stream<State, Event, Command, Actor>);

  /** Live work always has a driver, so a supervisor is started if the last one has died. */
  const open = (id: string) => Effect.tap(read(id), ({ isLive }) => (isLive ? summonSupervisor : Effect.void));

  /** Only the caller's own project is searched, so a private project's work is found from nowhere else. */
  const around = Effect.fnUntraced(function* ({ folder }: Caller) {
    const { project } = locate(folder, null, yield* locateContext);
    return (yield* listDriven(kind)).filter(({ opening }) => opening.project === project);
  });

  /** An agent gets its own work. Anyone else gets the open work that has one of the names, or else the latest. */
  const find = Effect.fnUntraced(function* (caller: Caller, ...names: readonly (string | undefined)[]) {
    if (caller.spawned !== undefined) {
      const spec = (yield* openDelegation(caller.spawned))?.state.agent(caller.spawned)?.spec;
      const id = spec && lookup.ownerOf(spec);
      return id === undefined ? yield* refuse(lookup.notMember) : yield* open(id);
    }
    const all = yield* around(caller);
    const listOf = (some: typeof all): string =>
      [...new Set(some.map(({ opening }) => lookup.namesOf(opening)[0]))].join(", ");
    const named = all.filter(
      ({ opening }) => names[0] === undefined || lookup.namesOf(opening).some((one) => names.includes(one)),
    );
    const unfinished = named.filter(({ isOpen }) => isOpen);
    if (unfinished.length > 1) return yield* refuse(lookup.several(listOf(unfinished)));
    const found = unfinished[0] ?? named.at(-1);
    if (found) return yield* open(found.opening.id);
    return yield* refuse(all.length > 0 ? lookup.unknown(names[0], listOf(all)) : lookup.none);
  });

  /** Two commands at once come to the same id, so only one of them can start the work. Imported ids are passed over. */
  const nextId = Effect.fnUntraced(function* (project: string, earlier: number) {
    const journal = yield* Journal;
    const stem = `${kind.name}_${digest(`${hostname()} ${(yield* Installation).dataFolder} ${project}`).slice(0, 8)}`;
    let rank = 0;
    for (let free = 0; free <= earlier; ) if (!(yield* journal.isImported(`${kind.prefix}${stem}_${++rank}`))) free++;
    return `${stem}_${rank}`;
  });

  const start = Effect.fnUntraced(function* (opening: First, ...more: Event[]) {
    const { dataFolder, host } = yield* Installation;
    handOver(dataFolder, opening.id, host);
    yield* (yield* Journal).append({
      stream: kind.prefix + opening.id,
      expectedVersion: 0,
      events: [opening, ...more],
    });
    return yield* open(opening.id);
  });

  return { read, open, around, find, nextId, start };
}
