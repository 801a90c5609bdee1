// What a revised plan must keep of the one that it replaces.
import { isDeepStrictEqual } from "node:util";
import { isMap, isSeq, parseDocument } from "yaml";
import type { Plan, PlanDocument, Violation, Wave } from "../../domain/plan/plan.ts";
import { outlineOf } from "../../project-files/plan/outline.ts";
import { isMarkdown } from "../../project-files/reading/files.ts";
import type { PlanFormat } from "./prompt.ts";

const REPORTS = "completion_reports";
const REPORT_HEADING = /\bagent\s+\S+\W+completion report\s*(?:\(.*\))?$|^completion report\W+agent\b/i;

export const formatOf = (path: string | null): PlanFormat => (isMarkdown(path ?? "") ? "markdown" : "yaml");

export const completeWaves = ({ plan, reports }: PlanDocument): Wave[] =>
  (plan?.waves ?? []).filter(
    ({ agents }) => agents.length > 0 && agents.every(({ id }) => reports.get(id)?.status === "complete"),
  );

/** Tasks are compared word by word, since a model that copies one may wrap its lines anew. */
const comparable = (wave: Wave | undefined) =>
  wave?.agents.map((agent) => ({ ...agent, task: agent.task.trim().split(/\s+/), files: agent.files.toSorted() }));

export function revisionViolations(old: PlanDocument, { slug, waves }: Plan): Violation[] {
  const changed = completeWaves(old).filter(
    (wave) => !isDeepStrictEqual(comparable(wave), comparable(waves.find(({ number }) => number === wave.number))),
  );
  return [
    ...(slug === old.plan?.slug ? [] : [`The slug must stay ${old.plan?.slug}, since it names the branches.`]),
    ...changed.map(
      ({ number }) =>
        `Wave ${number} is complete, and must stay as it was: the same agents, tasks, files and dependencies. Put new work in a later wave.`,
    ),
  ].map((message) => ({ rule: "revision", message }));
}

/** Splits a Markdown plan into its reports and the rest. */
function partsOf(text: string): { readonly plan: string; readonly reports: string } {
  const { lines, headings } = outlineOf(text);
  const starts = new Map(headings.map((heading) => [heading.line, heading]));
  const plan: string[] = [];
  const reports: string[] = [];
  let reportDepth = 0;
  for (const [index, line] of lines.entries()) {
    const heading = starts.get(index);
    if (heading && REPORT_HEADING.test(heading.text)) reportDepth = heading.depth;
    else if (heading && heading.depth <= reportDepth) reportDepth = 0;
    (reportDepth > 0 ? reports : plan).push(line);
  }
  return { plan: plan.join("\n").trimEnd(), reports: reports.join("\n").trimEnd() };
}

/** Replaces any reports in a valid draft with the ones that a run recorded in the old plan. */
export function withReportsOf(old: string, draft: string, format: PlanFormat): string {
  if (format === "markdown") return `${[partsOf(draft).plan, partsOf(old).reports].filter(Boolean).join("\n\n")}\n`;
  const before = parseDocument(old);
  const after = parseDocument(draft);
  if (!before.has(REPORTS) && !after.has(REPORTS)) return draft;
  after.delete(REPORTS);
  const reports = before.get(REPORTS, true);
  // The reports are copied as plain values, since an alias among them would lose its anchor.
  if (isMap(reports) || isSeq(reports)) after.set(REPORTS, reports.toJS(before));
  return after.toString({ lineWidth: 0 });
}
