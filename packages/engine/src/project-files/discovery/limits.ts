// The conditions and maxima of returns, and the condition on which the work is over.

import { excerpt } from "../../base/text/excerpt.ts";
import { type Cues, THIS } from "./cues/cues.ts";
import { largestGroup } from "./groups.ts";
import type { Sentence } from "./markdown.ts";
import type { Text } from "./text.ts";

/** A number above this is a limit on something other than rounds. */
const MAX_ROUNDS = 50;
/** "Stop when blocked" gives up on the work, and does not finish it. */
const BAIL_OUT = /^(?:you(?: are|['’]re| get) )?(?:blocked|stuck|unsure|uncertain|confused|in doubt)\b/i;
const SETTING =
  /\bMAX_(?:\w+_)?(?:CYCLES|ITERATIONS|ITERS?|ROUNDS|ATTEMPTS|RETRIES|TRIES|LOOPS)"? ?[=:] ?"?(?:\$\{\w+:-)?(\d{1,3})\b/;
const CLAUSE_END = /[,;:，、；：(){}则則]|\. |\.$|。| [—→-] | ->/;
/** After these words, "if" or "when" opens a question or a concession, and no condition. */
const NOT_CONDITIONAL = /\b(?:even|as|ask|asks|check|checks|see|decide|determine|know|at) $/;
const OUTCOME = /^(?:[a-z]+(?:_[a-z]+)+|[A-Z][A-Z_-]+)$/;
const SAMPLE = /\b(?:samples?|examples?|illustrations?|model (?:answer|explanation|reply|response|output))\b/;
/** Prose that tells what some program does, where an instruction would tell the agent what to do. */
const NARRATION =
  /\b(?:it|which|and|then) (?:retries|tries|waits|reconnects|polls)\b|\bback-?off\b|^(?:for example|for instance|e\.g\.)/;
const HAS_NUMBER = /[\d０-９]/;

export interface Sourced<Value> {
  readonly value: Value;
  readonly text: Text;
  readonly sentence: Sentence;
}

export const settingIn = (text: string): number | undefined => Number(SETTING.exec(text)?.[1]) || undefined;

/** Most maxima count something else, so the number must be of rounds, or stand bare where something is repeated. */
export function maximumIn(text: string, cues: Cues, isRepeated: boolean): number | undefined {
  const lower = text.toLowerCase();
  const mayBeBare = HAS_NUMBER.test(lower) && (isRepeated || cues.has("repetition", lower));
  if (!mayBeBare && !cues.has("rounds", lower)) return undefined;
  for (const match of cues.all("maximum", lower)) {
    const end = match.index + match[0].length;
    const written = match.slice(1).find(Boolean) ?? "";
    const counted = lower.slice(match.index + match[0].lastIndexOf(written), end + 24).split(/[,.;:)，。]/)[0] ?? "";
    const isBare = mayBeBare && counted.trim() === written;
    const value = cues.numberIn(match);
    // The unit must be next to its number: "5 comments at a time" is not about rounds.
    const isOfRounds = cues.has("rounds", counted.split(" ", 3).join(" "));
    // "Only once" is a maximum only where something is repeated.
    const isSingle = value === 1 && !isRepeated && !cues.has("repetition", lower);
    if ((isOfRounds || isBare) && !isSingle && value > 0 && value <= MAX_ROUNDS) return value;
  }
  return undefined;
}

const tidy = (text: string): string | null =>
  excerpt(text.replace(/[`*"]/g, "").replace(/^[\s>|:：,-]+|[\s|.。,]+$/g, "")) ?? null;

/** Finds the words that give the condition, in the sentence, its table row or the line that introduces it. */
export function conditionOf({ text, lead }: Sentence, start: number, end: number, cues: Cues): string | null {
  for (const part of [text.slice(0, start), text.slice(end), lead]) {
    const lower = part.toLowerCase();
    const [cue] = cues.all("condition", lower);
    if (!cue) continue;
    if (NOT_CONDITIONAL.test(lower.slice(0, cue.index))) continue;
    if (cue[0] === "on failure") return "the step fails";
    const after = part.slice(cue.index + cue[0].length);
    const before =
      part
        .slice(0, cue.index + cue[0].length)
        .split(CLAUSE_END)
        .at(-1) ?? "";
    // In some languages the word closes the clause.
    const clause = /^\s*(?:[,，、:：は「]|$)/.test(after) ? before : (after.split(CLAUSE_END)[0] ?? "");
    const stop = (["back", "run", "next"] as const).map(
      (verb) => cues.all(verb, clause.toLowerCase() + THIS)[0]?.index ?? clause.length,
    );
    const condition = tidy(clause === after ? clause.slice(0, Math.min(...stop) || undefined) : clause);
    // A template's `{if X && Y}` is code, not a reason.
    if (condition && !/&&|\|\||^[A-Z_]+$/.test(condition))
      return cue[0].startsWith("unless") ? `unless ${condition}` : condition;
  }
  const cell = text.startsWith("|") && text.indexOf("|", 1) < start ? tidy(text.slice(1, text.indexOf("|", 1))) : null;
  return cell !== null && OUTCOME.test(cell) ? `the outcome is ${cell}` : cell;
}

/** A number in a sample, or in an account of some program, is no rule for the step. */
function isSample({ text, heading, outerHeadings, lead }: Sentence, cues: Cues): boolean {
  const isUnderSample = [heading, outerHeadings, lead].some(
    (above) => SAMPLE.test(above) || cues.has("example", above),
  );
  return isUnderSample || NARRATION.test(text.toLowerCase());
}

/** The maximum of a loop within a step is the one that its texts give most often. `isTaken` skips lines on returns. */
export function ownMaximum(
  texts: readonly Text[],
  isTaken: (text: Text, index: number) => boolean,
): Sourced<number> | undefined {
  // The first text with a maximum decides, since deeper includes are about a part of the step.
  for (const text of texts) {
    const found: Sourced<number>[] = [];
    text.sentences.forEach((sentence, index) => {
      const value = settingIn(sentence.text) ?? maximumIn(sentence.text, text.cues, false);
      if (value !== undefined && !isTaken(text, index) && !isSample(sentence, text.cues))
        found.push({ value, text, sentence });
    });
    if (found.length > 0) return largestGroup(found, ({ value }) => value)[0];
  }
  return undefined;
}

export function exitIn(text: Text): Sourced<string> | undefined {
  for (const [index, sentence] of text.sentences.entries()) {
    const [cue] = text.cues.all("exit", sentence.text.toLowerCase());
    if (!cue || sentence.isCode) continue;
    const rest = sentence.text.slice(cue.index + cue[0].length);
    const isIntroduction = sentence.isHeading || /[:：]$/.test(sentence.text);
    // A heading over a checklist of the step's own duties is not the end of the work.
    const listed = isIntroduction
      ? text.sentences.slice(index + 1, index + 4).find((one) => !/[:：]$/.test(one.text))
      : undefined;
    if (listed?.text.startsWith("[")) continue;
    // The words after "done when" make sense alone. After "until all" or a signal's name, the whole sentence is needed.
    const isWhole =
      /^[\s.。]*$/.test(rest) ||
      (!text.cues.has("condition", cue[0]) && !/^\s*[:：]/.test(rest)) ||
      cue[0].includes("_");
    const value = tidy(listed?.text ?? (isWhole ? sentence.text : rest));
    if (value && !BAIL_OUT.test(value)) return { value, text, sentence: listed ?? sentence };
  }
  return undefined;
}
