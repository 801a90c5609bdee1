// Adds to a post-mortem what the examinations of its sessions show: where the time went, findings, and the last edits.

import { plural } from "../../base/text/plural.ts";
import type { Lane } from "../documents/examination.ts";
import type { Postmortem } from "../documents/postmortem.ts";
import { byCost } from "../postmortem/findings.ts";
import { findingsOfIncidents, findingsOfRuns } from "./causes.ts";
import { hasTimes, timeIn } from "./clocks.ts";
import { lastEditsIn } from "./last-edit.ts";
import { incidentsIn } from "./piece-incidents.ts";
import { ExaminedPostmortem, type Inquiry } from "./subject.ts";
import { uncommittedIn } from "./uncommitted.ts";

export const UNEXAMINED = "Name a run or a session to see where its time went, and all its findings.";

/** An agent of a squad or a plan waits for a person only around a tool call. Its other waits are for its peers. */
export const amongPeers = (spans: Lane["spans"]): Lane["spans"] =>
  spans.map((span, index) =>
    span[2] === "person" && spans[index - 1]?.[2] !== "tools" && spans[index + 1]?.[2] !== "tools"
      ? [span[0], span[1], "peer", span[3]]
      : span,
  );

function unansweredIn({ postmortem, examined }: ExaminedPostmortem): string[] {
  const blind = examined.filter(([, { showsOutcomes }]) => !showsOutcomes).length;
  const untimed = examined.filter(([session]) => !hasTimes(session)).length;
  return [
    ...(examined.length < postmortem.sessions.length ? [UNEXAMINED] : []),
    ...(untimed > 0 ? [`Where the time went is not known for ${plural(untimed, "session")} with no times.`] : []),
    ...(blind > 0 ? [`Whether commands failed is not shown by ${plural(blind, "session")}.`] : []),
  ];
}

/** This is pure, so examinations that were made and stored apart can be brought together anywhere. */
export function inquire(postmortem: Postmortem, inquiry: Inquiry): Postmortem {
  const subject = new ExaminedPostmortem(postmortem, inquiry);
  const edits = lastEditsIn(subject);
  const incidents = findingsOfIncidents(subject, incidentsIn(subject));
  const withLastEdits = <View extends { readonly id: string }>(views: readonly View[], endings: typeof edits.work) =>
    views.map((view) => ({ ...view, lastEdit: endings.get(view.id)?.lastEdit ?? null }));
  return {
    ...postmortem,
    work: withLastEdits(postmortem.work, edits.work),
    sessions: withLastEdits(postmortem.sessions, edits.sessions),
    runs: withLastEdits(postmortem.runs, edits.runs),
    time: timeIn(subject),
    findings: byCost([...findingsOfRuns(subject), ...incidents, ...edits.findings, ...uncommittedIn(subject)]),
    coverage: {
      ...postmortem.coverage,
      examined: subject.examined.length,
      unanswered: [...postmortem.coverage.unanswered, ...unansweredIn(subject)],
    },
  };
}
