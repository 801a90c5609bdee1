// Follows the agents for as long as the page is served, and answers it from what was last seen.

import { Deferred, Effect, Semaphore } from "effect";
import { drivenWorkOf } from "../../domain/agent/delegation.ts";
import type { SessionIndex } from "../../history/sessions/session-index.ts";
import type { LiveBoard, Overview, PageAction } from "../../projections/ui/document.ts";
import { identityOf } from "../../projections/ui/project.ts";
import type { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import type { Snapshots } from "../../store/journal/snapshots.ts";
import { type BoardRequest, type Look, watch } from "../follow/watch.ts";
import { perform } from "./acts.ts";
import { openPageReader } from "./page-reader.ts";

/** Each `changed` makes the page ask again, so at most one is sent in this time. */
const CHANGE_MS = 1000;
const TICK_MS = 200;
/** How long an overview is reused. It can only miss a change to a workflow's files, of which nothing gives notice. */
const OVERVIEW_MS = 5000;

export type UiNews = { readonly event: "board"; readonly data: LiveBoard } | { readonly event: "changed" };

type Services = Installation | Journal | Snapshots;

export const openUiBackend = Effect.fnUntraced(function* (request: Omit<BoardRequest, "all">) {
  const context = yield* Effect.context<Services>();
  const journal = yield* Journal;
  const firstLook = yield* Deferred.make<void, Error>();
  const turn = yield* Semaphore.make(1);
  const reader = openPageReader();
  const listeners = new Set<(news: UiNews) => void>();
  const tell = (news: UiNews): void => listeners.forEach((listener) => listener(news));
  let latest: Look | undefined;
  let problem = "";
  let shown = "";
  let isChanged = false;

  const show = (look: Look | Error): void => {
    const now = look instanceof Error ? `Not up to date. ${look.message}` : "";
    isChanged ||= now !== problem;
    problem = now;
    if (look instanceof Error) return;
    isChanged ||= latest !== undefined && latest.index !== look.index;
    latest = look;
    Deferred.doneUnsafe(firstLook, Effect.void);
    const data = liveBoardOf(look);
    const state = JSON.stringify({ ...data, at: 0 });
    if (state !== shown) tell({ event: "board", data });
    shown = state;
  };

  let lastOverview: { index: SessionIndex; sequence: number; at: number; overview: Overview } | undefined;
  /** Finding that nothing has changed in every project takes longer than the page takes to load. */
  const overviewOf = Effect.fnUntraced(function* (index: SessionIndex) {
    const at = performance.now();
    const since = lastOverview?.sequence ?? 0;
    const streams = yield* journal.changedStreams("", since);
    if (lastOverview?.index === index && streams.length === 0 && at - lastOverview.at < OVERVIEW_MS)
      return lastOverview.overview;
    const sequence = streams.reduce((last, stream) => Math.max(last, stream.sequence), since);
    lastOverview = { index, sequence, at, overview: yield* reader.overview(index) };
    return lastOverview.overview;
  });

  // What squads, plans and corrections record shows in no session.
  const announce = Effect.gen(function* () {
    yield* Deferred.await(firstLook);
    // The page asks for the overview first, so it is made ahead. A failure is reported when the page asks.
    yield* Effect.ignore(turn.withPermit(overviewOf((latest as Look).index)));
    for (let sequence = 0; ; ) {
      const streams = yield* Effect.orElseSucceed(journal.changedStreams("", sequence), () => []);
      const isNews = reader.takeDue() || isChanged || (sequence > 0 && streams.length > 0);
      sequence = streams.reduce((last, stream) => Math.max(last, stream.sequence), Math.max(sequence, 1));
      isChanged = false;
      if (isNews) lastOverview = undefined;
      if (isNews) tell({ event: "changed" });
      yield* Effect.sleep(isNews ? CHANGE_MS : TICK_MS);
    }
  });

  const withLook = <Result>(use: (look: Look) => Effect.Effect<Result, Error, Services>): Promise<Result> =>
    Effect.runPromiseWith(context)(Effect.andThen(Deferred.await(firstLook), () => use(latest as Look)));
  const read = <Result>(use: (index: SessionIndex) => Effect.Effect<Result, Error, Services>): Promise<Result> =>
    withLook(() => turn.withPermit(Effect.suspend(() => use((latest as Look).index))));

  return {
    /** Runs until it is interrupted, or until the first look fails. */
    follow: Effect.raceFirst(watch({ ...request, all: true }, show), announce).pipe(
      Effect.tapError((error) => Deferred.fail(firstLook, error)),
    ),
    /** Returns a function that removes the listener. */
    listen(listener: (news: UiNews) => void): () => void {
      listeners.add(listener);
      if (latest) listener({ event: "board", data: liveBoardOf(latest) });
      return () => listeners.delete(listener);
    },
    board: () => withLook((look) => Effect.succeed(liveBoardOf(look))),
    async overview(): Promise<Overview> {
      const overview = await read(overviewOf);
      const warnings = [problem, ...(latest?.board.warnings ?? []), ...overview.warnings];
      return { ...overview, warnings: [...new Set(warnings)].filter((warning) => warning !== "") };
    },
    project: (id: string, limit: number) => read((index) => reader.project(index, id, limit)),
    subjectPage: (id: string) => read((index) => reader.subjectPage(index, id)),
    async act(act: PageAction): Promise<string> {
      const message = await withLook((look) => perform(look.index, act));
      reader.expire();
      isChanged = true;
      lastOverview = undefined;
      return message;
    },
  };
});

export type UiBackend = Effect.Success<ReturnType<typeof openUiBackend>>;

function liveBoardOf({ board: { at, agents, more }, delegations }: Look): LiveBoard {
  const specs = new Map(delegations.flatMap((delegation) => delegation.agents.map(({ spec }) => [spec.id, spec])));
  return {
    at,
    agents: agents.map((agent) => {
      const spec = specs.get(agent.id);
      return {
        ...agent,
        projectId: agent.project === null ? null : identityOf(agent.project).id,
        subject: (spec && drivenWorkOf(spec)) ?? agent.workflow?.run ?? agent.session,
      };
    }),
    more,
  };
}
