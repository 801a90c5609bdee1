// The sessions of each squad and plan that Escouade ran, since each is one piece of work.

import { Effect } from "effect";
import { maskSecrets } from "../../base/text/secrets.ts";
import type { Event } from "../../domain/event.ts";
import { opens } from "../../domain/kind.ts";
import { DRIVEN_KINDS } from "../../domain/kinds.ts";
import type { Crew } from "../../domain/work/fold.ts";
import { Journal } from "../../store/journal/journal.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";

export const readCrews = Effect.fnUntraced(function* () {
  const journal = yield* Journal;
  const snapshots = yield* Snapshots;
  const crews: Crew[] = [];
  for (const kind of DRIVEN_KINDS)
    for (const { stream, sequence } of yield* journal.changedStreams(kind.prefix, 0)) {
      let crew = snapshots.get<Crew>(`crew ${stream}`, String(sequence));
      if (!crew) {
        const [opening] = yield* journal.read(stream, 0, 1);
        const joined = yield* journal.readOfType(stream, kind.joining as Event["type"]);
        const sessions = joined.flatMap((event) => ("session" in event ? event.session : []));
        crew = {
          name: opens(kind, opening) ? maskSecrets(kind.titleOf(opening)) : "",
          sessions: [...new Set(sessions)],
        };
        snapshots.put(`crew ${stream}`, String(sequence), crew);
      }
      crews.push(crew);
    }
  return crews;
});
