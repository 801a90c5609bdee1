// Places agents in their workflows and their runs.

import { Clock, Effect } from "effect";
import { cached } from "../../base/cache.ts";
import { groupBy } from "../../base/collections.ts";
import { type FoldRules, NO_WORKFLOWS, readCorrections } from "../../history/sessions/fold.ts";
import type { AgentView } from "../../projections/documents/board.ts";
import { isActive, standingOf } from "../../projections/status/standing.ts";
import { spentIn, type Visit, type Whereabouts, whereaboutsIn } from "../../projections/status/whereabouts.ts";
import { Installation } from "../../store/installation.ts";
import { dayAround } from "../brake-state/day.ts";
import type { Candidate } from "./candidates.ts";
import { currentRuns } from "./current-runs.ts";
import { type FollowedFamily, revisionOfAll } from "./followed-family.ts";
import { type FollowedProject, progressOf } from "./followed-project.ts";
import type { Follower } from "./follower.ts";
import { brakesOf, observedTrips } from "./trips.ts";
import type { VisibleSessions } from "./visible-sessions.ts";

export interface FollowedAgent {
  readonly view: AgentView;
  readonly visits: readonly Visit[];
  readonly files: readonly string[];
  /** Whether the asker spawned the agent. */
  readonly isOwn: boolean;
}

/** Folds again only when a session of the project, or a rule, has changed. */
const foldProject = Effect.fnUntraced(function* (
  follower: Follower,
  visible: VisibleSessions,
  project: string | null,
  candidates: readonly Candidate[],
  countsDay: boolean,
) {
  const { adapters } = yield* Installation;
  const now = yield* Clock.currentTimeMillis;
  const isBusy = candidates.some(({ standing }) => isActive(standing.status));
  const read = new Map<string | null, FollowedProject>();
  for (const path of visible.neighbours(project))
    read.set(path, yield* follower.project(visible, path, follower.trust(isBusy)));
  const rules: FoldRules = {
    scope: (other) => other === project,
    prices: visible.prices,
    corrections: yield* readCorrections,
    workflowsOf: (path) => read.get(path)?.reading?.history ?? NO_WORKFLOWS,
  };
  const families = visible.byProject.get(project) ?? [];
  const wanted = new Set(candidates.map(({ entry }) => `${entry.harness} ${entry.id}`));
  const today = countsDay ? dayAround(now) : undefined;

  const fold = Effect.gen(function* () {
    const asked = new Set<FollowedFamily>(candidates.map(({ family }) => family));
    for (const family of families) if (today && family.lastAt >= today.since) asked.add(family);
    const question = { project, rules, families, asked, now };
    const { sessions, runs } = yield* currentRuns(question, follower.cache, follower.machines);
    const whereaboutsOf = whereaboutsIn(runs, adapters);
    const places = new Map<string, Whereabouts>();
    for (const session of sessions) {
      const key = `${session.harness} ${session.id}`;
      if (wanted.has(key)) places.set(key, whereaboutsOf(session));
    }
    return { places, dayUsd: today && spentIn(today, sessions) };
  });
  const versions = [...read.keys()].map((path) => rules.workflowsOf(path).revision);
  const revision = [
    revisionOfAll(families),
    [...wanted].sort(),
    versions,
    rules.corrections,
    rules.prices.revision,
    today,
  ];
  const folded = yield* cached(follower.cache, `whereabouts ${project}`, JSON.stringify(revision), fold);
  return { ...folded, followed: read.get(project) };
});

const agentsOfProject = Effect.fnUntraced(function* (
  follower: Follower,
  visible: VisibleSessions,
  candidates: readonly Candidate[],
) {
  const now = yield* Clock.currentTimeMillis;
  const project = candidates[0]?.entry.project ?? null;
  const brakes = yield* brakesOf(project);
  const { places, dayUsd, followed } = yield* foldProject(follower, visible, project, candidates, "day" in brakes);

  const agents: FollowedAgent[] = [];
  for (const { entry, pulse, ...candidate } of candidates) {
    const { harness } = entry;
    const { id } = pulse;
    const whereabouts = places.get(`${harness} ${entry.id}`);
    if (!whereabouts) continue;
    const { session, spend, missing, position, visits } = whereabouts;
    const isAtWork = isActive(candidate.standing.status);
    const run = position?.step ? position.runCostUsd : null;
    const figures = isAtWork ? { overMax: position?.overMax, run, session: spend.costUsd, day: dayUsd } : {};
    const trips = [...(yield* observedTrips({ harness, brakes, figures }, follower.cache, now)), ...candidate.trips];
    const view: AgentView = {
      id,
      session: id,
      spawned: null,
      // Another agent is shown nothing of a conversation.
      name: (session.isTitleQuoted && follower.audience === "agent" ? null : session.title) ?? id,
      harness,
      project,
      branch: session.stays.at(-1)?.branch ?? session.branch,
      model: pulse.model,
      ...standingOf(pulse, trips, now),
      startedAt: session.startedAt,
      lastSeenAt: pulse.lastSeenAt,
      tool: isAtWork ? pulse.tool : null,
      subagents: isAtWork ? pulse.subagents : [],
      workflow: position && { ...position, progress: followed ? progressOf(followed, position.id) : null },
      trips,
      ...spend,
      missing,
    };
    agents.push({ view, visits, files: pulse.files, isOwn: false });
  }
  return { agents, warnings: followed?.warnings ?? [] };
});

export const agentsOf = Effect.fnUntraced(function* (
  follower: Follower,
  visible: VisibleSessions,
  candidates: readonly Candidate[],
) {
  const byProject = groupBy(candidates, ({ entry }) => entry.project).values();
  const found = yield* Effect.forEach(byProject, (own) => agentsOfProject(follower, visible, own));
  return { agents: found.flatMap(({ agents }) => agents), warnings: found.flatMap(({ warnings }) => warnings) };
});
