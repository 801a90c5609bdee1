// Shows the board again whenever something may have changed.
import { Effect, Latch } from "effect";
import type { Delegation } from "../../domain/agent/delegation.ts";
import { EVERYWHERE, type SessionIndex, scopeAround } from "../../history/sessions/session-index.ts";
import type { Board } from "../../projections/documents/board.ts";
import type { Settings } from "../../store/config/schema.ts";
import type { RelistPolicy } from "../../store/ingest/feed.ts";
import { Installation } from "../../store/installation.ts";
import type { Audience } from "../../store/project/privacy.ts";
import { boardOf } from "./board.ts";
import { folderWatcher } from "./folder-watcher.ts";
import { type Follower, follow } from "./follower.ts";

/** With no event, the latest files are looked at this often. */
const POLL_MS = 2000;
/** Lines come in bursts, which one look serves. */
const GATHER_MS = 15;
/** A look is followed by a pause of its own length, up to this, so that busy agents do not take a whole core. */
const MAX_PAUSE_MS = 60;

/** Listing takes about 0.01 ms a source, so routine listings stay near a tenth of a per cent of a core. */
const PATIENCE: RelistPolicy = { routine: (sources) => sources * 12, prompted: (sources) => sources / 20 };
const trust = (isBusy: boolean): number => (isBusy ? 30_000 : 300_000);

export interface BoardRequest {
  readonly folder: string;
  readonly all: boolean;
  readonly audience: Audience;
}

export interface Look {
  readonly board: Board;
  readonly project: string;
  readonly config: Settings;
  /** The same object for as long as no session and no setting changes. */
  readonly index: SessionIndex;
  readonly delegations: readonly Delegation[];
}

const lookWith = Effect.fnUntraced(function* (follower: Follower, all: boolean) {
  const visible = yield* follower.look;
  const { here } = visible.index;
  // The current project's workflow files are kept up to date even before its first agent.
  const { warnings } = yield* follower.project(visible, here, trust(true));
  const board = yield* boardOf(follower, visible, all ? EVERYWHERE : scopeAround(here));
  const look: Look = {
    board: { ...board, warnings: [...new Set([...board.warnings, ...warnings])] },
    project: here,
    config: visible.config,
    index: visible.index,
    delegations: follower.delegations(),
  };
  return look;
});

export const lookOnce = ({ folder, all, audience }: BoardRequest) =>
  Effect.flatMap(follow({ folder, audience, patience: PATIENCE, trust }), (follower) => lookWith(follower, all));

/** Runs until it is interrupted. Only a failure of the first look ends it: later ones are passed on. */
export const watch = Effect.fnUntraced(function* (
  { folder, all, audience }: BoardRequest,
  show: (look: Look | Error) => void,
) {
  const follower = yield* follow({ folder, audience, patience: PATIENCE, trust, saves: true });
  const changed = yield* Latch.make();
  const watchFolders = yield* folderWatcher((path) => {
    if (follower.notice(path)) changed.openUnsafe();
  });
  let next: Look | Error = yield* lookWith(follower, all);
  for (let took = 0; ; ) {
    watchFolders(follower.folders());
    show(next);
    yield* Effect.sleep(Math.min(took, MAX_PAUSE_MS));
    yield* Effect.timeoutOption(Effect.andThen(changed.await, Effect.sleep(GATHER_MS)), POLL_MS);
    yield* changed.close;
    const began = performance.now();
    next = yield* lookWith(follower, all).pipe(
      // A progress line would write over the board.
      Effect.updateService(Installation, (installation) => ({ ...installation, onProgress: undefined })),
      Effect.catch((error) => Effect.succeed(error)),
    );
    took = performance.now() - began;
  }
}, Effect.scoped);
