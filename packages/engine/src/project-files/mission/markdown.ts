// Reads `mission.md` and `tasks.md`, whoever wrote them. They have no grammar, so unclear lines are listed as unread.

import type { Criterion } from "../../domain/squad/mission.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { type NumberedLine, numbered } from "../reading/text.ts";

interface WrittenCriterion extends NumberedLine {
  /** Null if the criterion has no checkbox. */
  readonly isChecked: boolean | null;
  readonly criterion: Criterion;
}

export interface WrittenGate extends NumberedLine {
  /** Whether the gate is in backticks. Otherwise it may be prose. */
  readonly isPattern: boolean;
}

/** A line such as `- mason — implementer · owns: src/csv/**`. */
interface WrittenTeammate {
  readonly line: number;
  readonly name: string;
  readonly archetype: string | undefined;
  readonly owns: readonly string[];
}

export interface WrittenMission {
  readonly name: string | undefined;
  readonly objective: string;
  readonly criteria: readonly WrittenCriterion[];
  readonly allow: readonly WrittenGate[];
  readonly gates: readonly WrittenGate[];
  readonly humanGates: readonly WrittenGate[];
  /** `usd` is null on a line that gives no dollars. */
  readonly budget: { readonly line: number; readonly usd: number | null; readonly messages?: number } | undefined;
  readonly harness: string | undefined;
  readonly harnessLine: number | undefined;
  readonly streams: readonly NumberedLine[];
  readonly teammates: readonly WrittenTeammate[];
  readonly unread: readonly NumberedLine[];
}

/** A field that is not written is absent. */
export interface WrittenTask {
  readonly line: number;
  readonly id: string;
  readonly title: string;
  /** The task's section gives its state. Outside the three usual sections, its checkbox does. */
  readonly state: "open" | "in progress" | "completed";
  readonly isChecked: boolean | null;
  /** Null for `unclaimed`. */
  readonly owner: string | null;
  /** All the text after `owner:`, which shows whether several teammates claimed the task. */
  readonly ownerAsWritten: string;
  /** The time after `since` or `done`, as written. */
  readonly time: string | null;
  readonly produces?: readonly string[];
  readonly check?: string;
  /** Whether the check is a command. In a hand-kept file it is often prose. */
  readonly isCommand?: boolean;
  readonly review?: string;
  readonly after?: readonly string[];
  readonly details?: string;
}

interface Section extends NumberedLine {
  readonly lines: NumberedLine[];
}

const MAX_LINE = 20_000;
const HEADING = /^ {0,3}#{1,6}\s+(.*)/;
const ITEM = /^\s*(?:(?:[-*+•]|\d+[.)])\s+)?(?:\[([ xX✓✔~-]?)\]\s*)?/;
const CODE = /(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const NOTHING = /^\(?(?:none|nothing|nobody|unclaimed|unassigned|n\/a|tbd|[-–—])(?![\w./-])/i;

function sectionsOf(text: string): Section[] {
  // Comments are blanked out. A `<!--` that is escaped or in code opens none.
  const shown = plainText(text).replace(/\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|<!--[\s\S]*?(?:-->|$)/g, (part) =>
    part.startsWith("<") ? part.replace(/[^\r\n]/g, "") : part,
  );
  const sections: Section[] = [{ line: 0, text: "", lines: [] }];
  for (const { line, text: whole } of numbered(shown.split(/\r\n?|\n/))) {
    const written = whole.slice(0, MAX_LINE).trimEnd();
    const heading = HEADING.exec(written)?.[1];
    if (heading !== undefined) sections.push({ line, text: heading.replaceAll("**", ""), lines: [] });
    else if (!/^[-=*_]{3,}$/.test(written)) sections.at(-1)?.lines.push({ line, text: written });
  }
  return sections;
}

function itemOf(text: string): { isItem: boolean; isChecked: boolean | null; rest: string } {
  const [marker = "", box] = ITEM.exec(text) ?? [];
  const isChecked = box === undefined ? null : /[x✓✔]/i.test(box);
  return { isItem: marker.trim() !== "", isChecked, rest: text.slice(marker.length) };
}

const unpad = (code: string): string => code.replace(/^ (.*) $/, "$1");
const codeIn = (text: string): string[] => Array.from(text.matchAll(CODE), ([, , code = ""]) => unpad(code));
/** Blanks out code without changing the length, so that an offset in the result also holds in the text. */
const withCodeBlanked = (text: string): string => text.replace(CODE, (code) => "`".repeat(code.length));
const unescapeMarkdown = (prose: string): string => prose.replace(/\\([!-/:-@[-`{-~])/g, "$1");
const isAllCode = (text: string): boolean => /^`+$/.test(withCodeBlanked(text));

/** Splits at commas and the like, but not inside code, braces or brackets. */
function listIn(text: string): Omit<WrittenGate, "line">[] {
  const pieces = text.match(/(?:(?<!`)(`+)(?!`).+?\1|\{[^{}]*\}|\([^()]*\)|[^,;·])+/g) ?? [];
  return (NOTHING.test(text) ? [] : pieces).flatMap((piece): Omit<WrittenGate, "line">[] => {
    const codes = codeIn(piece);
    const prose = piece.trim().replace(/^and |(?<=\w)\.$/g, "");
    if (codes.length > 0) return codes.map((code) => ({ text: code, isPattern: true }));
    return prose === "" ? [] : [{ text: unescapeMarkdown(prose), isPattern: false }];
  });
}
const wordsIn = (text: string): string[] => listIn(text).map((one) => one.text);

const RUNNER =
  /^(?:\.{0,2}\/\S|(?:npm|npx|pnpm|yarn|bun|deno|node|tsc|cargo|python3?|pytest|uv|mvn|gradle|dotnet|bundle|sh|bash|grep|git|true|false)(?: |$)|(?:test|\[) [-!]|go (?:test|vet|build|run)\b|make(?: \S+)?$)/;
const PASSES = /(?<!\s)\s+(?:pass(?:es)?|succeeds|(?:is |are )?(?:green|clean)|exits (?:with )?0)\.?$/i;

/** "`npm test` passes" is a command, and "tests pass" is not. */
function commandIn(text: string): string | undefined {
  const bare = isAllCode(text) ? text : text.replace(PASSES, "");
  if (isAllCode(bare)) return codeIn(bare)[0];
  return RUNNER.test(bare) && !/ (?:and|is|are|with|should|must) /.test(bare) ? bare : undefined;
}

function criterionOf(written: string): Criterion {
  const [, kind, text = written] =
    /^(?:\**[A-Z]\d+\**[:.]?\**\s+(?:[-–—]\s+)?)?(?:(check|review):\s*)?(.*)$/i.exec(written) ?? [];
  const command = kind?.toLowerCase() === "review" ? undefined : commandIn(text);
  return command === undefined && kind?.toLowerCase() !== "check"
    ? { kind: "review", text: unescapeMarkdown(text) }
    : { kind: "check", text: command ?? text };
}

function criteriaIn(lines: readonly NumberedLine[]): WrittenCriterion[] {
  const entries: (NumberedLine & { isChecked: boolean | null })[] = [];
  for (const { line, text } of lines) {
    const { isItem, isChecked, rest } = itemOf(text);
    const wrapped = !isItem && /^\s/.test(text) ? entries.pop() : undefined;
    if (wrapped) entries.push({ ...wrapped, text: `${wrapped.text} ${rest}` });
    else if (rest !== "" && (isItem || !rest.endsWith(":"))) entries.push({ line, text: rest, isChecked });
  }
  return entries.map((entry) => ({ ...entry, criterion: criterionOf(entry.text) }));
}

const LABEL =
  /^\**(lead[- ]gated|human[- ]gated|allow(?:ed)?|budget|harness|models|size|streams)\b[^:]{0,30}:\**\s*(.*)/i;
const TEAMMATE = /^\**([^\s*(]+)\**\s*(?:[-–—:(]\s*([\w-]+)\)?)?\s*[-–—:·,]*\s*owns:\s*(.*)/i;

/** Reads `Label: value` lines, each with the list under it. */
function labelsIn(lines: readonly NumberedLine[]) {
  const values = new Map<string, NumberedLine[]>();
  const teammates: WrittenTeammate[] = [];
  const unread: NumberedLine[] = [];
  let open: NumberedLine[] | undefined;
  for (const { line, text } of lines.filter((one) => one.text !== "")) {
    const { isItem, rest } = itemOf(text);
    const [, label, value = ""] = LABEL.exec(rest) ?? [];
    const [, name, archetype, owns = ""] = TEAMMATE.exec(rest) ?? [];
    const above = open?.at(-1);
    const wrapped = !isItem && /^[\p{Ll}`(][^:]*$/u.test(rest) && above?.line === line - 1 ? above : undefined;
    if (label !== undefined) {
      const key = label.toLowerCase().replace(/[- ]gated|ed$/, "");
      open = values.get(key) ?? [];
      values.set(key, open);
      if (value !== "") open.push({ line, text: value });
    } else if (name !== undefined) teammates.push({ line, name, archetype, owns: wordsIn(owns) });
    else if (wrapped) open?.splice(-1, 1, { line, text: `${wrapped.text} ${rest}` });
    else if (open && (isItem || /^\s/.test(text))) open.push({ line, text: rest });
    else unread.push({ line, text });
  }
  return { values, teammates, unread };
}

function budgetOf({ line, text }: NumberedLine): WrittenMission["budget"] {
  const [, before, after] =
    /\$\s*(\d[\d,]*(?:\.\d+)?)|(?<![\d,.])(\d[\d,]*(?:\.\d+)?)\s*(?:usd|dollars|\$)/i.exec(text) ?? [];
  const usd = (before ?? after)?.replace(/,(?=\d{3}\b)|,$/g, "");
  const messages = /\b(\d+)\s+(?:outbound )?messages?/i.exec(text)?.[1];
  if (usd?.includes(",") || (usd === undefined && messages === undefined)) return undefined;
  return { line, usd: usd === undefined ? null : Number(usd), ...(messages && { messages: Number(messages) }) };
}

/** Streams on a single line are split as a list. On several lines, each line is one stream. */
function streamsIn(lines: readonly NumberedLine[]): NumberedLine[] {
  const [only] = lines;
  if (!only || lines.length > 1) return [...lines];
  const pieces = only.text.match(/(?:`[^`]*`|\([^()]*\)|[^,;·])+/g) ?? [];
  return pieces
    .map((text) => ({ line: only.line, text: text.trim().replace(/^and |\.$/g, "") }))
    .filter(({ text }) => text);
}

export function readMissionMarkdown(text: string): WrittenMission {
  const sections = sectionsOf(text);
  const under = (heading: RegExp): NumberedLine[] =>
    sections.filter((one) => heading.test(one.text)).flatMap(({ lines }) => lines);
  const { values, teammates, unread } = labelsIn(under(/^(?:(?:risk )?gates|squad|budget)\b/i));
  const gatesOf = (label: string): WrittenGate[] =>
    (values.get(label) ?? []).flatMap(({ line, text: list }) => listIn(list).map((gate) => ({ ...gate, line })));
  const [budgetLine] = values.get("budget") ?? [];
  const budget = budgetLine && budgetOf(budgetLine);
  return {
    name: sections.map((one) => /^mission\s*[-–—:]+\s*(.+)/i.exec(unescapeMarkdown(one.text))?.[1]).find(Boolean),
    objective: under(/^(?:objective|goal)\b/i)
      .map((one) => unescapeMarkdown(one.text))
      .join("\n")
      .trim(),
    criteria: criteriaIn(under(/^exit\b/i)),
    allow: gatesOf("allow"),
    gates: gatesOf("lead"),
    humanGates: gatesOf("human"),
    budget,
    harness: wordsIn(values.get("harness")?.[0]?.text ?? "")[0],
    harnessLine: values.get("harness")?.[0]?.line,
    streams: streamsIn(values.get("streams") ?? []),
    teammates,
    unread: budgetLine && !budget ? [...unread, budgetLine] : unread,
  };
}

const TASK = /^(?:\*\*([^\s:*]+)(?:\*\*)?\s*:|\**([A-Za-z]+-?\d[\w.-]*?)\**(?:\s*:|\.\s|\s+[-–—]+\s|\s))\**\s*/;
const FIELD =
  /(?:^|\s(?:[·•|–—]|--?)\s+|[(,]\s*(?=owner:))\**(owner|produces|check|review|after|depends on|blocked by|details|state)\**:\**\s*/gi;
const TIME = /(?:\b(?:since|done)\b:?\s+(?:at\s+)?)(?:\d{4}-\d\d-\d\d[ T])?(\d{1,2}:\d\d)/i;

/** The text before the first field has the key "". */
function fieldsIn(text: string): [key: string, value: string][] {
  const found = [...withCodeBlanked(text).matchAll(FIELD)];
  return [
    ["", text.slice(0, found[0]?.index).trim()],
    ...found.map(({ 0: label, 1: key = "", index }, rank): [string, string] => [
      key.toLowerCase().replace(/depends on|blocked by/, "after"),
      text.slice(index + label.length, found[rank + 1]?.index).trim(),
    ]),
  ];
}

function stateOf(heading: string, isChecked: boolean | null): WrittenTask["state"] {
  if (/progress|doing/i.test(heading)) return "in progress";
  return /complete|done/i.test(heading) || (isChecked && !/open|to ?do/i.test(heading)) ? "completed" : "open";
}

export const isDone = (task: WrittenTask | undefined): boolean =>
  task?.isChecked === true || task?.state === "completed";

function taskFrom(head: NumberedLine, id: string, more: readonly string[], heading: string): WrittenTask {
  const { isChecked, rest } = itemOf(head.text);
  const [[, title = ""] = [], ...first] = fieldsIn(rest.replace(TASK, ""));
  const all = [...first, ...more.flatMap(fieldsIn)].filter(([, value]) => value !== "");
  const { owner = "", produces, check, review, after } = Object.fromEntries(all);
  const details = all.filter(([key]) => key === "" || key === "details").map(([, value]) => value);
  const command = check === undefined ? undefined : commandIn(check);
  return {
    line: head.line,
    id,
    title: unescapeMarkdown(title.replace(/\*\*(?:\s+[-–—·].*)?$/, "").trim()),
    state: stateOf(heading, isChecked),
    isChecked,
    owner: NOTHING.test(owner) ? null : (/[^\s,;()*`@]+/.exec(owner)?.[0] ?? null),
    ownerAsWritten: owner,
    time: TIME.exec(rest)?.[1] ?? null,
    ...(produces && { produces: wordsIn(produces) }),
    ...(check && !NOTHING.test(check) && { check: command ?? check, isCommand: command !== undefined }),
    ...(review && { review: unescapeMarkdown(review) }),
    ...(after && { after: wordsIn(after) }),
    ...(details.length > 0 && { details: unescapeMarkdown(details.join("\n")) }),
  };
}

export function readTasksMarkdown(text: string): { tasks: WrittenTask[]; unread: NumberedLine[] } {
  const tasks: WrittenTask[] = [];
  const unread: NumberedLine[] = [];
  for (const section of sectionsOf(text)) {
    const entries: { head: NumberedLine; id: string; more: string[] }[] = [];
    for (const one of section.lines.filter((line) => line.text !== "")) {
      const { isItem, isChecked, rest } = itemOf(one.text);
      const last = entries.at(-1);
      const isUnder = /^\s/.test(one.text) && isChecked === null;
      const [, bold, id = bold] = (last && isUnder ? undefined : TASK.exec(rest)) ?? [];
      if (id !== undefined) entries.push({ head: one, id, more: [] });
      else if (last && (isUnder || (!isItem && fieldsIn(rest)[0]?.[1] === ""))) last.more.push(rest);
      else if (!NOTHING.test(rest.replace(/^[_*]+|[_*.]+$/g, ""))) unread.push(one);
    }
    tasks.push(...entries.map(({ head, id, more }) => taskFrom(head, id, more, section.text)));
  }
  return { tasks, unread };
}
