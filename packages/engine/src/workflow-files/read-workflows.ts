// Keeps each project's workflows in the journal, so that old stays keep the version that they began under.
import { Clock, Effect } from "effect";
import type { Problem } from "../adapter/contract.ts";
import { discoverer, type Whereabouts } from "../discovery/discoverer.ts";
import type { Discovery } from "../discovery/discovery.ts";
import type { Event, EventOf } from "../events/event.ts";
import { Journal } from "../journal/journal.ts";
import { WorkflowHistory } from "../workflow/history.ts";
import type { Workflow } from "../workflow/schema.ts";

export interface ProjectWorkflows {
  readonly history: WorkflowHistory;
  /** Those in force now, corrected. */
  readonly current: readonly Workflow[];
  /** What the definitions say, before any saved file or correction. */
  readonly discovery: Discovery;
}

const readingsIn = (events: readonly Event[]): EventOf<"workflows-read">[] =>
  events.filter((event) => event.type === "workflows-read");

export const readWorkflows = Effect.fnUntraced(function* (
  projects: ReadonlyMap<string | null, readonly Whereabouts[]>,
) {
  const journal = yield* Journal;
  const now = yield* Clock.currentTimeMillis;
  const discover = yield* discoverer;
  const byProject = new Map<string, ProjectWorkflows>();
  const problems: Problem[] = [];

  for (const [project, sessions] of projects) {
    if (project === null) continue;
    const discovery = yield* discover(project, sessions);
    const { workflows, changedAt } = discovery;
    problems.push(...discovery.problems);
    const events = yield* journal.decide(`workflows ${project}`, (past) => {
      const last = readingsIn(past).at(-1);
      if (JSON.stringify(last?.workflows ?? []) === JSON.stringify(workflows)) return [];
      // Files that are out of reach have not changed: what was last read of them still holds.
      if (last && discovery.isOutOfReach) return [];
      const since = changedAt > (last?.since ?? 0) && changedAt < now ? Math.ceil(changedAt) : now;
      return [{ type: "workflows-read", project, since, workflows }];
    });
    const readings = readingsIn(events);
    byProject.set(project, {
      history: new WorkflowHistory(readings),
      current: readings.at(-1)?.workflows ?? [],
      discovery,
    });
  }
  return { byProject, problems };
});
