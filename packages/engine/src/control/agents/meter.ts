// What a session has spent, by its transcript. ACP gives cost late or never.
import { Clock, Effect, Semaphore } from "effect";
import type { Marked, PriceGap } from "../../domain/money/gaps.ts";
import { Catalog, type CatalogEntry } from "../../domain/session/catalog.ts";
import { ledgerOf } from "../../domain/stay/track.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { timeInStamp } from "../../harness/kit/files.ts";
import { NO_WORKFLOWS, trackFamily } from "../../history/sessions/fold.ts";
import { extendCatalog } from "../../history/sessions/session-index.ts";
import { coverageOf } from "../../projections/postmortem/coverage.ts";
import { Tally } from "../../projections/postmortem/spend.ts";
import { loadConfig } from "../../store/config/config.ts";
import { catchUp, listers } from "../../store/ingest/catch-up.ts";
import { Feed, type RelistPolicy } from "../../store/ingest/feed.ts";
import { loadPrices } from "../../store/prices/prices.ts";

const PATIENCE: RelistPolicy = { routine: (sources) => 50 + sources, prompted: (sources) => sources / 50 };
const CLOCK_GRAIN_MS = 2000;

interface Metered extends Marked {
  readonly costUsd: number | null;
  readonly gaps: readonly PriceGap[];
  readonly compactions: number;
  /** When the session's transcript, or a sub-agent's, last had a fact. */
  readonly lastAt: number | null;
}

const NOTHING: Metered = { costUsd: null, gaps: [], compactions: 0, lastAt: null };

export const openMeter = Effect.gen(function* () {
  // Older files are left to the next replay, since a first read of them would hold up every agent.
  const since = (yield* Clock.currentTimeMillis) - CLOCK_GRAIN_MS;
  const feeds = (yield* listers).map((lister) => ({ harness: lister.harness, feed: new Feed(lister.list) }));
  const prices = yield* Effect.cached(Effect.flatMap(loadConfig, loadPrices));
  const catalog = new Catalog();
  const turn = yield* Semaphore.make(1);
  const known = new WeakMap<readonly CatalogEntry[], Map<string, Metered>>();

  const measure = Effect.fnUntraced(function* (harness: string, session: string, isFinal: boolean) {
    const now = yield* Clock.currentTimeMillis;
    for (const { feed } of feeds.filter((one) => one.harness === harness)) {
      const listing = feed.changes(now, isFinal ? { ...PATIENCE, prompted: () => 0 } : PATIENCE);
      const sources = listing.sources.filter(({ stamp }) => (timeInStamp(stamp) ?? now) >= since);
      feed.settle(listing, sources.length > 0 ? yield* catchUp([{ ...listing, sources }]) : [], now);
    }
    const isIt = (entry: CatalogEntry): boolean => entry.id === session && entry.harness === harness;
    const family = (yield* extendCatalog(catalog)).findLast((entries) => entries.some(isIt));
    if (!family) return NOTHING;
    if (!known.has(family)) {
      const members = family.map((entry) => ({ ...entry, project: null, checkout: null }));
      const rules = { prices: yield* prices, workflowsOf: () => NO_WORKFLOWS };
      const tracks = (yield* trackFamily(members, rules, ALWAYS)).map((track) => {
        const tally = new Tally().add(ledgerOf(track), coverageOf(track, undefined).ofSession);
        const { costUsd } = tally.spend();
        const { gaps = [] } = tally.sums();
        const mark: Marked = gaps.some(({ basis }) => basis === "relative") ? { isEstimate: true } : {};
        return [track.id, { costUsd, ...mark, gaps, compactions: track.compactions, lastAt: track.endedAt }] as const;
      });
      known.set(family, new Map(tracks));
    }
    return known.get(family)?.get(session) ?? NOTHING;
  });
  return (harness: string, session: string, isFinal = false) => turn.withPermit(measure(harness, session, isFinal));
});

export type Meter = Effect.Success<typeof openMeter>;
