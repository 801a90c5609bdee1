// What a person is told before anything is sent.
import { Clock, Effect } from "effect";
import { realPath } from "../../base/files/paths.ts";
import { costAt, type Rates, type Request } from "../../domain/money/rates.ts";
import { agentSettingsOf } from "../../store/config/agent-settings.ts";
import { loadConfig } from "../../store/config/config.ts";
import { Installation } from "../../store/installation.ts";
import { loadPrices } from "../../store/prices/prices.ts";
import { locate } from "../../store/project/locate.ts";
import { privacyOf } from "../../store/project/privacy.ts";
import { locateContext } from "../../store/project/projects.ts";
import { harnessTermsOf } from "../acp/terms.ts";
import { caveatsOf, runnableAdapter, type Terms } from "../agents/spawn.ts";
import type { RefineTask } from "./task.ts";

const DEFAULT_CAP_USD = 3;
const BYTES_PER_TOKEN = 3.5;
const HARNESS_TOKENS = 20_000;
const ANSWER_TOKENS = 8000;
/** An agent reads a long file in parts, and each request carries the parts before it. */
const TOKENS_PER_READ = 15_000;
/** Only a harness knows its default model, so a mid-range one stands in. */
const TYPICAL: Rates = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75, longCacheWrite: 6, searches: 0 };

export interface Offer {
  readonly harness: string;
  readonly label: string;
  readonly model: string | null;
  readonly bytes: number;
  readonly estimatedUsd: number;
  /** False if the estimate is at a typical price, since the model or its price is unknown. */
  readonly isModelPriced: boolean;
  readonly maxUsd: number;
  readonly isPrivate: boolean;
  readonly caveats: readonly string[];
}

function requestFor(bytes: number, model: string | null, at: number): Request {
  const read = HARNESS_TOKENS + Math.ceil(bytes / BYTES_PER_TOKEN);
  const sums = 1 + Math.ceil(bytes / BYTES_PER_TOKEN / TOKENS_PER_READ);
  const tokens = { input: 0, output: ANSWER_TOKENS, cacheWrite: read, cacheRead: Math.ceil((read * sums) / 2) };
  return { type: "request-made", key: "", line: 0, at, model, tokens, sums };
}

export const offerFor = Effect.fnUntraced(function* (
  folder: string,
  { prompt }: RefineTask,
  terms: Pick<Terms, "harness" | "model" | "maxUsd">,
) {
  const config = yield* loadConfig;
  const adapter = yield* runnableAdapter(terms.harness);
  const prices = yield* (yield* loadPrices(config)).list;
  const bytes = Buffer.byteLength(prompt);
  const request = requestFor(bytes, terms.model ?? null, yield* Clock.currentTimeMillis);
  const rates = prices.override(request) ?? prices.listed(request);
  const { project } = locate(folder, null, yield* locateContext);
  const offer: Offer = {
    harness: adapter.harness,
    label: adapter.label,
    model: request.model,
    bytes,
    estimatedUsd: Math.ceil(costAt(rates ?? TYPICAL, request) * 100) / 100,
    isModelPriced: rates !== undefined,
    maxUsd: terms.maxUsd ?? Math.min(DEFAULT_CAP_USD, agentSettingsOf(config).maxUsd ?? DEFAULT_CAP_USD),
    isPrivate: (yield* privacyOf()).realmOf(realPath(folder), project) !== null,
    caveats: caveatsOf(adapter, harnessTermsOf(adapter, (yield* Installation).host), true),
  };
  return offer;
});
