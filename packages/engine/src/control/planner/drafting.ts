// Runs in the supervisor: collects a planner's drafts and decides the next step. All its state is in the journal.
import { copyFileSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Effect } from "effect";
import { reasonWithPath } from "../../base/errors.ts";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { realPath, statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import { ownershipOf } from "../../base/globs/ownership.ts";
import type { Ending } from "../../domain/agent/events.ts";
import { readPlan } from "../../project-files/plan/read.ts";
import type { AgentHandle } from "../agents/agent-handle.ts";
import { keepText, keptText } from "../agents/texts.ts";
import { PLANS_FOLDER } from "../team-reports/plans-around.ts";
import { draftsIn, draftsOnDisk, fullestOf, MAX_PLAN_BYTES } from "./drafts.ts";
import { fileAs, fileRevision, fileUnderSlug, oldPlanIn } from "./filing.ts";
import { NO_OUTCOME, type PlannerOutcome, plannerOutcomeInWords } from "./outcome.ts";
import { MAX_SEND_BACKS, sendBackFor } from "./prompt.ts";
import { type DraftReview, reviewOf } from "./review.ts";
import { formatOf, withReportsOf } from "./revision.ts";
import { failedQuestions } from "./suitability.ts";

/** The draft that one of the planner's turns left. */
interface Draft {
  readonly text: string;
  /** The files that the planner has made in the project so far. */
  readonly made: readonly string[];
  /** The contents of the planner's files, so that a file that is unchanged in the next turn is not a new draft. */
  readonly onDisk: readonly string[];
}

/** A null `sendBack` means that the planner is to be sent its first task. */
type NextStep = { readonly sendBack: string | null } | { readonly ending: Ending; readonly reason: string | null };

export const lastDraftIn = (folder: string, revises: string | null): string =>
  join(folder, formatOf(revises) === "yaml" ? "last-draft.yaml" : "last-draft.md");

const outcomeOf = ({ suitability, waves, violations, warnings, gaps }: DraftReview): PlannerOutcome => ({
  ...NO_OUTCOME,
  verdict: suitability.verdict,
  waves,
  violations,
  warnings: [...warnings, ...gaps.map(({ message }) => message)],
  failedQuestions: failedQuestions(suitability),
  alternative: suitability.alternative,
});

export const openDrafting = Effect.fnUntraced(function* (handle: AgentHandle) {
  const { id, files, reply } = handle;
  const { checkout } = handle.stream.state.opening;
  const { out = null, revises = null } = handle.agent.spec.drafts ?? {};
  const old =
    revises === null
      ? ""
      : ((yield* keptText("old plan", id)) ?? (yield* keepText("old plan", id, readText(revises, MAX_PLAN_BYTES))));
  const context = {
    checkout,
    path: revises ?? out ?? join(checkout, PLANS_FOLDER, "IMPL-draft.yaml"),
    old: revises === null ? undefined : readPlan(revises, old),
  };
  const drafts: Draft[] = [];
  for (let kept; (kept = yield* keptText(`draft ${drafts.length + 1}`, id)) !== undefined; )
    drafts.push(JSON.parse(kept));

  const takeDraft = Effect.fnUntraced(function* (written: readonly string[]) {
    const last = drafts.at(-1);
    const { has } = ownershipOf({ checkout, folders: [], owns: handle.agent.spec.owns });
    const places = written.map((path) => realPath(resolve(checkout, path)));
    const fresh = places.filter((place) => has(place) && statOf(place)?.isFile());
    const made = [...new Set([...(last?.made ?? []), ...fresh])];
    const onDisk = draftsOnDisk(files.folder, made);
    const offered = [
      ...onDisk.filter((text) => !last?.onDisk.includes(text)),
      ...draftsIn(reply.isFresh ? reply.text("last message") : ""),
    ];
    // A valid draft is preferred, since a message may quote only a part of a plan that is in a file.
    const accepted = offered.map((one) => reviewOf(one, context)).filter(({ violations }) => violations.length === 0);
    const best = accepted.find(({ gaps }) => gaps.length === 0) ?? accepted[0];
    const text = best?.text ?? fullestOf(offered) ?? last?.text ?? "";
    if (text !== "") writeAtomically(lastDraftIn(files.folder, revises), text);
    drafts.push(JSON.parse(yield* keepText(`draft ${drafts.length + 1}`, id, JSON.stringify({ text, made, onDisk }))));
  });

  function file({ text }: DraftReview, made: readonly string[]): Partial<PlannerOutcome> {
    if (revises !== null && out === null) {
      const path = fileRevision(revises, old, text, files.folder);
      return { path, valid: true, oldPlanPath: oldPlanIn(files.folder, revises) };
    }
    const whole = withReportsOf(old, text, formatOf(revises));
    return { path: out === null ? fileUnderSlug(checkout, whole, made) : fileAs(out, whole, made), valid: true };
  }

  /** No draft stays in the project, where it would be taken for a plan. */
  function removeDrafts(made: readonly string[], plan: string | null): void {
    for (const path of made.filter((one) => one !== (plan && realPath(plan)) && statOf(one))) {
      copyFileSync(path, join(files.folder, `last-draft.${basename(path)}`));
      rmSync(path);
    }
  }

  const conclude = Effect.fnUntraced(function* (review: DraftReview) {
    const made = drafts.at(-1)?.made ?? [];
    const kept = drafts.some(({ text }) => text !== "")
      ? ` Its last draft is in ${lastDraftIn(files.folder, revises)}.`
      : "";
    let outcome = outcomeOf(review);
    let reason = null as string | null;
    try {
      if (review.violations.length > 0)
        reason = `It had no valid plan after being sent back ${MAX_SEND_BACKS} times.${kept}`;
      else if (outcome.verdict !== "NOT_SUITABLE") outcome = { ...outcome, ...file(review, made) };
      removeDrafts(made, outcome.path);
    } catch (error) {
      reason = `Its plan could not be put in the project: ${reasonWithPath(error)}.${kept}`;
    }
    yield* keepText("new plan", id, JSON.stringify(outcome));
    // The planner's parent reads the last message as the result, so the outcome is added as one.
    reply.endMessage();
    reply.add(plannerOutcomeInWords(outcome).join("\n"));
    return { ending: reason === null ? "done" : "failed", reason } satisfies NextStep;
  });

  const next = Effect.gen(function* () {
    const reviews = drafts.map(({ text }) => reviewOf(text, context));
    const last = reviews.at(-1);
    if (!last) return { sendBack: null } as NextStep;
    const left = MAX_SEND_BACKS + 1 - reviews.length;
    // The five answers are asked for only once, so a valid plan is never lost for want of them.
    const gaps = reviews.slice(0, -1).some((earlier) => earlier.gaps.length > 0) ? [] : last.gaps;
    const complaints = [...last.violations, ...gaps];
    if (complaints.length > 0 && left > 0) return { sendBack: sendBackFor(complaints, formatOf(revises), left) };
    return yield* conclude(reviews.findLast(({ violations }) => violations.length === 0) ?? last);
  });
  return { next, takeDraft };
});
