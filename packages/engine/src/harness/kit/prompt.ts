// What is kept of a person's prompt: its kind and what it names, and none of its words.

import { getOrCreate } from "../../base/collections.ts";
import { referencesIn } from "../../base/text/references.ts";
import type { Observed } from "../observation.ts";
import { CUES, type Cue } from "../vocabulary.ts";
import { LANGUAGES } from "./cues/languages.ts";
import type { PromptCueTable } from "./cues/table.ts";

export type PromptFacts = Pick<Observed<"prompt-added">, "cues" | "documents" | "tickets" | "pullRequests">;

/** A person says what they want first. What follows is mostly pasted, or a specification. */
const OPENING = 400;
/** Past this many characters, a review or a fault is only mentioned in passing. */
const FIRST_SENTENCE = 120;
const MAX_READ = 4000;
const SHORT = { words: 4, characters: 30, ideographs: 10 };
/** A prompt with fewer words than this may lack the common ones of its own language. */
const MIN_WORDS = 9;
/** The scripts from Greek to Thai, and Hangul. */
const OTHER_SCRIPT = /[\u0370-\u1cff\uac00-\ud7af]{3}/;
const SENTENCE_END = /(?<=[.!?;:])\s+|(?<=[。！？\n])/;
const LETTER = "a-z0-9à-öø-ÿ";
const IDEOGRAPH = /[\u3040-\u30ff\u3400-\u9fff]/;
const PASTED = /```[^]*?(?:```|$)|`[^`\n]*`|\S*(?::\/\/|\w\/\w)\S*/g;
const FAILURE =
  /\b[A-Z]\w*(?:Error|Exception)\b[:\s]|\b(?:[Ee]rror|ERROR|[Ff]atal|panic|Warning)(?:\[\w+\]| TS\d+)?[:\]]|\bTraceback \(|^\s+at \S.{0,200}:\d+|\bFAIL(?:ED)?\b|npm ERR!|\bUncaught |exit(?:ed with)? code [1-9]|\bfailed to \w+|\d\d:\d\d:\d\d\S{0,20}[ "|,:[\]]{1,12}(?:level[":=]{1,3})?(?:DEBU|INFO|WARN|ERRO)/m;
const CHOICE = /^(?:option |#)?[[(]?(?:\d{1,2}|[a-z])(?:$|[.):\],]|\s+(?:[-–&+]|and |but |please|pls))|^\d{1,2}\s/;

const patterns = new Map<string, RegExp>();

/** One expression for a kind of cue in all languages, since people mix them. */
function patternOf(kind: keyof PromptCueTable): RegExp {
  const phrases = Object.values(LANGUAGES).flatMap((table) => table[kind]);
  const source = (own: readonly string[]): string =>
    own.join("|").replaceAll(" … ", "(?: [^.!?\\n]{0,40})? ").replaceAll("…", "[^。！？.!?\\n]{0,40}") || "(?!)";
  const spaced = phrases.filter((one) => !IDEOGRAPH.test(one));
  const unspaced = phrases.filter((one) => IDEOGRAPH.test(one));
  return new RegExp(`(?<![${LETTER}])(?:${source(spaced)})(?![${LETTER}])|${source(unspaced)}`);
}

const compiled = (kind: keyof PromptCueTable): RegExp => getOrCreate(patterns, kind, () => patternOf(kind));

const has = (kind: keyof PromptCueTable, words: string): boolean => compiled(kind).test(words);

/** What a prompt states, without what it only wishes for. */
const statementsIn = (words: string): string =>
  words
    .split(SENTENCE_END)
    .map((sentence) => sentence.slice(0, compiled("wish").exec(sentence)?.index).trim())
    .filter(Boolean)
    .join("\n");

function isOtherLanguage(words: string): boolean {
  if (OTHER_SCRIPT.test(words)) return (words.match(/[a-z]/g)?.length ?? 0) * 2 < words.length;
  return !IDEOGRAPH.test(words) && words.split(/\s+/).length >= MIN_WORDS && !has("common", words);
}

function isShort(text: string): boolean {
  if (IDEOGRAPH.test(text)) return text.length <= SHORT.ideographs;
  return text.length <= SHORT.characters && text.split(/\s+/).length <= SHORT.words;
}

/** What may be kept of a prompt. For a command, pass its arguments. */
export function promptFacts(prompt: string, { hasImage = false }: { readonly hasImage?: boolean } = {}): PromptFacts {
  const text = prompt.trim().slice(0, MAX_READ);
  const words = text
    .slice(0, 3 * OPENING)
    .replace(PASTED, " ")
    .trim()
    .slice(0, OPENING)
    .toLowerCase()
    .replaceAll("’", "'");
  const statements = statementsIn(words);
  const isCue = (cue: Cue): boolean => {
    switch (cue) {
      case "failure":
        return FAILURE.test(text);
      case "choice":
        return CHOICE.test(words);
      case "short":
        return isShort(text) && !hasImage;
      case "image":
        return hasImage;
      case "question":
        return /[?？؟]/.test(words) || has(cue, words);
      case "other-language":
        return isOtherLanguage(words);
      case "review":
      case "fault":
        return has(cue, statements.slice(0, FIRST_SENTENCE));
      case "complaint":
      case "check":
        return has(cue, statements);
      default:
        return words !== "" && has(cue, words);
    }
  };
  return { cues: CUES.filter(isCue), ...referencesIn(text.slice(0, 2 * OPENING)) };
}
