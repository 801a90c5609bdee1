// Makes one finding of all the cases of one cause.

import type { Finding } from "../documents/finding.ts";
import { finding } from "../postmortem/findings.ts";
import type { Incident } from "./incident.ts";
import type { ExaminedPostmortem } from "./subject.ts";

const MAX_EVIDENCE = 10;

type Occurrence = Pick<Incident, "session" | "stay" | "turn" | "evidence">;
type Wording = Pick<Finding, "kind" | "cause" | "message" | "action"> &
  Partial<Pick<Finding, "costUsd" | "costMs" | "work">>;

/** The finding keeps only the evidence of the first cases. */
export function gather(subject: ExaminedPostmortem, cases: readonly Occurrence[], wording: Wording): Finding {
  const shared = (idOf: (one: Occurrence) => string | null | undefined): string | null => {
    const ids = new Set(cases.map(idOf));
    return (ids.size === 1 && [...ids][0]) || null;
  };
  return finding({
    evidence: cases
      .slice(0, MAX_EVIDENCE)
      .flatMap(({ evidence }) => evidence)
      .slice(0, MAX_EVIDENCE),
    sessions: [...new Set(cases.map(({ session }) => session))],
    work: shared(({ turn }) => subject.pieceOf(turn)?.id),
    session: shared(({ session }) => session),
    stay: shared(({ stay }) => stay),
    run: shared(({ stay }) => subject.stays.get(stay)?.stay.run),
    ...wording,
  });
}
