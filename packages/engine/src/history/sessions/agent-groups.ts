// The sessions of each squad and plan that Escouade ran, since each is one piece of work.

import { Effect } from "effect";
import { maskSecrets } from "../../base/text/secrets.ts";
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

export const readAgentGroups = Effect.fnUntraced(function* () {
  const journal = yield* Journal;
  const groups: AgentGroup[] = [];
  for (const kind of DRIVEN_KINDS)
    for (const { stream, sequence } of yield* journal.changedStreams(kind.prefix, 0))
      groups.push(yield* snapshot(`agent group ${stream}`, String(sequence), readAgentGroup(kind, stream)));
  return groups;
});
