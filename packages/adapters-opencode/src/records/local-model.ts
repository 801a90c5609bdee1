// Whether a model ran on this computer. A loopback address does not tell: a proxy to a paid model has one too.
import { asText, type JsonObject } from "@escouade/engine/adapter";

const words = (list: string): RegExp => new RegExp(`(?:^|[^a-z])(?:${list})(?:$|[^a-z])`, "i");

const SERVER = words(
  "localai|ollama|lm.?studio|llama.?(?:cpp|server|swap|file)|vllm|sglang|o?mlx|jan|koboldcpp|gpt4all",
);
/** The ports of Ollama and LM Studio. */
const SERVER_PORTS = new Set([11_434, 1234]);
const LOCAL = words("local(?:host)?");
const PROXY = /litellm|proxy|gateway|router|relay|portkey|helicone|bifrost|(?:one|new)-?api/i;
/** LiteLLM's port. */
const PROXY_PORT = 4000;
/** Ollama also relays to models that it hosts. */
const HOSTED = /[-:_]cloud$/i;
/** Models whose makers give out no weights. */
const CLOSED = words(
  "claude|sonnet|opus|haiku|gemini|grok|gpt-?[3-9](?!all)|o[134]|codex|qwen[\\w.-]*-(?:max|plus|turbo)",
);
/** A size, a file format or a quantisation is in the name of weights, even of some that are named after a closed model. */
const WEIGHTS = /\d(?:\.\d)?b(?![a-z])|gguf|mlx|awq|gptq|[-:_.]q\d/i;
const OPEN_FAMILY = /llama|qwen|gemma|\bphi-?\d|gpt-oss|devstral|granite|olmo|starcoder/i;

/** The port of a provider that is configured with an address on this computer. */
export type LoopbackPort = (provider: string) => number | undefined;

export function isLocal(message: JsonObject, portOf?: LoopbackPort): boolean {
  const provider = asText(message.providerID) ?? "";
  const model = asText(message.modelID) ?? "";
  if (HOSTED.test(provider) || HOSTED.test(model)) return false;
  const port = portOf?.(provider);
  if (port === PROXY_PORT) return false;
  if (SERVER.test(provider)) return true;
  if (PROXY.test(provider) || PROXY.test(model) || (CLOSED.test(model) && !WEIGHTS.test(model))) return false;
  if (port !== undefined && SERVER_PORTS.has(port)) return true;
  return (port !== undefined || LOCAL.test(provider)) && (WEIGHTS.test(model) || OPEN_FAMILY.test(model));
}
