// The sessions of each squad, plan and second reading that Escouade ran, since each is one piece of work.

import { Effect } from "effect";
import { maskSecrets } from "../../base/text/secrets.ts";
import { DELEGATION } from "../../domain/agent/kind.ts";
import type { Event } from "../../domain/event.ts";
import { type DrivenKind, opens } from "../../domain/kind.ts";
import { DRIVEN_KINDS } from "../../domain/kinds.ts";
import type { AgentGroup } from "../../domain/work/fold.ts";
import { Journal } from "../../store/journal/journal.ts";
import { snapshot } from "../../store/journal/snapshots.ts";

const readAgentGroup = Effect.fnUntraced(function* (kind: DrivenKind, stream: string) {
  const journal = yield* Journal;
  const [opening] = yield* journal.read(stream, 0, 1);
  const joined = yield* journal.readOfType(stream, kind.joining as Event["type"]);
  const sessions = new Set(joined.flatMap((event) => ("session" in event ? event.session : [])));
  return { name: opens(kind, opening) ? maskSecrets(kind.titleOf(opening)) : "", sessions: [...sessions] };
});

/** An agent that reads a project's work takes no part in it, even on the same branch. */
const readReaders = Effect.fnUntraced(function* (streams: readonly { readonly stream: string }[]) {
  const journal = yield* Journal;
  const groups: AgentGroup[] = [];
  for (const { stream } of streams) {
    const [opening] = yield* journal.read(stream, 0, 1);
    const reader = opens(DELEGATION, opening) ? opening.agents.find(({ isOffRecord }) => isOffRecord) : undefined;
    if (!reader) continue;
    const opened = yield* journal.readOfType(stream, "session-opened");
    groups.push({
      name: reader.summary,
      sessions: opened.flatMap((event) => ("session" in event ? event.session : [])),
    });
  }
  return groups;
});

export const readAgentGroups = Effect.fnUntraced(function* () {
  const journal = yield* Journal;
  const groups: AgentGroup[] = [];
  for (const kind of DRIVEN_KINDS)
    for (const { stream, sequence } of yield* journal.changedStreams(kind.prefix, 0))
      groups.push(yield* snapshot(`agent group ${stream}`, String(sequence), readAgentGroup(kind, stream)));
  const delegations = yield* journal.changedStreams(DELEGATION.prefix, 0);
  if (delegations.length === 0) return groups;
  return [...groups, ...(yield* snapshot("readers", JSON.stringify(delegations), readReaders(delegations)))];
});
