// Answers the page from the team's database, and tells it when that has changed.
import { Clock, Effect } from "effect";
import { ALWAYS } from "../../domain/stay/window.ts";
import type { UiBackend, UiNews } from "../../live/ui/backend.ts";
import { NotFound, unknownWork } from "../../live/ui/page-reader.ts";
import type { Installation } from "../../store/installation.ts";
import { connect, type Server } from "../database/server.ts";
import { overviewPage, projectPage } from "./pages.ts";
import { reading } from "./reader.ts";
import { Selection } from "./selection.ts";
import { matchesOf, openTarget } from "./target.ts";

const POLL_MS = 1000;

const findSubjectPage = Effect.fnUntraced(function* (server: Server, id: string) {
  const selection = new Selection(ALWAYS);
  const target = (yield* matchesOf(server, selection, id)).find((one) => one.id === id);
  return target ? (yield* openTarget(server, selection, target, "day")).subjectPage() : yield* unknownWork();
});

export const openTeamUiBackend = Effect.fnUntraced(function* (folder: string) {
  const context = yield* Effect.context<Installation>();
  const at = yield* Clock.currentTimeMillis;
  // Connects once now, so that a wrong URL is reported in the terminal, before there is a page.
  yield* reading(() => Effect.void);
  const ask = <Result>(read: (server: Server) => Effect.Effect<Result, Error, Installation>): Promise<Result> =>
    Effect.runPromiseWith(context)(reading(read));
  const listeners = new Set<(news: UiNews) => void>();
  const board = { at, agents: [], more: 0 };

  let seen: string | undefined;
  const note = (state: string): void => {
    if (state !== seen) for (const listener of listeners) listener({ event: "changed" });
    seen = state;
  };
  // The revision rises as each write commits, however long ago its sync began.
  const poll = Effect.gen(function* () {
    for (const server = yield* connect; ; yield* Effect.sleep(POLL_MS))
      note(JSON.stringify(yield* server.all("SELECT * FROM escouade_data.state")));
  }).pipe(Effect.scoped);

  const noteAway = Effect.sync(() => note("away")).pipe(Effect.andThen(Effect.sleep(POLL_MS)));
  const backend: UiBackend = {
    follow: Effect.forever(Effect.catch(poll, () => noteAway)),
    listen(listener) {
      listeners.add(listener);
      listener({ event: "board", data: board });
      return () => listeners.delete(listener);
    },
    board: async () => board,
    overview: () => ask((server) => overviewPage(server, folder)),
    project: (id, limit) => ask((server) => projectPage(server, id, limit)),
    subjectPage: (id) => ask((server) => findSubjectPage(server, id)),
    act: () =>
      Promise.reject(
        new NotFound({
          message: "The team's history can only be looked at. Start `escouade ui` to act on this machine.",
        }),
      ),
  };
  return backend;
});
