// A project's page, from its post-mortem.

import { basename } from "node:path";
import type { WorkflowHistory } from "../../domain/workflow/history.ts";
import type { Postmortem } from "../documents/postmortem.ts";
import { lastEndOf } from "../postmortem/amounts.ts";
import { brokenRulesIn } from "../postmortem/findings.ts";
import { projectIdOf } from "../status/project-id.ts";
import type { ProjectPage } from "./document.ts";
import { weeksOf } from "./weeks.ts";
import { harnessesOf, wholesAmong, workIn } from "./work.ts";
import { workflowPages } from "./workflows.ts";

export const MAX_FINDINGS = 20;

/** Null stands for the sessions that do not say where they ran. */
export const identityOf = (project: string | null): { id: string; name: string } =>
  project === null
    ? { id: "unplaced", name: "No known project" }
    : { id: projectIdOf(project), name: basename(project) || project };

export function projectPageOf(project: string | null, postmortem: Postmortem, history: WorkflowHistory): ProjectPage {
  const { sessions, runs, totals, findings } = postmortem;
  const rows = workIn(postmortem);
  const current = history.at(Number.POSITIVE_INFINITY).map(({ workflow }) => workflow);
  return {
    project: {
      ...identityOf(project),
      path: project,
      harnesses: harnessesOf(sessions),
      sessions: sessions.length,
      runs: runs.length,
      pieces: postmortem.work.length,
      costUsd: totals.costUsd,
      reworkUsd: totals.reworkUsd,
      reworkUnknownUsd: totals.reworkUnknownUsd,
      unmeteredStays: totals.unmeteredStays,
      brokenRules: brokenRulesIn(findings),
      lastAt: lastEndOf(sessions),
      weeks: weeksOf(postmortem),
    },
    workflows: workflowPages(postmortem, () => history, current),
    causes: postmortem.causes,
    work: wholesAmong(rows, postmortem),
    runs: rows.filter(({ kind }) => kind === "run"),
    moreWork: 0,
    findings: findings.slice(0, MAX_FINDINGS),
  };
}
