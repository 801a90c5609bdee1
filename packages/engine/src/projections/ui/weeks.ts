// Cost and rework, week by week in local time.
import type { Postmortem } from "../documents/postmortem.ts";
import { roundUsd } from "../postmortem/spend.ts";
import type { Week } from "./document.ts";

const MAX_WEEKS = 53;
const DAY_MS = 86_400_000;
const NOTHING = { costUsd: 0, reworkUsd: 0, sessions: 0, returns: 0 };

/** Days are counted in UTC, where they all have one length. */
const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
const mondayBefore = (time: number): string => dayOf(time - ((new Date(time).getUTCDay() + 6) % 7) * DAY_MS);
const weekOf = (at: number): string => mondayBefore(at - new Date(at).getTimezoneOffset() * 60_000);

/** Adds up the parts of each week, and fills the gaps. */
export function sumOfWeeks(parts: readonly Week[]): Week[] {
  const sums = new Map<string, Omit<Week, "day">>();
  for (const { day, costUsd, reworkUsd, sessions, returns } of parts) {
    const sum = sums.get(day) ?? NOTHING;
    sums.set(day, {
      costUsd: roundUsd(sum.costUsd + costUsd),
      reworkUsd: roundUsd(sum.reworkUsd + reworkUsd),
      sessions: sum.sessions + sessions,
      returns: sum.returns + returns,
    });
  }
  const days = [...sums.keys()].sort();
  const first = Date.parse(days[0] ?? "");
  const weeks: Week[] = [];
  for (let time = Date.parse(days.at(-1) ?? ""); time >= first && weeks.length < MAX_WEEKS; time -= 7 * DAY_MS)
    weeks.unshift({ day: dayOf(time), ...(sums.get(dayOf(time)) ?? NOTHING) });
  return weeks;
}

/** The post-mortem must be grouped by day. A session, a return and a round of rework count where they began. */
export function weeksOf({ by, sessions, work, window }: Postmortem): Week[] {
  const at = (time: number | null, part: Partial<Week>): Week[] =>
    time === null ? [] : [{ day: weekOf(Math.max(time, window.since ?? time)), ...NOTHING, ...part }];
  return sumOfWeeks([
    ...(by.day ?? []).flatMap(({ key, costUsd }) =>
      key === null ? [] : { ...NOTHING, day: mondayBefore(Date.parse(key)), costUsd: costUsd ?? 0 },
    ),
    ...work.flatMap(({ rounds }) =>
      rounds.flatMap(({ startedAt, costUsd }) => at(startedAt, { reworkUsd: costUsd ?? 0 })),
    ),
    ...sessions.flatMap(({ startedAt, stays }) => [
      ...at(startedAt, { sessions: 1 }),
      ...stays
        .filter(({ return: isReturn, relaunches }) => isReturn || relaunches > 0)
        .flatMap((stay) =>
          at(stay.startedAt, {
            returns: (stay.startedAt ?? 0) < (window.since ?? 0) ? 0 : Number(stay.return) + stay.relaunches,
          }),
        ),
    ]),
  ]);
}
