import { calcPrice } from "@pydantic/genai-prices";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { modelFamily } from "../../../src/domain/money/model-name.ts";
import { costAt } from "../../../src/domain/money/rates.ts";
import { tableLookup, useTable } from "../../../src/store/prices/table.ts";

beforeEach(() => useTable(undefined));

const DAY = Date.UTC(2026, 5, 1);
const priced = (model, request, at = DAY) => {
  const rates = tableLookup()(model, request.tier, at);
  return (
    rates &&
    costAt(rates, { ...request, tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...request.tokens } })
  );
};

test.each([
  ["claude-opus-5-5[1m]", "claude-opus-5-5", 4],
  ["anthropic/claude-opus-4-6", "claude-opus-4-6", 5],
  ["openrouter/anthropic/claude-sonnet-4.5", "claude-sonnet-4.5", 3],
  ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-sonnet-4-5", 3],
  ["global.anthropic.claude-opus-4-6-v1[1m]", "claude-opus-4-6", 5],
  ["arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5", 1],
  ["claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet", 3],
])("%s is %s, at $%d per million tokens in", (model, family, dollars) => {
  expect(modelFamily(model)).toBe(family);
  expect(priced(model, { tokens: { input: 1000 } })).toBeCloseTo(dollars / 1000, 12);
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

test("an unknown model, or a tier that the table lacks, has no price", () => {
  expect([priced("claude-nova-9", {}), priced("claude-opus-4-6", { tier: "fast" })]).toEqual([undefined, undefined]);
});

test("a request costs what the library itself works out", () => {
  const lookUp = tableLookup();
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
        const ours = costAt(lookUp(model, undefined, at), {
          tokens: { input, output, cacheRead, cacheWrite },
          longCacheWrite: long,
        });
        expect(ours).toBeCloseTo(calcPrice(usage, model, { timestamp: new Date(at) }).total_price, 9);
      },
    ),
    { numRuns: 500 },
  );
});
