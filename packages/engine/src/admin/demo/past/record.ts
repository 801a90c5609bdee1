// Puts into the demo's journal what no transcript holds.

import { join } from "node:path";
import { Effect } from "effect";
import { SQUAD } from "../../../domain/squad/kind.ts";
import { PLAN } from "../../../domain/wave/kind.ts";
import { readWorkflows } from "../../../project-files/workflows/read-workflows.ts";
import { Installation } from "../../../store/installation.ts";
import { Journal } from "../../../store/journal/journal.ts";
import type { Cast } from "./cast.ts";
import { rehearsePlan } from "./plan-run.ts";
import { rehearseSquad } from "./squad.ts";

/** The project's workflows as they now stand, so that a later change to their files makes a second version. */
const keepWorkflows = (project: string) => readWorkflows(new Map([[project, []]]));

export const recordPast = Effect.fnUntraced(function* (cast: Cast, starts: { squad: number; plan: number }) {
  const journal = yield* Journal;
  const squad = "squad_5c21e0b7_1";
  const plan = "plan_9d40a6f3_1";
  const worktrees = join((yield* Installation).dataFolder, "worktrees", plan);
  yield* keepWorkflows(cast.project);
  yield* journal.decide(SQUAD.prefix + squad, () => rehearseSquad(cast, squad, starts.squad));
  yield* journal.decide(PLAN.prefix + plan, () => rehearsePlan(cast, plan, starts.plan, worktrees));
});
