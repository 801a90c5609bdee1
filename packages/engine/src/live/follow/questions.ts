// What one agent may ask of the others. Who asks is fixed by the folder, and no argument changes it.

import { basename, isAbsolute, relative, sep } from "node:path";
import { Data, Effect } from "effect";
import { isWithin } from "../../base/files/paths.ts";
import type { Caller } from "../../control/agents/caller.ts";
import { sessionIdOf } from "../../domain/session/legs.ts";
import { answer } from "../../history/replay/answer.ts";
import type { ReplayRequest } from "../../history/replay/request.ts";
import type { IndexedSession } from "../../history/sessions/session-index.ts";
import { EVERYWHERE, type Scope, scopeAround } from "../../history/sessions/session-index.ts";
import type { Status } from "../../projections/documents/status.ts";
import { projectIdOf } from "../../projections/status/project-id.ts";
import type { RelistPolicy } from "../../store/ingest/feed.ts";
import { agentsOf, type FollowedAgent } from "./agents.ts";
import { recentAgents } from "./board.ts";
import { candidatesIn } from "./candidates.ts";
import { follow } from "./follower.ts";
import type { VisibleSessions } from "./visible-sessions.ts";

const MAX_LISTED = 8;
/** A small history is listed for every question. A large one has its latest files and folders looked at in between. */
const PATIENCE: RelistPolicy = { routine: (sources) => Math.min(sources - 500, 10_000), prompted: () => 0 };
const TRUST_MS = 10_000;
const NO_TARGET = "No single piece of work, run or session matches. Ask with no target to see their ids.";

class QuestionError extends Data.TaggedError("QuestionError")<{ readonly message: string }> {}

/** Finds a project without looking at the disk. A private project gets the same error as one that does not exist. */
function projectCalled(
  { index, byProject }: VisibleSessions,
  wanted: string | undefined,
): Effect.Effect<string, QuestionError> {
  if (wanted === undefined) return Effect.succeed(index.here);
  const known = [...new Set([index.here, ...byProject.keys()])].filter((project) => project !== null).sort();
  const path = isAbsolute(wanted) ? wanted.replace(/(?<=.)[\\/]+$/, "") : wanted;
  const exact = known.filter((project) => project === path || projectIdOf(project) === wanted);
  const [project, ...others] = exact.length > 0 ? exact : known.filter((one) => basename(one) === wanted);
  if (project !== undefined && others.length === 0) return Effect.succeed(project);
  const message =
    project === undefined
      ? "There is no such project. Give a project's name, path or id as `list_agents` shows it, or none for your own."
      : `Several projects have that name. Give one of these paths: ${[project, ...others].slice(0, MAX_LISTED).join(", ")}.`;
  return Effect.fail(new QuestionError({ message }));
}

/** A session in one repository of several knows that repository's workflow by an id without the repository. */
export function workflowIdFrom(project: string, { view }: FollowedAgent): string | undefined {
  const repo = view.project && isWithin(view.project, project) ? relative(project, view.project) : "";
  return view.workflow ? repo.replaceAll(sep, "/") + view.workflow.id : undefined;
}

/** Each question first catches up. Questions share state, so ask one at a time. */
export const openQuestions = Effect.fnUntraced(function* (folder: string) {
  const follower = yield* follow({ folder, audience: "agent", patience: PATIENCE, trust: () => TRUST_MS });

  /** With no project, a question about agents is about all that may be seen. */
  const ask = Effect.fnUntraced(function* (wanted: string | undefined) {
    const visible = yield* follower.look;
    const project = yield* projectCalled(visible, wanted);
    const followed = yield* follower.project(visible, project, 0);
    const scope: Scope = wanted === undefined ? EVERYWHERE : scopeAround(project);
    return { visible, project, followed, scope };
  });

  const workflow = Effect.fnUntraced(function* (wanted: string | undefined, caller?: Caller) {
    const { visible, project, followed } = yield* ask(wanted);
    const { agents } = yield* recentAgents(follower, visible, scopeAround(project), { caller });
    return {
      project,
      readAt: followed.readAt,
      workflows: followed.workflows,
      alone: followed.reading?.alone ?? [],
      agents,
    };
  });

  const agents = Effect.fnUntraced(function* (
    wanted: string | undefined,
    isWanted: (status: Status) => boolean,
    caller?: Caller,
  ) {
    const { visible, scope } = yield* ask(wanted);
    return yield* recentAgents(follower, visible, scope, { isWanted, caller });
  });

  /** Finds an agent by its id, however old it is, else by its name or by the start of its id. */
  const agent = Effect.fnUntraced(function* (name: string, wanted: string | undefined, caller?: Caller) {
    const { visible, scope } = yield* ask(wanted);
    const byId = Effect.fnUntraced(function* (test: (id: string) => boolean) {
      const isIt = (entry: IndexedSession): boolean => test(sessionIdOf(entry)) && scope(entry.project);
      const families = visible.families.filter(({ members }) => members.some(isIt)).slice(0, MAX_LISTED);
      const candidates = (yield* candidatesIn(families, follower.cache)).filter(({ entry }) => isIt(entry));
      return (yield* agentsOf(follower, visible, candidates)).agents;
    });
    const byName = Effect.map(recentAgents(follower, visible, scope, { caller }), (recent) =>
      recent.agents.filter(({ view }) => view.id === name || view.name.toLowerCase() === name.toLowerCase()),
    );
    for (const search of [byId((id) => id === name), byName, byId((id) => id.startsWith(name))]) {
      const found = yield* search;
      const ids = found.slice(0, MAX_LISTED).map(({ view }) => view.id);
      if (found.length > 1)
        return yield* new QuestionError({ message: `Several agents match. Give one of these ids: ${ids.join(", ")}.` });
      if (found[0]) return found[0];
    }
    return yield* new QuestionError({ message: "There is no such agent. `list_agents` gives their ids and names." });
  });

  const postmortem = Effect.fnUntraced(function* (
    request: Pick<ReplayRequest, "target" | "window" | "by">,
    wanted: string | undefined,
  ) {
    const { visible, project } = yield* ask(wanted);
    const index = { ...visible.index, here: project };
    const found = yield* answer(index, scopeAround(project), { ...request, folder: project, all: false }).pipe(
      // The error's own message would list the runs by the words that people typed.
      Effect.catchTag("TargetError", () => new QuestionError({ message: NO_TARGET })),
    );
    const [first] = request.target === undefined ? [] : found.postmortem.sessions;
    return { project: first?.project ?? project, postmortem: found.postmortem };
  });

  return { workflow, agents, agent, postmortem };
});

export type Questions = Effect.Success<ReturnType<typeof openQuestions>>;
