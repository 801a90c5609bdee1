// Names a model's provider in the conventions' words. A request records only its model, so that name has to tell.

/** Open weights run anywhere, so their maker says nothing of who served them. Ollama puts a tag after a colon. */
const OPEN_WEIGHTS = /gpt-oss|distill|gguf|\b\d+b\b|:latest$/;

/** A cloud's own spelling comes before the maker whose model it serves. */
const CLOUDS: readonly (readonly [RegExp, string])[] = [
  [
    /^arn:aws|^bedrock\/|^(?:[a-z-]+\.)?(?:anthropic|amazon|meta|mistral|cohere|deepseek|openai|qwen)\.[a-z]/,
    "aws.bedrock",
  ],
  [/^vertex|^publishers\/|@(?:\d{8}|default)$/, "gcp.vertex_ai"],
  [/^azure\//, "azure.ai.openai"],
];

const MAKERS: readonly (readonly [RegExp, string])[] = [
  [/\b(?:claude|opus|sonnet|haiku)\b/, "anthropic"],
  [/\b(?:gpt|chatgpt)\b|(?:^|\/)o\d\b/, "openai"],
  [/\bgemini\b/, "gcp.gen_ai"],
  [/\bgrok\b/, "x_ai"],
  [/\bdeepseek\b/, "deepseek"],
  [/\b(?:mistral|codestral|devstral|magistral)\b/, "mistral_ai"],
  [/\bkimi\b/, "moonshot_ai"],
];

/** The attribute is required, so a name that does not tell gives `unknown`. */
export function providerOf(model: string | null): string {
  const name = model?.toLowerCase() ?? "";
  const known = OPEN_WEIGHTS.test(name) ? CLOUDS : [...CLOUDS, ...MAKERS];
  return known.find(([pattern]) => pattern.test(name))?.[1] ?? "unknown";
}
