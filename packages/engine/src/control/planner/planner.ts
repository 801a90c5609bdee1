// Starts a planner, and waits for its plan. The supervisor does the rest.
import { extname, resolve } from "node:path";
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { isWithin, realPath, statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import { readPlan } from "../../project-files/plan/read.ts";
import { explained } from "../../project-files/reading/errors.ts";
import type { SpawnedView } from "../../projections/documents/spawned.ts";
import { locate } from "../../store/project/locate.ts";
import { locateContext } from "../../store/project/projects.ts";
import type { Caller } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { findDelegation } from "../agents/find.ts";
import { wait } from "../agents/manage.ts";
import { spawnAgents, type Terms } from "../agents/spawn.ts";
import { keptText } from "../agents/texts.ts";
import { PLANS_FOLDER, planNamesIn } from "../team-reports/plans-around.ts";
import { lastDraftIn } from "./drafting.ts";
import { MAX_PLAN_BYTES } from "./drafts.ts";
import { planFilesIn, slugOfFile } from "./filing.ts";
import { NO_OUTCOME, type PlannerOutcome } from "./outcome.ts";
import { type Assignment, plannerTask, type SourceDocument } from "./prompt.ts";
import { completeWaves, formatOf } from "./revision.ts";

/** Paths are absolute, or from the caller's folder. */
interface PlanRequest extends Omit<Terms, "owns" | "shell"> {
  /** What to build or, with `revise`, why the plan must change. */
  readonly feature?: string | undefined;
  /** A plan that was written for another framework. */
  readonly from?: string | undefined;
  readonly revise?: string | undefined;
  readonly out?: string | undefined;
}

export interface Planning
  extends PlannerOutcome,
    Pick<SpawnedView, "id" | "status" | "waitingFor" | "reason" | "costUsd"> {
  readonly draftPath: string | null;
  readonly timedOut: boolean;
}

function documentAt(path: string): SourceDocument {
  const read = (): SourceDocument => {
    const text = readText(path, MAX_PLAN_BYTES);
    if (text.trim() === "" || text.includes("\0")) throw new Error("it holds no text");
    return { path, text };
  };
  return explained(read, (reason) => `Cannot read ${path}: ${reason}. Name the text file that holds the plan.`);
}

function revisionOf(path: string): NonNullable<Assignment["revision"]> {
  const { text } = documentAt(path);
  const document = readPlan(path, text);
  if (!document.plan?.waves.length)
    throw new Error(
      `${path} is no plan that can be revised. ${document.violations[0]?.message ?? ""} To plan anew from it, use --from.`,
    );
  if (document.isComplete) throw new Error(`${path} is complete. Write a new plan for what comes after it.`);
  const done = completeWaves(document).map(({ number }) => number);
  return { path, text, format: formatOf(path), slug: document.plan.slug, done };
}

function checkOut(out: string, revises: string | null): void {
  if (statOf(out)) throw new Error(`${out} exists already. Name another file, or change that plan with --revise.`);
  const endings = formatOf(revises) === "yaml" ? [".yaml", ".yml"] : [".md"];
  if (!endings.includes(extname(out))) throw new Error(`The name of ${out} must end in ${endings[0]}, like its form.`);
}

/** Models tend to write the plan's file themselves. That is allowed wherever it could overwrite no other file. */
function writableIn(checkout: string, out: string | null, revises: string | null): string[] {
  const target = out ?? resolve(checkout, PLANS_FOLDER, "IMPL-*.yaml");
  const isSafe =
    out === null
      ? revises === null && !planNamesIn(resolve(checkout, PLANS_FOLDER)).some((name) => name.endsWith(".yaml"))
      : !/[*?{}]/.test(out);
  return isSafe && !/[*?{}]/.test(checkout) && isWithin(realPath(target), checkout) ? [target] : [];
}

export const startPlanner = Effect.fnUntraced(function* (caller: Caller, request: PlanRequest) {
  const { checkout } = locate(caller.folder, null, yield* locateContext);
  const absolute = (path: string | undefined): string | null => (path ? resolve(caller.folder, path) : null);
  const from = absolute(request.from);
  const revises = absolute(request.revise);
  const named = absolute(request.out);
  const out = named === revises ? null : named;
  const feature = request.feature?.trim() || undefined;
  if (feature === undefined && from === null && revises === null)
    return yield* refuse("There is nothing to plan. Describe the feature, or name a plan to start from or to revise.");

  const { task, owns } = yield* Effect.try({
    try() {
      if (out !== null) checkOut(out, revises);
      const assignment = {
        feature,
        from: from === null ? undefined : documentAt(from),
        revision: revises === null ? undefined : revisionOf(revises),
        taken: planFilesIn(checkout).map(slugOfFile),
      };
      return { task: plannerTask(assignment), owns: writableIn(checkout, out, revises) };
    },
    catch: (error) => refuse(error instanceof Error ? error.message : reasonOf(error)),
  });
  const members = [{ role: "planner", task, owns, shell: false }];
  return yield* spawnAgents(caller, { members, isTeam: false }, { ...request, drafts: { out, revises } });
});

/** Ends when the planner has settled, when it needs somebody, or at the deadline. `status` tells which. */
export const awaitPlanner = Effect.fnUntraced(function* (caller: Caller, id: string, timeoutMs: number) {
  const drafts = (yield* findDelegation(caller, id)).state.agent(id)?.spec.drafts;
  const notOne = refuse(`${id} is no planner. \`escouade wave plan\` starts one.`);
  if (!drafts) return yield* notOne;
  const { members, timedOut } = yield* wait(caller, id, timeoutMs);
  const [agent] = members;
  if (!agent) return yield* notOne;
  const kept = agent.endedAt === null ? undefined : yield* keptText("new plan", id);
  const outcome: PlannerOutcome = kept === undefined ? NO_OUTCOME : JSON.parse(kept);
  const { status, waitingFor, reason, costUsd } = agent;
  const draft = lastDraftIn(agent.folder, drafts.revises);
  const warnings = [...outcome.warnings, ...agent.violations];
  const draftPath = statOf(draft) ? draft : null;
  return { id, ...outcome, warnings, draftPath, status, waitingFor, reason, costUsd, timedOut } satisfies Planning;
});
