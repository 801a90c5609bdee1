import { calcPrice } from "@pydantic/genai-prices";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { modelFamily } from "../../../src/domain/money/model-name.ts";
import { costAt, exactCost, nearestCost } from "../../../src/domain/money/rates.ts";
import { listedLookup, priceListWith } from "../../../src/store/prices/lookup.ts";
import { overrideLookup } from "../../../src/store/prices/overrides.ts";
import { useTable } from "../../../src/store/prices/table.ts";

beforeEach(() => useTable(undefined));

const DAY = Date.UTC(2026, 5, 1);
const TODAY = Date.UTC(2027, 0, 1);
/** By default, 100k tokens in and 10k out. */
const requestOf = (model, { tokens = { input: 100_000, output: 10_000 }, ...rest } = {}, at = TODAY) => ({
  model,
  at,
  ...rest,
  tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...tokens },
});
const pricesWith = (overrides = {}) => priceListWith(overrideLookup(overrides));
const priced = (model, request, at = DAY) => exactCost(pricesWith(), requestOf(model, request, at));
const dollars = (usd) => expect.closeTo(usd, 9);

test.each([
  ["claude-opus-5-5[1m]", "claude-opus-5-5", 4],
  ["anthropic/claude-opus-4-6", "claude-opus-4-6", 5],
  ["openrouter/anthropic/claude-sonnet-4.5", "claude-sonnet-4.5", 3],
  ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-sonnet-4-5", 3.3],
  ["global.anthropic.claude-opus-4-6-v1[1m]", "claude-opus-4-6", 5],
  [
    "arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-haiku-4-5-20251001-v1:0",
    "claude-haiku-4-5",
    1.1,
  ],
  ["claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet", 3],
])("%s is %s, at $%d per million tokens in", (model, family, rate) => {
  expect(modelFamily(model)).toBe(family);
  expect(priced(model, { tokens: { input: 1000 } })).toBeCloseTo(rate / 1000, 12);
});

test("each kind of cache write has its own rate", () => {
  expect(priced("claude-sonnet-4-5", { tokens: { cacheWrite: 3000 }, longCacheWrite: 1000 })).toBeCloseTo(
    (2000 * 3.75 + 1000 * 6) / 1e6,
    12,
  );
});

test("the request's date chooses the price", () => {
  const long = { tokens: { input: 1e6 } };
  expect([
    priced("claude-opus-4-6", long, Date.UTC(2026, 2, 12, 23)),
    priced("claude-opus-4-6", long, Date.UTC(2026, 2, 13)),
  ]).toEqual([10, 5]);
});

test.each([
  // The supplement.
  ["claude-opus-5-6", {}, 0.6],
  ["claude-sonnet-5-6[1m]", {}, 0.3],
  ["claude-fable-5-2", { tokens: { cacheRead: 1e6, cacheWrite: 2e6 }, longCacheWrite: 1e6 }, 26.2],
  ["claude-opus-5-5", { tier: "fast" }, 1.2],
  ["gpt-6.2-sol", { tier: "priority" }, 0.6],
  ["gpt-6.2-astra", { tokens: { input: 300_000, output: 10_000 } }, 5.4],
  // Spellings.
  ["claude-opus-4.8-fast", {}, 1.5],
  ["claude-opus-4-8-thinking-high-fast", {}, 1.5],
  ["claude-4.6-opus-high-thinking-fast", {}, 4.5],
  ["claude-opus-4-8-fast", { tier: "fast" }, 1.5],
  ["claude-opus-4-8[thinking=true,effort=high,fast=true]", {}, 1.5],
  ["claude-opus-4-8[thinking=true,effort=high,fast=false]", {}, 0.75],
  ["claude-4.5-sonnet", {}, 0.45],
  ["sonnet-4.5-thinking", {}, 0.45],
  ["copilot/claude-fable-5.1", {}, 1.5],
  ["Claude Sonnet 5.6", {}, 0.3],
  ["gpt-5.5-high", {}, 0.8],
  ["gpt-5.5/xhigh", {}, 0.8],
  ["gpt-5.5-extra-high-fast", {}, 2],
  ["gpt-6-1-sol", {}, 0.3],
  ["gpt-5.1-codex-max-high", {}, 0.225],
  ["gemini-3.1-pro", {}, 0.32],
  ["cursor-grok-4.5-high", { tokens: { cacheRead: 100_000 } }, 0.05],
  ["cursor-grok-4.5-high-fast", {}, 0.58],
  ["composer-2.5-fast", {}, 0.45],
  ["grok-4-fast", {}, 0.025],
  // Regions, only for the models that have a premium.
  ["claude-sonnet-4-6", { region: "us" }, 0.495],
  ["claude-sonnet-4-5", { region: "us" }, 0.45],
  ["claude-sonnet-4-5@20250929", { region: "europe-west1" }, 0.495],
  ["projects/p/locations/us-east5/publishers/anthropic/models/claude-sonnet-4-6", {}, 0.495],
  ["projects/p/locations/global/publishers/anthropic/models/claude-sonnet-4-6", {}, 0.45],
  ["us.anthropic.claude-sonnet-4-20250514-v1:0", {}, 0.45],
  ["us.openai.gpt-6.1-sol", {}, 0.33],
  ["claude-opus-5-6", { region: "us", tier: "fast", searches: 1 }, 1.33],
  // Searches, at the maker's rate where the model lists none.
  ["gpt-5.3-codex", { searches: 3 }, 0.345],
  ["claude-opus-5-6", { searches: 3, costUsd: 1 }, 1.03],
  ["claude-opus-5-6", { searches: 3, costUsd: 0 }, 0],
])("%s with %j costs $%d", (model, request, usd) => expect(priced(model, request, TODAY)).toEqual(dollars(usd)));

test.each([
  ["gpt-6.3-astra", {}, "gpt-6.2-astra", 1.2],
  ["gpt-6.3-astra-high", { tier: "priority", searches: 1 }, "gpt-6.2-astra", 2.41],
  ["gpt-5.5-mini", {}, "gpt-5.4-mini", 0.12],
  ["gpt-9.9-nova", {}, "gpt-6-astra", 1.5],
  ["claude-nova-9", {}, "claude-fable-5-1", 1.5],
  ["claude-opus-4-10", {}, "claude-opus-4-8", 0.75],
  ["eu.anthropic.claude-opus-6", {}, "claude-opus-5-6", 0.66],
  ["claude-sonnet-5-6", { tier: "fast" }, "claude-sonnet-5-6", 0.6],
  ["claude-sonnet-4.6-fast", {}, "claude-sonnet-4-6", 0.9],
  ["claude-sonnet-5-6", { tier: "unheard-of" }, "claude-sonnet-5-6", 0.3],
  ["sonnet", {}, "claude-sonnet-5-6", 0.3],
  ["composer-3-fast", {}, "composer-2.5", 0.45],
  ["anthropic/claude-opus-5.6:thinking", {}, "claude-opus-5-6", 0.6],
  ["openai/gpt-6.3-astra:online", {}, "gpt-6.2-astra", 1.2],
  ["databricks-claude-opus-5-6-fast", {}, "claude-opus-5-6", 1.2],
  ["prod-eu-gpt-6.2-sol", {}, "gpt-6.2-sol", 0.3],
  ["grok-9", {}, "grok-4.7", 0.26],
  ["codex-auto-review", {}, "gpt-5.3-codex", 0.315],
])("%s with %j has no price, and is estimated from %s at $%d", (model, fields, relative, usd) => {
  const prices = pricesWith();
  const request = requestOf(model, fields);
  expect([exactCost(prices, request), prices.nearest(request).relative, nearestCost(prices, request)]).toEqual([
    undefined,
    relative,
    dollars(usd),
  ]);
});

test.each(["qwen3:8b", "gpt-oss-20b", "ollama/glm-9:q4", "house-model", "auto", "constructor", null])(
  "%s has no relative",
  (model) => expect(nearestCost(pricesWith(), requestOf(model))).toBeUndefined(),
);

test("the table wins over the supplement once it has the model", async () => {
  const model = {
    id: "claude-opus-5-6",
    match: { equals: "claude-opus-5-6" },
    prices: { input_mtok: 1, output_mtok: 0 },
  };
  await useTable([
    { id: "anthropic", name: "A", api_pattern: "x", model_match: { contains: "claude" }, models: [model] },
  ]);
  expect([priced("claude-opus-5-6"), priced("claude-opus-5-6-fast")]).toEqual([dollars(0.1), dollars(0.2)]);
});

test("an override prices its own tier only, and leaves searches at the maker's rate unless it sets one", () => {
  const prices = pricesWith({
    "claude-opus-4-8": { input: 1, output: 0 },
    "gpt-5.5-priority": { input: 2, output: 0, searches: 0 },
  });
  const costs = [
    requestOf("claude-opus-4.8-high", { searches: 2 }),
    requestOf("claude-opus-4-8[fast=true]"),
    requestOf("claude-opus-4-8", { tier: "fast" }),
    requestOf("gpt-5.5", { tier: "priority", searches: 2 }),
  ].map((request) => exactCost(prices, request));
  expect(costs).toEqual([0.12, 1.5, 1.5, 0.2].map(dollars));
});

test("a request costs what the library itself works out", () => {
  const lookUp = listedLookup();
  const count = fc.nat(300_000);
  const models = fc.constantFrom(
    "claude-opus-4-6",
    "claude-sonnet-4-5",
    "claude-haiku-5-5",
    "gpt-5.4",
    "gemini-2.5-pro",
    "deepseek-chat",
  );
  const times = fc.integer({ min: Date.UTC(2026, 0), max: Date.UTC(2027, 0) });
  fc.assert(
    fc.property(
      models,
      times,
      count,
      count,
      count,
      count,
      count,
      (model, at, input, output, cacheRead, short, hour) => {
        const long = model.startsWith("claude") ? hour : 0;
        const cacheWrite = short + long;
        const usage = {
          input_tokens: input + cacheRead + cacheWrite,
          output_tokens: output,
          cache_read_tokens: cacheRead,
          cache_write_tokens: cacheWrite,
          cache_write_1h_tokens: long,
        };
        const ours = costAt(lookUp({ model, at }), {
          tokens: { input, output, cacheRead, cacheWrite },
          longCacheWrite: long,
        });
        expect(ours).toBeCloseTo(calcPrice(usage, model, { timestamp: new Date(at) }).total_price, 9);
      },
    ),
    { numRuns: 500 },
  );
});
