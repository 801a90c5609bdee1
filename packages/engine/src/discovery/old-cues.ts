// The words by which a sentence says what it means by a name.
const NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const COUNT = `(\\d{1,3}|${NUMBERS.join("|")})`;
const ROUNDS = "(?:times?|rounds?|iterations?|attempts?|tries|retries|loops?|returns?|cycles?|turns?)";
const LIMIT = "(?:at most|up to|no more than|max(?:imum)?(?: of|:)?|capped at|limit(?:ed to|:))";

export const ONWARD =
  /\b(?:next|then|run|invoke|call|use|continue|proceed|follow|move on|go (?:on )?to|hand (?:off|over))\b|→|->/i;
export const BACK = /\b(?:back to|return to|again|re-?run|redo|retry|repeat|re-?launch)\b/i;
/** The name is of something that comes before, or that is not to be used. */
export const NOT_A_WAY = /\b(?:not|never|don't|instead of|after|before|from|by)\s+(?:\S+\s+)?$/i;
export const PREREQUISITE = /^\W*(?:first|beforehand)\b/i;
export const WRITING = /\b(?:write|save|create|update|tick|mark|append|record|add|edit|produce|output)s?\b/gi;
export const READING = /\b(?:read|load|open|study|review|follow|from)s?\b/gi;

const EXIT = /^(?:the \w+ is )?(?:done|finished|complete|stop|exit) (?:when|once) (.+?)\.?$/i;
const CONDITION = /\b(?:if|when|on|unless) ([^,;]+?)(?:,|;|:|\.?$| then\b| go\b| return\b)/i;
const MAXIMUM = new RegExp(
  `\\b${LIMIT} (?:(once|twice)|${COUNT} (?:\\w+ )?${ROUNDS})\\b|\\b(?:(once|twice)|${COUNT} ${ROUNDS}) (?:at most|max(?:imum)?)\\b`,
  "i",
);

export const exitIn = (sentence: string): string | undefined => EXIT.exec(sentence)?.[1];

export function conditionIn(sentence: string): string | undefined {
  const found = CONDITION.exec(sentence);
  return found?.[1] && (/^unless/i.test(found[0]) ? `unless ${found[1]}` : found[1]).replaceAll("`", "");
}

export function maximumIn(sentence: string): number | undefined {
  const count = MAXIMUM.exec(sentence)?.slice(1).find(Boolean)?.toLowerCase();
  if (count === undefined) return undefined;
  return ["once", "twice"].indexOf(count) + 1 || NUMBERS.indexOf(count) + 1 || Number(count);
}
