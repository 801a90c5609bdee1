// A post-mortem of a transcript that the user names by its path.
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { realPath } from "../../base/files/paths.ts";
import { catchUp, type Listing, listHistory } from "../../store/ingest/catch-up.ts";
import { inMemory, onDisk } from "../../store/installation/stores.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { isExport } from "../transfer/text-lines.ts";
import { replay } from "./replay.ts";
import type { ReplayRequest } from "./request.ts";
import { TargetError } from "./target.ts";

const replayFrom = Effect.fnUntraced(function* (
  request: ReplayRequest,
  listings: readonly Listing[],
  harness: string,
  path: string,
) {
  const [problem] = (yield* catchUp(listings)).filter((found) => found.path === path);
  const target = (yield* (yield* Journal).sessionsIn(harness, path)).at(-1);
  if (target === undefined)
    return yield* new TargetError({ message: `Cannot replay ${path}: ${problem?.reason ?? "it holds no session"}.` });
  return yield* replay({ ...request, target, all: true, audience: "everything" }, listings);
});

/** A transcript in the user's history is seen with its run and family. Any other is read alone, and not stored. */
export const replayTranscript = Effect.fnUntraced(function* (request: ReplayRequest, file: string) {
  const { adapters } = yield* Installation;
  const path = realPath(file);
  if (isExport(path)) {
    const { loadExport } = yield* Effect.promise(() => import("../transfer/import.ts"));
    const whole = replay({ ...request, target: undefined, all: true, audience: "everything" }, []);
    return yield* Effect.andThen(loadExport(path), whole).pipe(Effect.provide(inMemory));
  }
  const listings = yield* listHistory;
  for (const { adapter, sources } of listings) {
    const own = sources.find((source) => realPath(source.path) === path);
    if (own) return yield* replayFrom(request, listings, adapter.harness, own.path).pipe(Effect.provide(onDisk));
  }
  for (const adapter of adapters) {
    const sources = yield* Effect.try({
      try: () => adapter.findTranscript?.(path) ?? [],
      catch: (error) => new TargetError({ message: `Cannot read ${file}: ${reasonOf(error)}.` }),
    });
    const listing: Listing = { adapter, channel: "transcript", places: [path], sources, problems: [] };
    if (sources[0])
      return yield* replayFrom(request, [listing], adapter.harness, sources[0].path).pipe(Effect.provide(inMemory));
  }
  const labels = adapters.map(({ label }) => label).join(", ");
  return yield* new TargetError({
    message: `${file} is not a transcript of any harness that Escouade reads (${labels}).`,
  });
});
