// Figures and names as the page writes them, where a terminal's would not do.
import { longDuration, type TimeKind } from "@escouade/engine/core";

const HOUR = 3_600_000;

export const TIME_NAMES: Readonly<Record<TimeKind, string>> = {
  model: "Model",
  tools: "Tools",
  subagents: "Sub-agents",
  person: "Waiting for a person",
  peer: "Waiting for a peer",
  limit: "Usage limit",
  unknown: "Unknown",
};

export function lasting(ms: number | null): string {
  if (ms === null) return "?";
  if (ms > 0 && ms < 950) return `${Math.max(0.1, ms / 1000).toFixed(1)} s`;
  const hours = Math.round(ms / HOUR);
  return hours < 48 ? longDuration(ms) : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

const format = (options: Intl.DateTimeFormatOptions): ((time: number) => string) =>
  new Intl.DateTimeFormat("en-GB", options).format;

export const dayAndMonth = format({ day: "numeric", month: "short" });
export const minuteOf = format({ hour: "2-digit", minute: "2-digit" });
export const secondOf = format({ hour: "2-digit", minute: "2-digit", second: "2-digit" });

function dayOf(time: number): string {
  const year = new Date(time).getFullYear();
  return `${dayAndMonth(time)}${year === new Date().getFullYear() ? "" : ` ${year}`}`;
}

export const momentOf = (time: number | null): string => (time === null ? "" : `${dayOf(time)}, ${minuteOf(time)}`);
export const instantOf = (time: number): string => `${dayOf(time)}, ${secondOf(time)}`;

export const sentenceCase = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");

/** A session with no title goes by its id, whose start is enough to know it by. */
export const shortName = (name: string): string =>
  name.replace(/^([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}$/, "Session $1");
