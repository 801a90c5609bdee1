// Rates that the price table lacks, each with its source. One is used only while the table has none.
import type { Lineage } from "../../domain/money/model-name.ts";

/** What it reported as the cost of scripted requests. */
const CLAUDE_CODE = "Claude Code 2.1.358";
const OPENCODE = "The model catalogue in OpenCode 1.19.5";
const MODELS_DEV = "models.dev, after OpenAI's page for the model";
const ANTHROPIC = "platform.claude.com/docs/en/about-claude/pricing";
const OPENAI = "developers.openai.com/api/docs/pricing, as models.dev quotes it";
const BEDROCK = "Bedrock's prices in genai-prices 0.1.13";

/** Dollars per million tokens. */
export type Quartet = readonly [input: number, output: number, cacheRead: number, cacheWrite: number];

interface Model {
  readonly rates: Quartet;
  /** The rates of a request whose prompt is longer than `start`. */
  readonly long?: { readonly start: number; readonly rates: Quartet };
  readonly source: string;
}

export const MODELS: ReadonlyMap<string, Model> = new Map<string, Model>([
  ["claude-opus-5-6", { rates: [4, 20, 0.2, 5], source: CLAUDE_CODE }],
  ["claude-sonnet-5-6", { rates: [2, 10, 0.1, 2.5], source: CLAUDE_CODE }],
  ["claude-fable-5-2", { rates: [8, 40, 0.2, 10], source: CLAUDE_CODE }],
  ["claude-mythos-5", { rates: [10, 50, 1, 12.5], source: ANTHROPIC }],
  ["claude-mythos-5-1", { rates: [10, 50, 0.25, 12.5], source: CLAUDE_CODE }],
  [
    "gpt-6.1-terra",
    { rates: [1, 5, 0.05, 1.25], long: { start: 272_000, rates: [2, 7.5, 0.1, 2.5] }, source: OPENCODE },
  ],
  ["gpt-6.2-sol", { rates: [2, 10, 0.1, 2.5], long: { start: 272_000, rates: [4, 15, 0.2, 5] }, source: MODELS_DEV }],
  [
    "gpt-6.2-astra",
    { rates: [8, 40, 0.4, 10], long: { start: 272_000, rates: [16, 60, 0.8, 20] }, source: MODELS_DEV },
  ],
]);

/** What a service tier multiplies a model's token rates by. */
export const TIERS: ReadonlyMap<string, { readonly factor: number; readonly source: string }> = new Map([
  ["claude-opus-4-6-fast", { factor: 6, source: CLAUDE_CODE }],
  ["claude-opus-4-7-fast", { factor: 6, source: CLAUDE_CODE }],
  ["claude-opus-4-8-fast", { factor: 2, source: CLAUDE_CODE }],
  ["claude-opus-5-fast", { factor: 2, source: OPENCODE }],
  ["claude-opus-5-5-fast", { factor: 2, source: CLAUDE_CODE }],
  ["claude-opus-5-6-fast", { factor: 2, source: CLAUDE_CODE }],
  ["gpt-6-astra-ultrafast", { factor: 6, source: OPENCODE }],
  ["gpt-6.1-sol-ultrafast", { factor: 6, source: OPENCODE }],
  ["gpt-6.1-terra-fast", { factor: 2, source: OPENCODE }],
  ["gpt-6.2-sol-fast", { factor: 2, source: MODELS_DEV }],
  ["gpt-6.2-sol-flex", { factor: 0.5, source: MODELS_DEV }],
  ["gpt-6.2-astra-fast", { factor: 2, source: MODELS_DEV }],
]);

/** Dollars per thousand web searches, by family, for a model that lists no rate of its own. */
export const SEARCHES: ReadonlyMap<string, { readonly rate: number; readonly source: string }> = new Map([
  ["claude", { rate: 10, source: CLAUDE_CODE }],
  ["gpt", { rate: 10, source: OPENAI }],
]);

interface Premium {
  readonly family: Lineage["family"];
  /** A cloud's regional endpoint, or the maker's own API. */
  readonly seller: "cloud" | "maker";
  /** The first version that has it. */
  readonly since: number;
  readonly factor: number;
  readonly source: string;
}

/** What pinning a request to a region multiplies its token rates by. */
export const PREMIUMS: readonly Premium[] = [
  { family: "claude", seller: "maker", since: 406, factor: 1.1, source: ANTHROPIC },
  { family: "claude", seller: "cloud", since: 405, factor: 1.1, source: BEDROCK },
  { family: "gpt", seller: "maker", since: 504, factor: 1.1, source: OPENAI },
  { family: "gpt", seller: "cloud", since: 504, factor: 1.1, source: BEDROCK },
];
