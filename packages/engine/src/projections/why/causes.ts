// One finding for each cause, across sessions.

import { groupBy, sortedBy } from "../../base/collections.ts";
import { plural } from "../../base/text/plural.ts";
import type { Finding } from "../documents/finding.ts";
import { total } from "../postmortem/amounts.ts";
import { roundUsd } from "../postmortem/spend.ts";
import { ADVICE } from "./advice.ts";
import { gather } from "./gather.ts";
import type { Incident } from "./incident.ts";
import type { ExaminedPostmortem } from "./subject.ts";

/** Advice on a cache or a context that saves less than this is not worth a change of habit. */
const MIN_USD = 0.05;
const WITH_MINIMUM: readonly Incident["kind"][] = ["cache-lost", "large-context", "carried-context"];

export function findingsOfIncidents(subject: ExaminedPostmortem, all: readonly Incident[]): Finding[] {
  return [...groupBy(all, ({ kind, cause }) => `${kind} ${cause}`).values()].flatMap((own) => {
    const incidents = sortedBy(own, ({ savedUsd }) => [-(savedUsd ?? 0)]);
    const worst = incidents[0] as Incident;
    const { kind, cause } = worst;
    const saved = total(own.map(({ savedUsd }) => savedUsd));
    const sessions = new Set(own.map(({ session }) => session)).size;
    const size = total(own.map((one) => one.size)) ?? 0;
    const advice = ADVICE[kind]({ subject, incidents, worst, sessions, size });
    if (!advice || (WITH_MINIMUM.includes(kind) && (saved ?? MIN_USD) < MIN_USD)) return [];
    const costs = { costUsd: saved === null ? null : roundUsd(saved), costMs: total(own.map(({ lostMs }) => lostMs)) };
    return gather(subject, incidents, { kind, cause, ...advice, ...costs });
  });
}

/** Gives each finding of a run its piece of work, and merges the findings about the same skipped steps. */
export function findingsOfRuns({ postmortem }: ExaminedPostmortem): Finding[] {
  const piecesOf = groupBy(
    postmortem.work.flatMap(({ id, runs }) => runs.map((run) => ({ id, run }))),
    ({ run }) => run,
  );
  const placed = postmortem.findings.map((one) => {
    const [piece, other] = piecesOf.get(one.run ?? "") ?? [];
    return { ...one, work: piece && !other ? piece.id : null };
  });
  return [...groupBy(placed, (one) => (one.kind === "step-skipped" ? one.cause : one)).values()].map((own) => {
    const first = own[0] as Finding;
    if (own.length === 1) return first;
    return {
      ...first,
      message: `${first.message} So did ${plural(own.length - 1, "other run")}.`,
      evidence: own.flatMap(({ evidence }) => evidence),
      sessions: [...new Set(own.flatMap(({ sessions }) => sessions))],
      work: null,
      session: null,
      stay: null,
      run: null,
    };
  });
}
