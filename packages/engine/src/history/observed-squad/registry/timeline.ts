// Puts the lines of a registry's files in one order. They give times of day, and no dates.
import { sortedBy } from "../../../base/collections.ts";
import type { LogLine } from "../../../project-files/registry/lines.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
/** A time that goes back by less than this is a line that came late, and not the next day. */
const DISORDER = 180 * MINUTE;

export const TALLY = "msg-log.md";
export const INBOX = "inbox.md";
export const LOG = "log.md";

export interface LogEntry extends LogLine {
  readonly file: string;
  /** Milliseconds since the first day's midnight. */
  readonly at: number;
}

export interface LogFile {
  readonly file: string;
  readonly lines: readonly LogLine[];
}

const timeOf = ({ time }: LogLine): number | null =>
  time === null ? null : (Number(time.slice(0, 2)) * 60 + Number(time.slice(3))) * MINUTE;

const since = (from: number, time: number): number => (((time - from) % DAY) + DAY) % DAY;

/** The log begins with the stand-up. With no log, the start is the one that leaves the others least far behind. */
function startOf(logFiles: readonly LogFile[]): number {
  const firstIn = ({ lines }: LogFile): number[] => lines.flatMap((line) => timeOf(line) ?? []).slice(0, 1);
  const firsts = logFiles.flatMap(firstIn);
  const [closest] = sortedBy(firsts, (first) => [Math.max(...firsts.map((other) => since(first, other)))]);
  return logFiles.filter(({ file }) => file === LOG).flatMap(firstIn)[0] ?? closest ?? 0;
}

function instantsOf({ lines }: LogFile, start: number): (number | null)[] {
  let last = start;
  return lines.map((line) => {
    const time = timeOf(line);
    return time === null ? null : (last = last - DISORDER + since(last - DISORDER, time));
  });
}

/**
 * Doubt favours the squad: within a minute its messages come before its decisions, a message with no time is as early
 * as it can be, and a decision as late.
 */
export function timelineOf(logFiles: readonly LogFile[]): LogEntry[] {
  const start = startOf(logFiles);
  const timed = logFiles.map((logFile) => ({ ...logFile, instants: instantsOf(logFile, start) }));
  const end = timed.flatMap(({ instants }) => instants).reduce<number>((max, at) => Math.max(max, at ?? max), start);
  const entries = timed.flatMap(({ file, lines, instants }) => {
    if (file === LOG)
      for (let index = lines.length - 1; index >= 0; index--) instants[index] ??= instants[index + 1] ?? end;
    let last: number | undefined;
    return lines.map((line, index) => {
      const at = instants[index] ?? last ?? start;
      // The log's own order is surer than its times.
      last = file === LOG ? Math.max(at, last ?? at) : at;
      return { ...line, file, at: last };
    });
  });
  return sortedBy(entries, ({ at, file }) => [at, Number(file === LOG)]);
}
