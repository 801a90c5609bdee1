// Converts a report from and to the keys that plans and agents use for it.
import { asObject, type JsonObject } from "../../base/json.ts";
import { Claim, type Deviation, FAILURE_TYPES, type Report } from "../../domain/plan/report.ts";
import { fieldsOf, isYes, listOf, meansNothing, proseOf, textOf } from "./raw-plan.ts";

const STATUSES = Claim.fields.status.literals;
const NO_COMMIT = "uncommitted";

const itemsOf = (value: unknown): readonly unknown[] =>
  typeof value === "string" && meansNothing(value) ? [] : listOf(value);
const textsOf = (value: unknown): string[] => itemsOf(value).flatMap((item) => proseOf(item) ?? []);
const keywordOf = (value: unknown): string | undefined => textOf(value)?.toLowerCase().replace(/[ -]/g, "_");

function deviationFrom(value: unknown): Deviation {
  const fields = fieldsOf(value);
  return {
    description: proseOf(fields.description ?? value) ?? "",
    needsAction: isYes(fields.downstream_action_required),
    affects: textsOf(fields.affects),
  };
}

/** The report's texts are left as they were written, unmasked. */
export function reportFrom(value: unknown): Report | { flaw: string } {
  if (!asObject(value)) return { flaw: "The report must be lines of the form `key: value`, with a `status`." };
  const fields = fieldsOf(value);
  const status = STATUSES.find((one) => one === keywordOf(fields.status)?.replace(/^completed$/, "complete"));
  if (!status) return { flaw: `The report's \`status\` must be one of ${STATUSES.join(", ")}.` };
  const named = keywordOf(fields.failure_type) ?? "";
  const failureType = meansNothing(named) ? "escalate" : FAILURE_TYPES.find((type) => type === named);
  if (status !== "complete" && !failureType)
    return { flaw: `The report's \`failure_type\` must be one of ${FAILURE_TYPES.join(", ")}.` };
  return {
    status,
    failureType: status === "complete" ? null : (failureType ?? null),
    deviations: itemsOf(fields.interface_deviations).map(deviationFrom),
    outOfScope: textsOf(fields.out_of_scope_deps),
    testsAdded: textsOf(fields.tests_added),
    verification: proseOf(fields.verification),
    notes: proseOf(fields.notes),
    repo: proseOf(fields.repo),
    branch: proseOf(fields.branch),
    commit: fields.commit === NO_COMMIT ? null : proseOf(fields.commit),
    filesChanged: textsOf(fields.files_changed),
    filesCreated: textsOf(fields.files_created),
  };
}

/** A null value means that the key is to be left out. */
export const keysOf = (report: Report): JsonObject => ({
  status: report.status,
  failure_type: report.failureType,
  repo: report.repo,
  branch: report.branch,
  commit: report.commit ?? NO_COMMIT,
  files_changed: report.filesChanged,
  files_created: report.filesCreated,
  interface_deviations: report.deviations.map(({ description, needsAction, affects }) => ({
    description,
    downstream_action_required: needsAction,
    affects,
  })),
  out_of_scope_deps: report.outOfScope,
  tests_added: report.testsAdded,
  verification: report.verification,
  notes: report.notes,
});
