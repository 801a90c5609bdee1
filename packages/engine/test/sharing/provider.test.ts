import { expect, test } from "vitest";
import { providerOf } from "../../src/sharing/otlp/provider.ts";

test.each([
  ["claude-opus-4-6", "anthropic"],
  ["anthropic/claude-sonnet-4.6", "anthropic"],
  ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", "aws.bedrock"],
  ["openai.gpt-oss-120b-1:0", "aws.bedrock"],
  ["claude-sonnet-4-5@20250929", "gcp.vertex_ai"],
  ["GPT-5.6-sol", "openai"],
  ["o4-mini", "openai"],
  ["gemini-2.5-pro", "gcp.gen_ai"],
  ["cursor-grok-4-fast", "x_ai"],
  ["gpt-oss:20b", "unknown"],
  ["auto", "unknown"],
  [null, "unknown"],
])("the provider of %s is %s", (model, provider) => {
  expect(providerOf(model)).toBe(provider);
});
