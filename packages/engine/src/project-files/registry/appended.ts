// Turns the lines that were appended to `inbox.md`, `msg-log.md` or `log.md` into commands, each once. The file is
// compared with the journal, which has every line that any version of the file ever had.

import { addTo } from "../../base/collections.ts";
import type { Command } from "../../domain/squad/command.ts";
import { holderOf, LEAD, type SquadState } from "../../domain/squad/state.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { type NumberedLine, numbered } from "../reading/text.ts";
import type { SyncContext } from "./context.ts";
import type { AppendedLine } from "./ledger.ts";
import { LINE_PAGES, type LineFile, type PageEntry } from "./line-pages.ts";
import { isLayout, type LogLine, linesOf, readLine } from "./lines.ts";

/** Lines are compared without their punctuation, which a formatter or an encoding with no arrow may change. */
const keyOf = (line: string): string => line.replace(/[^\p{L}\p{N}]+/gu, "");

/** A message to `tiler (agent_k4)` goes to that very agent, and is refused if it has retired. */
function receiverIn(to: string, { members }: SquadState): string {
  const words = to.split(/ ?[()]/);
  return words.find((word) => members.has(word)) ?? (words[0] ?? to).toLowerCase();
}

/** An id stands for its codename only while the agent serves, so that a retired one cannot speak as its successor. */
function senderIn(from: string, { members, seats }: SquadState): string {
  const member = members.get(from);
  const lower = from.toLowerCase();
  if (member && holderOf(seats.get(member.name)) === member) return member.name;
  return seats.has(lower) || lower === LEAD ? lower : from;
}

type TextCommand = Command & { readonly text: string };

function commandOf(file: LineFile, { to, text }: Omit<LogLine, "line">, squad: SquadState): TextCommand | undefined {
  if (text === "") return undefined;
  if (file === "log.md") return { type: "log", text: to === null ? text : `→ ${to} — ${text}` };
  const receiver = to === null ? (file === "inbox.md" ? LEAD : undefined) : receiverIn(to, squad);
  if (receiver === undefined) return undefined;
  return { type: "send", to: receiver, text, isBlocker: receiver === LEAD && /^\W*block(?:er|ed)\b/i.test(text) };
}

/** Finds the entry that each appended line became. A line that was refused, or cut off by a crash, has none. */
function matchToEntries(spellings: readonly AppendedLine[], entries: readonly PageEntry[]): Map<number, AppendedLine> {
  const matched = new Map<number, AppendedLine>();
  for (const spelling of spellings.toReversed()) {
    const index = entries.findIndex(
      ({ text }, at) => at >= spelling.since && text === spelling.text && !matched.has(at),
    );
    if (index >= 0) matched.set(index, spelling);
  }
  return matched;
}

/** Finds the lines that are no entry, in either spelling. Lines up to `rewritten` were changed in place, not added. */
function newLinesIn(
  lines: readonly NumberedLine[],
  entries: readonly PageEntry[],
  matched: ReadonlyMap<number, AppendedLine>,
) {
  const unmatched = new Map<string, NumberedLine[]>();
  for (const line of lines) addTo(unmatched, keyOf(line.text), line);
  const take = (text: string | undefined) => (text === undefined ? undefined : unmatched.get(keyOf(text))?.shift());
  const asProjected = entries.map(({ line }) => take(line));
  const found = asProjected.map((line, index) => line ?? take(matched.get(index)?.line));
  // An entry that is missing at the end only shows that the editor had an older version.
  const last = asProjected.findLastIndex(Boolean);
  const isRewritten = entries.some(({ line }, index) => index < last && line !== undefined && !found[index]);
  const rewritten = isRewritten ? (asProjected[last]?.line ?? 0) : 0;
  const old = new Set(found);
  return { isRewritten, added: lines.filter((line) => !old.has(line) && line.line > rewritten) };
}

/** Submits the new lines, and returns the problems with those that could not be taken. */
export function readAppended(file: LineFile, text: string, context: SyncContext): string[] {
  const { current, submit, ledger } = context;
  const { title, entriesOf } = LINE_PAGES[file];
  const written = numbered(linesOf(text));
  const isTitle = (line: NumberedLine): boolean => plainText(line.text).trim() === `# ${title}`;
  // A file with no title was started afresh, so it cannot be an older version saved again.
  const hadTitle = written.some(isTitle);
  const entries = entriesOf(current());
  const earlier = ledger.of(file).spellings.filter((one) => one.hadTitle === hadTitle);
  const body = written.filter((line) => line.text.trim() !== "" && !isTitle(line));
  const { isRewritten, added } = newLinesIn(body, entries, matchToEntries(earlier, entries));
  const problems = isRewritten ? ["earlier lines were changed, and lines can only be added"] : [];
  for (const { line, text: spelling } of added) {
    const read = isLayout(spelling) ? undefined : readLine(spelling);
    const command = read && commandOf(file, read, current());
    if (!command) {
      problems.push(`line ${line} is not like \`- HH:MM ${file === "msg-log.md" ? "from → to" : "name"} — text\``);
      continue;
    }
    const { spellings } = ledger.of(file);
    const since = current()[file === "log.md" ? "log" : "messages"].length;
    ledger.note(file, { spellings: [...spellings, { line: spelling, text: command.text, since, hadTitle }] }).save();
    const refusal = submit({ is: "file", file, name: senderIn(read.from, current()) }, command);
    if (refusal === undefined) continue;
    ledger.note(file, { spellings }).save();
    problems.push(`line ${line}: ${refusal}`);
  }
  return problems;
}

/** The appended lines to remember after a rewrite, since an editor with the old version open could save them again. */
export function lastingSpellings(file: LineFile, { current, ledger }: SyncContext): AppendedLine[] {
  const { spellings } = ledger.of(file);
  if (spellings.length === 0) return [];
  const entries = LINE_PAGES[file].entriesOf(current());
  return [...matchToEntries(spellings, entries)]
    .flatMap(([index, spelling]) => (spelling.hadTitle && entries[index]?.line !== undefined ? spelling : []))
    .toReversed();
}
