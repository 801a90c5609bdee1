// A way shows its condition only if the words make a clause. "If needed" tells that there is one, but not which.
import { en } from "./cues/en.ts";
import type { Text } from "./text.ts";

const VERB =
  /^(?:am|is|are|was|were|be|been|has|have|had|do|does|did|can|cannot|could|will|would|should|must|may|might|\w+n['’]t|\w+['’](?:s|re|ve)|fail|pass|exist|remain|need|want|find|found|seem|look|appear|break|broke|broken|occur|arise|differ|change|conflict|persist|succeed|show|reveal|require|contain|match|come|go|get|stay|turn|emerge|surface|disagree|hold|complete|done|met|left|missing|written|\w{2,}ed|\w{2,}[^sui]s|\w+sses|[<>=!≥≤]=?=?)$/;
const PRONOUN = /^(?:i|you|we|they|it|he|she)$/;
/** A clause that ends in one of these words was cut short. */
const UNFINISHED = /^(?:a|an|the|and|or|but|to|of|with|by|via|from|than|that|your|their|its|is|are|[<>=]+)$/;
/** Shell tests and templates are code, not reasons. */
const CODE = /&&|\|\||^[[!<>=]|\$[{(]/;

function isClause(text: string): boolean {
  const [subject = "", ...rest] = text
    .toLowerCase()
    .replace(/^unless /, "")
    .split(/\s+/);
  if (CODE.test(text) || UNFINISHED.test(rest.at(-1) ?? "")) return false;
  if (PRONOUN.test(subject.replace(/['’].*/, ""))) return rest.length > 0;
  // The word after an article is a noun, whatever it ends in.
  return rest.slice(/^(?:a|an|the|no|any|all)$/.test(subject) ? 1 : 0).some((word) => VERB.test(word));
}

/** Only English is checked for a verb. In another language, a single word is taken to be too little. */
export function wholeClause(condition: string | null, line: string, { cues }: Text): string | null {
  if (condition === null || condition.endsWith("…")) return null;
  const isEnglish =
    cues.phrases("condition").length === en.condition.length || /\b(?:if|when|unless|once)\b/i.test(line);
  return (isEnglish ? isClause(condition) : /[ \u3040-\u9fff]/.test(condition)) ? condition : null;
}
