// Each time that a run went back, with its instant and the line that shows it.

import type { RunStay } from "../../domain/run/run.ts";
import type { RunAt } from "../documents/answers.ts";
import type { Evidence } from "../documents/finding.ts";
import { maxRelaunches } from "../postmortem/rows.ts";

type WayCount = RunAt["returns"][number];

interface TakenReturn extends WayCount {
  readonly arrival: RunStay;
  readonly evidence: Evidence;
}

export function returnsIn(stays: readonly RunStay[]): TakenReturn[] {
  return stays.flatMap((arrival) => {
    const { stay, passage } = arrival;
    const to = arrival.step.name;
    const { kind, from, count, max } = passage;
    const evidence = { ...stay.opened, at: stay.at, what: `It went back from ${from} to ${to}.` };
    return [
      ...(kind === "return" ? [{ arrival, from: from ?? "", to, count, max, evidence }] : []),
      ...stay.relaunches.map(({ role, ...place }, index) => ({
        arrival,
        from: to,
        to,
        count: index + 1,
        max: maxRelaunches(arrival),
        evidence: { ...place, what: `It launched ${role} again.` },
      })),
    ];
  });
}
