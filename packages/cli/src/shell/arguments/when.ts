// The times that people type. All are local, unless they carry a zone.
import { ALWAYS, type TimeOfDay, type Window } from "@escouade/engine/core";
import { UsageError } from "./usage-error.ts";

const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

const AGO = /^(\d{1,5}) ?(m|min(?:ute)?s?|h|hours?|d|days?|w|weeks?)(?: ago)?$/;
const DAY_AND_TIME =
  /^(?:(\d{4}-\d\d-\d\d|[a-z]+?)(?:[ t]|$))?(?:(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?(z|[+-]\d\d:?\d\d)?)?$/;

/** Year, month from 0 and day. */
function dayOf(word: string, now: Date): [number, number, number] | undefined {
  if (/^\d/.test(word)) {
    const [year = 0, month = 0, day = 0] = word.split("-").map(Number);
    const date = new Date(year, month - 1, day);
    return date.getMonth() === month - 1 && date.getDate() === day ? [year, month - 1, day] : undefined;
  }
  const weekday = WEEKDAYS.indexOf(word);
  const back = weekday >= 0 ? (now.getDay() - weekday + 7) % 7 : ["today", "yesterday"].indexOf(word);
  return back < 0 ? undefined : [now.getFullYear(), now.getMonth(), now.getDate() - back];
}

/** A whole day stands for its start or for its end, so that `--since yesterday --until yesterday` is all of it. */
function instantOf(text: string, edge: "since" | "until", now: Date): number | undefined {
  if (text === "now") return now.getTime();
  const [, count, unit = ""] = AGO.exec(text) ?? [];
  if (count) return now.getTime() - Number(count) * (UNIT_MS[unit.charAt(0)] ?? 0);

  const found = DAY_AND_TIME.exec(text);
  const day = found && text !== "" ? dayOf(found[1] ?? "today", now) : undefined;
  if (!found || !day) return undefined;
  const [year, month, date] = day;
  if (found[2] === undefined) return new Date(year, month, date + Number(edge === "until")).getTime();
  const [hour = 0, minute = 0, second = 0, fraction = 0] = found.slice(2, 6).map((part) => Number(part ?? 0));
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  const parts = [year, month, date, hour, minute, second, Math.round(fraction * 1000)] as const;
  const zone = found[6];
  if (zone === undefined) return new Date(...parts).getTime();
  const offset =
    zone === "z" ? 0 : Number(`${zone.charAt(0)}1`) * (Number(zone.slice(1, 3)) * 60 + Number(zone.slice(-2)));
  return Date.UTC(...parts) - offset * 60_000;
}

export function windowOf(typed: { since?: string | undefined; until?: string | undefined }, now: Date): Window {
  const read = (edge: "since" | "until"): number => {
    const text = typed[edge];
    const instant = text === undefined ? ALWAYS[edge] : instantOf(text.trim().toLowerCase(), edge, now);
    if (instant !== undefined) return instant;
    throw new UsageError(
      `--${edge} "${text}" is not a time. Write today, yesterday, monday, 7d, 12h, 2026-12-24, 14:30 or "2026-12-24 14:30".`,
    );
  };
  const window = { since: read("since"), until: read("until") };
  if (window.since >= window.until) throw new UsageError("--since is not before --until.");
  return window;
}

/** For `--at`. A time with no day is left for the subject to date, and a whole day stands for its last instant. */
export function momentOf(typed: string, now: Date): number | TimeOfDay {
  const text = typed.trim().toLowerCase();
  const isBare = /^\d\d?:[\d:.]+$/.test(text);
  // On a day with no change of clocks, every time exists.
  const [start, end] = (["since", "until"] as const).map((edge) =>
    instantOf(isBare ? `2001-01-15 ${text}` : text, edge, now),
  );
  if (start === undefined || end === undefined)
    throw new UsageError(`--at "${typed}" is not a time. Write 14:32, "yesterday 14:32", 2h or 2026-12-24T14:32:05Z.`);
  const date = new Date(start);
  if (isBare) return [date.getHours(), date.getMinutes(), date.getSeconds(), date.getMilliseconds()];
  return end > start ? end - 1 : start;
}
