import { rmSync } from "node:fs";
import { Clock, Effect } from "effect";
import { sortedBy } from "../../base/collections.ts";
import { statOf } from "../../base/files/paths.ts";
import { Installation } from "../installation.ts";
import { Journal } from "../journal/journal.ts";
import { type Listing, listSpool } from "./catch-up.ts";

/** A spool file is written to for one day. The other days allow for a power cut, which can undo the last commits. */
const KEPT_MS = 7 * 24 * 3_600_000;

/** Deletes the old spool files that are wholly in the journal. A harness's latest stays, to show when its hooks fired. */
export const pruneSpool = Effect.fnUntraced(function* (listings: readonly Listing[]) {
  const journal = yield* Journal;
  const oldest = (yield* Clock.currentTimeMillis) - KEPT_MS;
  for (const { adapter, sources } of listings.filter(({ channel }) => channel !== "transcript")) {
    for (const { path, stamp } of sortedBy(sources, (source) => [source.path]).slice(0, -1)) {
      if ((statOf(path)?.mtimeMs ?? oldest) >= oldest) continue;
      const [known] = yield* journal.knownSources([{ harness: adapter.harness, path }]);
      if (known?.stamp === stamp) yield* Effect.ignore(Effect.try(() => rmSync(path)));
    }
  }
});

/** Prunes the spools of ACP streams, which are written even where no hook is installed to prune them. */
export const pruneStreams = Effect.gen(function* () {
  const { adapters, dataFolder } = yield* Installation;
  yield* pruneSpool(adapters.map(({ harness }) => listSpool(dataFolder, harness, "acp")));
});
