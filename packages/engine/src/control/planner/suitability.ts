// A draft's verdict and its five answers. They are prose, and are read leniently.
import { parseDocument } from "yaml";
import { asObject, type JsonObject } from "../../base/json.ts";
import type { Plan, Violation } from "../../domain/plan/plan.ts";
import { orElse } from "../../project-files/reading/errors.ts";
import { QUESTIONS } from "./prompt.ts";

export interface Assessment {
  readonly verdict: Plan["verdict"];
  /** The answer to question 1 is at index 0. */
  readonly answers: readonly (string | undefined)[];
  readonly alternative: string | null;
}

const VERDICT = /^[ \t*_#"-]*verdict[ \t*_"'`:]+(NOT[ _]SUITABLE|SUITABLE(?:[ _]WITH[ _]CAVEATS)?)/im;
const NUMBERED = /^[ \t*_(-]*(?:Q(?:uestion )?)?([1-5])[.):][ *_]*(\S.*)$/i;
const ALTERNATIVE = /^[ \t*_-]*alternative[*_]*:[ *_]*(\S.*)$/i;
const SAYS_NO = /^(?:[^:.?]{1,80}[:.?][ *_]*)?(?:no|false|fail(?:s|ed)?)\b/i;

const inWords = (value: unknown): string =>
  typeof value === "object" && value !== null ? Object.values(value).map(inWords).join(". ") : String(value);

/** A model may give the answers as a list or a map, which become numbered lines. */
function assessmentIn(text: string): string {
  const document = parseDocument(text, { logLevel: "silent" });
  // Aliases that lead nowhere throw, and the plan's reader reports them.
  const keys: JsonObject = document.errors.length > 0 ? {} : orElse(() => asObject(document.toJS()), {});
  const { suitability_assessment: given, alternative } = keys;
  if (given === undefined || given === null)
    return /^#+ Suitability Assessment\n([^]*?)(?=^## |$(?![^]))/im.exec(text)?.[1] ?? text;
  const entries = typeof given === "object" ? Object.entries(given).filter(([key]) => key !== "verdict") : undefined;
  const lines = entries?.map(([key, value], index) => {
    const line = Array.isArray(given) ? inWords(value) : `${key}: ${inWords(value)}`;
    return NUMBERED.test(line) || ALTERNATIVE.test(line) ? line : `${index + 1}. ${line}`;
  });
  return [...(lines ?? [String(given)]), ...(alternative ? [`Alternative: ${inWords(alternative)}`] : [])].join("\n");
}

export function assessmentOf(text: string): Assessment {
  // A wrapped line is joined to the line before it.
  const paragraphs: string[] = [];
  for (const line of assessmentIn(text).split("\n")) {
    const last = paragraphs.at(-1);
    if (last && line.trim() && !NUMBERED.test(line) && !ALTERNATIVE.test(line))
      paragraphs[paragraphs.length - 1] = `${last} ${line.trim()}`;
    else paragraphs.push(line.trim());
  }
  const numbered = paragraphs.map((line) => NUMBERED.exec(line));
  return {
    verdict: (VERDICT.exec(text)?.[1]?.toUpperCase().replaceAll(" ", "_") ?? null) as Plan["verdict"],
    answers: QUESTIONS.map((_, index) => numbered.find((found) => Number(found?.[1]) === index + 1)?.[2]),
    alternative: paragraphs.map((line) => ALTERNATIVE.exec(line)?.[1]).find(Boolean) ?? null,
  };
}

export const failedQuestions = ({ answers }: Assessment): { number: number; answer: string }[] =>
  answers.flatMap((answer, index) => (answer && SAYS_NO.test(answer) ? { number: index + 1, answer } : []));

/** What is missing from the assessment. The planner is asked for it once, and no plan fails for it. */
export function gapsIn(suitability: Assessment): Violation[] {
  const { verdict, answers, alternative } = suitability;
  const open = QUESTIONS.flatMap(([name], index) => (answers[index] ? [] : `${index + 1} (${name})`));
  const isRefusal = verdict === "NOT_SUITABLE";
  return [
    verdict === null && "It has no verdict. Give SUITABLE, SUITABLE_WITH_CAVEATS or NOT_SUITABLE.",
    open.length > 0 &&
      `Its suitability assessment does not answer question ${open.join(", ")}. Give each a numbered line, such as "1. Files: yes. …".`,
    isRefusal &&
      open.length === 0 &&
      failedQuestions(suitability).length === 0 &&
      'It does not say which questions failed. Start those answers with a no, as in "1. Files: no. …".',
    isRefusal && alternative === null && 'Its assessment has no line that starts with "Alternative:".',
  ].flatMap((message) => (message ? { rule: "suitability", message } : []));
}
