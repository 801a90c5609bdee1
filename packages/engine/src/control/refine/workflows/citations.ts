// Whether the line that an answer cites says what the answer claims.
import { roleKey } from "../../../domain/workflow/graph.ts";
import { wholeClause } from "../../../project-files/discovery/clause.ts";
import type { Subagent } from "../../../project-files/discovery/doors.ts";
import { conditionOf, maximumIn } from "../../../project-files/discovery/limits.ts";
import { hasWords, type Page, type Shelf } from "./library.ts";

const MAX_ROUNDS = 50;
const LIST_NUMBER = /^[\s#>*-]*(?:(?:step|phase) )?\d+[.):]/i;
const AGENT_NAME = /^[\w.:-]{2,60}$/;

export interface Citation {
  readonly file: string;
  readonly line: number;
}

export interface Cited {
  readonly page: Page;
  readonly line: number;
  readonly text: string;
}

/** Gives the cited line, or why there is none. */
export function lookUp(shelf: Shelf, { file, line }: Citation): Cited | string {
  const page = shelf.pages.get(file.replaceAll("\\", "/").replace(/^\.\//, ""));
  if (!page) return "it cites a file that is not among the definitions";
  const text = page.lines[line - 1];
  if (text === undefined) return `${page.text.shownPath} has no line ${line}`;
  return hasWords(text) ? { page, line, text } : `${page.text.shownPath}:${line} has no words`;
}

export const placeOf = ({ page, line }: Cited): string => `${page.text.shownPath}:${line}`;

export const flawOfOwner = ({ page }: Cited, step: string): string | undefined =>
  page.owners.includes(step) ? undefined : `${page.text.shownPath} is not among the instructions of ${step}`;

export function flawOfWay(shelf: Shelf, cited: Cited, from: string, to: string): string | undefined {
  if (!shelf.namedIn(cited.page)[cited.line - 1]?.has(to)) return `${placeOf(cited)} does not name ${to}`;
  const isOfBoth = cited.page.owners.includes(from) || shelf.isNamedIn(cited.page, from);
  return isOfBoth ? undefined : `${cited.page.text.shownPath} says nothing of ${from}`;
}

export function givesMaximum({ page, text }: Cited, max: number): boolean {
  const numbers: readonly string[] = text.replace(LIST_NUMBER, "").match(/\d+(?:\.\d+)*/g) ?? [];
  return (
    max > 0 && max <= MAX_ROUNDS && (numbers.includes(String(max)) || maximumIn(text, page.text.cues, true) === max)
  );
}

/** The condition is in the file's words, and never in the answer's. */
export function conditionAt(shelf: Shelf, { page, line }: Cited, to: string): string | null {
  const { text } = page;
  const word = to.split(":").at(-1) ?? to;
  const sentence = shelf.sentencesAt(page, line).find((one) => one.text.includes(word));
  if (!sentence) return null;
  const start = sentence.text.lastIndexOf(word);
  const opening =
    start - (/[`/$\w:-]{0,60}$/.exec(sentence.text.slice(Math.max(0, start - 60), start))?.[0].length ?? 0);
  return wholeClause(conditionOf(sentence, opening, start + word.length, text.cues), sentence.text, text);
}

/** A sub-agent with no file is known only by the word that the line has for it. */
export function agentAt(shelf: Shelf, { text }: Cited, wanted: string): Subagent | undefined {
  const defined = shelf.agent(wanted);
  if (defined) return shelf.subagents.namedIn(text).some(({ name }) => name === defined.name) ? defined : undefined;
  const words = /agent|task|spawn|launch|dispatch/i.test(text) ? (text.match(/\w+(?:[.:-]\w+)*/g) ?? []) : [];
  const name = words.find((word) => AGENT_NAME.test(word) && roleKey(word) === roleKey(wanted));
  return name === undefined ? undefined : { name, path: null, description: "" };
}
