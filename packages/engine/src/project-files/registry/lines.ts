// Reads `inbox.md`, `msg-log.md` and `log.md`, however far they have drifted from `- HH:MM from → to — text`.
import { plainText } from "../../harness/kit/plain-text.ts";
import { type NumberedLine, numbered } from "../reading/text.ts";

export interface LogLine extends NumberedLine {
  /** `HH:MM`, or null if the line gives no time. */
  readonly time: string | null;
  readonly from: string;
  /** The receiver as written, such as `tiler (agent_k4)`. Null if the line has no arrow. */
  readonly to: string | null;
}

export type UnreadLine = NumberedLine;

/** Blank lines, headings, rules and comments. */
const LAYOUT = /^(?:$|#{1,6}\s|[-*_=]{3,}$|<!--.*-->$)/;
const BULLET = /^(?:[-*+•–—]|\d{1,4}[.)])\s+/;
const TIME =
  /^[[(*`]{0,2}(?:\d{4}-\d\d-\d\d[ T])?([01]?\d|2[0-3]):([0-5]\d)(?::\d\d(?:\.\d+)?)?Z?(?: ?([ap])m\b)?[\])*`]{0,2}\s+(?:[-–—·|]\s+)?/i;
const WHO = /[*`@]{0,2}([\p{L}\p{N}_]+(?:[.-][\p{L}\p{N}_]+)*)[*`]{0,2}(?: ?\([^()]*\))?/u.source;
const ARROW = / ?(?:[-=–—]{1,2}>|[→⇒⟶➔➜]) ?/.source;
const DASH = /(?: ?[—–―]| [-−·|]{1,2}(?= )|--|:\*{0,2}(?= )) ?/.source;
const TO_SOMEONE = new RegExp(`^${WHO}${ARROW}(.{1,200}?)(?:${DASH}(.*))?$`, "u");
const TO_NO_ONE = new RegExp(`^${WHO}${DASH}(.+)$`, "u");

export const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

export const isLayout = (line: string): boolean => LAYOUT.test(plainText(line).trim());

export const contentLinesOf = (text: string) => numbered(linesOf(text)).filter((line) => !isLayout(line.text));

function timeIn([, hours = "", minutes, half]: RegExpExecArray): string {
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return `${String(hour).padStart(2, "0")}:${minutes}`;
}

export function readLine(written: string): Omit<LogLine, "line"> | undefined {
  const item = plainText(written).replace(/\s+/g, " ").trim().replace(BULLET, "");
  const stamp = TIME.exec(item);
  const [time, rest] = stamp ? [timeIn(stamp), item.slice(stamp[0].length)] : [null, item];
  const [, sender, to, purpose] = TO_SOMEONE.exec(rest) ?? [];
  if (sender && to) return { time, from: sender, to: to.replace(/[*`@]/g, "").trim(), text: purpose ?? "" };
  const [, from, text] = TO_NO_ONE.exec(rest) ?? [];
  return from && text ? { time, from, to: null, text } : undefined;
}

export function readLines(text: string): { entries: LogLine[]; unread: UnreadLine[] } {
  const entries: LogLine[] = [];
  const unread: UnreadLine[] = [];
  for (const { line, text: written } of contentLinesOf(text)) {
    const entry = readLine(written);
    if (entry) entries.push({ line, ...entry });
    else unread.push({ line, text: written.trim() });
  }
  return { entries, unread };
}
