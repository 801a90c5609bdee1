// The sessions of each squad and plan that Escouade ran, since each is one piece of work.
import { Effect } from "effect";
import { maskSecrets } from "../../base/text/secrets.ts";
import { SQUAD_STREAMS } from "../../domain/squad/stream.ts";
import { PLAN_STREAMS } from "../../domain/wave/stream.ts";
import type { Crew } from "../../domain/work/fold.ts";
import { Journal } from "../../store/journal/journal.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";

export const readCrews = Effect.fnUntraced(function* () {
  const journal = yield* Journal;
  const snapshots = yield* Snapshots;
  const streams = [
    ...(yield* journal.changedStreams(SQUAD_STREAMS, 0)),
    ...(yield* journal.changedStreams(PLAN_STREAMS, 0)),
  ];
  const crews: Crew[] = [];
  for (const { stream, sequence } of streams) {
    let crew = snapshots.get<Crew>(`crew ${stream}`, String(sequence));
    if (!crew) {
      const [opening] = yield* journal.read(stream, 0, 1);
      const name =
        opening?.type === "squad-opened"
          ? opening.mission.name
          : opening?.type === "plan-opened"
            ? opening.plan.title
            : "";
      const joined = yield* journal.readOfType(
        stream,
        opening?.type === "squad-opened" ? "agent-joined" : "seat-joined",
      );
      const sessions = joined.map(({ session }) => session);
      crew = { name: maskSecrets(name), sessions: [...new Set(sessions)] };
      snapshots.put(`crew ${stream}`, String(sequence), crew);
    }
    crews.push(crew);
  }
  return crews;
});
