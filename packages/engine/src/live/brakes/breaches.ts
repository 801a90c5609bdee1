// The brakes that an attempt would pass. The counts and the maxima are the same as in a replay.

import { dollars } from "../../base/text/dollars.ts";
import { plural } from "../../base/text/plural.ts";
import { type Brakes, CAPS, type Cap, passedBrakes } from "../../domain/brake/brakes.ts";
import type { FoldedRun } from "../../domain/run/run.ts";
import type { LedgerEntry } from "../../domain/stay/ledger.ts";
import type { Stay } from "../../domain/stay/stay.ts";
import { ledgerOf, type Track } from "../../domain/stay/track.ts";
import { ALWAYS, isInside } from "../../domain/stay/window.ts";
import { coverageOf } from "../../projections/postmortem/coverage.ts";
import { indexRuns, isPastMax, maxRelaunches, type RunIndex, rowsOf } from "../../projections/postmortem/rows.ts";
import { roundUsd } from "../../projections/postmortem/spend.ts";
import { dayAround, daySubject } from "../brake-state/day.ts";
import type { Breach } from "../brake-state/trips.ts";
import type { Forecast } from "./forecast.ts";

const staysInSteps = (session: Track | undefined): Stay[] => session?.stays.filter(({ step }) => step !== null) ?? [];

/** Only what the attempt itself adds counts: a run that is already past a maximum may go on with its work. */
function returnBreach({ session, before }: Forecast, runs: RunIndex): Breach | undefined {
  const stay = session.stays.at(-1);
  const { run, index = 0 } = (stay && runs.get(stay)) || {};
  const inRun = run?.stays[index];
  if (!stay || !run || !inRun) return undefined;
  const { passage, step } = inRun;
  const brake = "returns";

  const { count, max, from } = passage;
  if (max !== null && isPastMax(count, max) && staysInSteps(before()).length < staysInSteps(session).length) {
    const counted = { brake, limit: max, figure: count } as const;
    if (passage.kind !== "return") {
      const reason = `This would be turn ${count} of ${step.name} in run ${run.id}, and the loop allows ${max}.`;
      return { ...counted, subject: run.id, reason };
    }
    // Each lap counts its returns afresh.
    const lap = run.stays.slice(0, index).filter((earlier) => earlier.passage.kind === "lap").length;
    const reason = `Run ${run.id} has gone back from ${from} to ${step.name} ${plural(count - 1, "time")}, and the workflow allows ${max}.`;
    return { ...counted, subject: JSON.stringify([run.id, lap, from, step.name]), reason };
  }

  const figure = stay.relaunches.length;
  const limit = maxRelaunches(inRun);
  if (limit === null || !isPastMax(figure, limit) || staysInSteps(before()).at(-1)?.relaunches.length === figure)
    return undefined;
  const reason = `Run ${run.id} has launched the checker of ${step.name} again ${plural(figure - 1, "time")}, and the workflow allows ${limit}.`;
  return { brake, subject: stay.id, limit, figure, reason };
}

/** A run's ledger, including the outside stays that interrupt it. */
function ledgerOfRun(run: FoldedRun, runs: RunIndex): LedgerEntry[] {
  return [...new Set(run.stays.map(({ session }) => session))]
    .flatMap((session) => rowsOf(session, coverageOf(session, undefined), runs, ALWAYS))
    .flatMap((row) => (row.run === run ? row.stay.ledger : []));
}

interface Spender {
  readonly subject: string;
  readonly words: string;
  readonly entries: readonly LedgerEntry[];
}

function spenderOf(cap: Cap, { session, today }: Forecast, runs: RunIndex, at: number): Spender | undefined {
  if (cap === "session")
    return { subject: `${session.harness} ${session.id}`, words: "This session", entries: ledgerOf(session) };
  if (cap === "day") {
    const day = dayAround(at);
    const entries = today.flatMap(ledgerOf).filter(({ slot }) => isInside(day, slot));
    return { subject: daySubject(at), words: "Today this project", entries };
  }
  // A plain "go on" is outside, and yet the same work. So a session stays with its run until it enters another.
  const stay = staysInSteps(session).at(-1);
  const run = stay && runs.get(stay)?.run;
  if (!stay || !run) return undefined;
  const since = session.stays.slice(session.stays.indexOf(stay) + 1).flatMap(({ ledger }) => ledger);
  return { subject: run.id, words: `Run ${run.id}`, entries: [...ledgerOfRun(run, runs), ...since] };
}

export function breachesOf(forecast: Forecast, brakes: Brakes, at: number): Breach[] {
  const runs = indexRuns(forecast.runs);
  const caps = CAPS.flatMap((brake): Breach[] => {
    const limit = brakes[brake];
    const spender = limit === undefined ? undefined : spenderOf(brake, forecast, runs, at);
    if (limit === undefined || !spender) return [];
    const figure = roundUsd(spender.entries.reduce((sum, { costUsd }) => sum + costUsd, 0));
    if (!passedBrakes(brakes, { [brake]: figure }).includes(brake)) return [];
    const spent = `${spender.entries.some(({ estimatedUsd }) => estimatedUsd > 0) ? "an estimated " : ""}${dollars(figure)}`;
    const reason = `${spender.words} has cost ${spent}, and the cap per ${brake} is ${dollars(limit)}.`;
    return [{ brake, subject: spender.subject, limit, figure, reason }];
  });
  const overMax = brakes.returns ? returnBreach(forecast, runs) : undefined;
  return overMax ? [overMax, ...caps] : caps;
}
