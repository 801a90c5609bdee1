// The one parser of model names. Each harness, gateway and cloud spells the same model in its own way.

const EFFORT = "none|minimal|low|medium|high|xhigh|extra-high|max|ultra";
/** `claude-opus-5-5[1m]`, `composer-2.5[fast=true]` and `gpt-5.4/high`. */
const OPTIONS = new RegExp(`(?:\\[[^\\]]{0,200}\\]|/(?:${EFFORT}))$`);
/** Bedrock's `us.anthropic.…-v1:0`. */
const BEDROCK = /^(?:([a-z-]{2,8})\.)?(?:anthropic|openai)\.(.+?)(?:-v\d+(?::\d+)?)?$/;
const SPEED = /-(fast|ultrafast)$/;
/** A setting that leaves the price as it is. `codex-max` is a model of its own. */
const SETTING = new RegExp(`(?<!codex(?=-max$))-(?:${EFFORT}|thinking|1m(?:-internal)?)$`);
/** The families that get settings added to their names. In others, `medium` or `thinking` names another model. */
const TAKES_SETTINGS = /^(?:claude|gpt|o\d|gemini|grok|composer)/;
/** A name is parsed no further than this, so that a very long one costs no more. */
const MAX_LENGTH = 200;

const withoutPath = (model: string): string => model.trim().toLowerCase().replace(OPTIONS, "").replace(/^.*\//, "");

/** A model's name without what a gateway, a cloud or a harness wrapped around it. */
export function plainModelName(model: string): string {
  return withoutPath(model)
    .replace(BEDROCK, "$2")
    .replace(/(?:-v\d+)?@(\d{8})$/, "-$1") // Vertex
    .replace(/@(?:default|latest)$/, "");
}

/** The plain name without its date, which is how people know a model. */
export function modelFamily(model: string): string {
  return plainModelName(model).replace(/-(?:\d{8}|\d{4}-\d\d-\d\d)$/, "");
}

export interface ModelName {
  /** The model as its maker spells it, with no date, effort or speed. */
  readonly base: string;
  /** The speed that the name holds, such as `fast`. */
  readonly tier: string | undefined;
  /** Whether the name is one that Cursor sells at its own price. */
  readonly isCursors: boolean;
  /** For Bedrock's and Vertex's spellings, the region that they name: `global`, or `regional` if they do not say which. */
  readonly cloudRegion: string | undefined;
}

function makersSpelling(name: string): string {
  const claude = name
    .replace(/^(?=(?:opus|sonnet|haiku|fable)(?:$|-\d))/, "claude-")
    .replace(/^claude-([4-9](?:[.-]\d\d?)?)-([a-z]+)/, "claude-$2-$1");
  if (claude.startsWith("claude-")) return claude.replace(/(\d)\.(\d)/, "$1-$2");
  return name.replace(/^gpt-(\d)-(\d\d?)(?=-|$)/, "gpt-$1.$2");
}

function cloudRegionOf(model: string): string | undefined {
  const bedrock = BEDROCK.exec(withoutPath(model));
  return bedrock ? (bedrock[1] ?? "regional") : /\/locations\/([a-z\d-]+)\//.exec(model)?.[1];
}

export function parseModelName(model: string): ModelName {
  const spelled = modelFamily(model).slice(0, MAX_LENGTH).replaceAll(" ", "-");
  const isCursors = /^cursor-(?!small|fast)/.test(spelled);
  let base = makersSpelling(isCursors ? spelled.slice("cursor-".length) : spelled);
  let tier = /[[,](?:fast(?:=true)?|speed=fast)[,\]]/i.test(model) ? "fast" : undefined;
  for (let before = ""; before !== base; ) {
    before = base;
    tier = SPEED.exec(base)?.[1] ?? tier;
    base = base.replace(SPEED, "");
    if (TAKES_SETTINGS.test(base)) base = base.replace(SETTING, "");
  }
  return { base, tier, isCursors, cloudRegion: cloudRegionOf(model) };
}

/** The tier that a request ran in. OpenAI's `priority` is `fast` under its older name. */
export function tierOf(name: ModelName, reported: string | undefined): string | undefined {
  return name.tier ?? (reported === "priority" ? "fast" : reported);
}

/** The key under `prices` that sets a request's price, however its model was spelled. */
export function priceKey(name: ModelName, reported: string | undefined): string {
  const tier = tierOf(name, reported);
  return tier ? `${name.base}-${tier}` : name.base;
}

/** OpenRouter's variants of a paid model. Any other tag may be a local server's. */
const ROUTE = /:(?:thinking|online|nitro|floor|exacto|extended|beta)$/;
/** What a gateway or a deployment puts before a model, as in `databricks-claude-opus-5-6`. */
const DEPLOYMENT = /^.*?[-_.](?=claude-(?:opus|sonnet|haiku|fable)-\d|(?:gpt|gemini|grok)-\d)/;

/** The name whose relatives stand in for a model. It is only a guess, so it never gives an exact price. */
export const likelyName = (base: string): string =>
  base
    .replace(ROUTE, "")
    .replace(DEPLOYMENT, "")
    .replace(/^codex-.*/, "gpt-codex");

/** `claude-opus-4-8` is of the family `claude` and the line `opus`. */
export interface Lineage {
  readonly family: string;
  readonly line: string;
  /** The major version times 100, plus the minor one. */
  readonly version: number | undefined;
}

const VERSION = /(?<!\d)(\d\d?)(?!\d)(?:[.-](\d\d?)(?![\da-z]))?/;
const NO_PART_OF_A_LINE = /^(?:[kmv]?|preview|latest|exp)$/;

export function lineageOf(base: string): Lineage {
  const [family = "", ...words] = base.split(/[^a-z]+/);
  // xAI's versions are decimals, so 4.20 came before 4.3.
  const [, major, minor = 0] = VERSION.exec(base.replace(/^(grok-\d+[.-]\d)0\b/, "$1")) ?? [];
  return {
    family,
    line: words.filter((word) => !NO_PART_OF_A_LINE.test(word)).join("-"),
    version: major === undefined ? undefined : Number(major) * 100 + Number(minor),
  };
}
