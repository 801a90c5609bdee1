// The first lines of a post-mortem, which hold the answer.
import {
  cost,
  hasInferredCause,
  longDuration,
  type Postmortem,
  percent,
  plural,
  printable,
  sessionSummaryOf,
  sumBy,
  tokenCount,
  usd,
  type WorkView,
} from "@escouade/engine/core";
import { fit, widthOf, wrap } from "../../../shell/terminal/text.ts";
import { day, moment, tokens } from "../../../shell/views/figures.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";

const SEPARATOR = " · ";

function edge(time: number, isEnd: boolean): string {
  const isMidnight = new Date(time).setHours(0, 0, 0, 0) === time;
  return isMidnight ? day(isEnd ? time - 1 : time) : moment(time);
}

/** `2 to 20 Mar`, where both are days of one month. */
function range(from: string, to: string): string {
  const [date, ...month] = from.split(" ");
  const [, ...lastMonth] = to.split(" ");
  if (from === to) return from;
  return `${month.join() === lastMonth.join() && !from.includes(":") ? date : from} to ${to}`;
}

export const isWindowed = ({ window }: Postmortem): boolean => window.since !== null || window.until !== null;

/** The window that was asked for, or else the time that a piece or the whole history covers. */
export function period(postmortem: Postmortem, piece?: WorkView): string {
  const { since, until } = postmortem.window;
  if (since !== null && until !== null) return range(edge(since, false), edge(until, true));
  if (since !== null) return `since ${edge(since, false)}`;
  if (until !== null) return `until ${edge(until, true)}`;
  const { startedAt, endedAt } = piece ?? sessionSummaryOf(postmortem);
  return startedAt === null || endedAt === null ? "" : range(day(startedAt), day(endedAt));
}

export function harnesses(postmortem: Postmortem, { labels }: Setting): string {
  const names = sessionSummaryOf(postmortem).harnesses.map((harness) => labels.get(harness) ?? harness);
  return names.length > 2 ? `${names.length} harnesses` : names.join(", ");
}

/** A team's overview lists only some of its pieces, and counts them all. */
export const piecesIn = ({ work, everyone }: Postmortem): number => everyone?.pieces ?? work.length;

function spentIn({ totals }: Postmortem): string {
  const { costUsd, activeMs } = totals;
  const money =
    costUsd !== null
      ? cost(totals)
      : totals.tokens
        ? `${tokens(tokenCount(totals.tokens))} unpriced tokens`
        : "An unknown cost";
  const bound = totals.tokens && totals.unmeteredStays > 0 ? "At least " : "";
  return bound + (activeMs === null ? `${money}.` : `${money} and ${longDuration(activeMs)} of agent time.`);
}

function reworkIn(postmortem: Postmortem): string {
  const { totals, causes, squads, plans } = postmortem;
  const { runs, gaps, hasUnknownStep } = sessionSummaryOf(postmortem);
  const { costUsd, activeMs, reworkUsd, reworkMs, reworkUnknownUsd, returns } = totals;
  if (reworkUsd && costUsd) {
    const rework = `${totals.estimatedUsd > 0 ? "~" : ""}${usd(reworkUsd)}`;
    if (hasUnknownStep || reworkUnknownUsd > 0) return `At least ${rework} was rework.`;
    // An overview keeps to one line.
    const isTimed = piecesIn(postmortem) <= 1 && !gaps.some(({ missing }) => missing.includes("time"));
    const time = isTimed && reworkMs && activeMs ? `, and ${percent(reworkMs, activeMs)} of the time` : "";
    return `${rework} (${percent(reworkUsd, costUsd)}) was rework${time}.`;
  }
  const rounds = sumBy(causes, "rounds");
  if (hasInferredCause(causes)) return `${plural(rounds, "round")} of rework.`;
  if (returns > 0) return `${plural(returns, "return")}.`;
  // Squads and plans have strikes and send-backs of their own.
  if (runs === 0 && (piecesIn(postmortem) === 0 || squads.length + plans.length > 0)) return "";
  if (reworkUsd === null) return "Rework is unknown.";
  return reworkUnknownUsd > 0 ? `Rework is unknown for ${usd(reworkUnknownUsd)} of it.` : "No rework found.";
}

/** A title that is too long goes on to another line between two parts. A name that is too long is cut. */
function titleLines(parts: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const [index, part] of parts.entries()) {
    const last = lines.at(-1);
    const room = last === undefined ? 0 : width - widthOf(last + SEPARATOR);
    const staysOn = widthOf(printable(part)) <= room || (index === 1 && room >= width / 2);
    if (staysOn) lines[lines.length - 1] = last + SEPARATOR + fit(part, room);
    else lines.push(fit(part, width));
  }
  return lines;
}

export function headline(parts: readonly string[], postmortem: Postmortem, { screen }: Setting, verdict = ""): Section {
  const answer = postmortem.sessions.length > 0 ? `${spentIn(postmortem)} ${reworkIn(postmortem)}` : "";
  return [
    ...titleLines(parts.filter(Boolean), screen.width),
    ...wrap(`${verdict} ${answer}`.trim(), screen.width).map((line) => screen.paint("bold", line)),
  ];
}
