import { basename, relative } from "node:path";
import { STATUSES, type Status, type Visit, WAITS } from "@escouade/engine/core";
import { type FollowedAgent, projectIdOf } from "@escouade/engine/runtime";
import { Schema } from "effect";
import { about, MaybeNumber, MaybeText, Name, projectArgument, Texts, tool } from "../../shell/mcp/tool.ts";

const MAX_STAYS = 100;
const MAX_PATH = 160;

/** The words of the format that these tools share with the desktop app. */
const WORDS = ["idle", "running", "waiting", "done", "error"] as const;
const WORD_FOR: Readonly<Record<Status, (typeof WORDS)[number]>> = {
  starting: "running",
  working: "running",
  waiting: "waiting",
  idle: "idle",
  stalled: "waiting",
  done: "done",
  failed: "error",
  canceled: "done",
  retired: "done",
};

const Position = Schema.Struct({
  name: Schema.String,
  step: about("Null when the agent is outside the workflow.", MaybeText),
  outside: Schema.Boolean,
  pass: about("Its run's nth stay in the step.", MaybeNumber),
  turn: about("In a prompt loop, the turns played so far.", MaybeNumber),
  since: about("When it entered the step, or went outside.", MaybeNumber),
  run: about("A target for `get_postmortem`.", Schema.String),
});

const Agent = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  project: MaybeText,
  projectId: MaybeText,
  status: Schema.Literals(WORDS),
  state: about("The same, in more detail.", Schema.Literals(STATUSES)),
  waiting: about("Whether it needs a person.", Schema.Boolean),
  waitingFor: Schema.NullOr(Schema.Literals(WAITS)),
  requests: about("Calls to a model.", Schema.Natural),
  engine: about("Its harness.", Schema.String),
  model: MaybeText,
  ticket: Schema.Null,
  account: Schema.Null,
  cost: MaybeNumber,
  unpricedRequests: about("Requests that `cost` leaves out, since their model has no known price.", Schema.Natural),
  subagents: about("Those that are running.", Texts),
  startedAt: MaybeNumber,
  lastSeenAt: MaybeNumber,
  workflow: Schema.NullOr(Position),
  yours: about("Whether you spawned it.", Schema.Boolean),
  team: MaybeText,
  task: about("For one that you spawned, the start of its task.", MaybeText),
});

const Stay = Schema.Struct({
  n: Schema.Natural,
  workflow: MaybeText,
  step: MaybeText,
  version: MaybeText,
  pass: MaybeNumber,
  door: MaybeText,
  at: MaybeNumber,
  ended: MaybeNumber,
  ms: about("Active time.", MaybeNumber),
  cost: MaybeNumber,
  did: Texts,
  outcome: Schema.Literals(["running", "done", "back", "failed", "stopped", "left"]),
  reason: about("For a return, and for the stay that it left, the condition that the workflow gives.", MaybeText),
  decidedBy: Schema.Null,
  backTo: MaybeText,
  doing: about("The sub-agent or the tool that is running.", MaybeText),
});

function agentOf({ view, isOwn }: FollowedAgent): typeof Agent.Type {
  const { project, workflow } = view;
  return {
    ...view,
    project: project === null ? null : basename(project),
    projectId: project === null ? null : projectIdOf(project),
    status: WORD_FOR[view.status],
    state: view.status,
    waiting: view.needsPerson,
    engine: view.harness,
    yours: isOwn,
    team: view.spawned?.team ?? null,
    task: isOwn ? (view.spawned?.task ?? null) : null,
    ticket: null,
    account: null,
    cost: view.costUsd,
    workflow: workflow && { ...workflow, outside: workflow.step === null },
  };
}

const cut = (path: string): string => (path.length > MAX_PATH ? `${path.slice(0, MAX_PATH)}…` : path);

function stayOf(visit: Visit, index: number, doing: string | null): typeof Stay.Type {
  const isRunning = visit.outcome === "running";
  return {
    ...visit,
    n: index + 1,
    at: visit.startedAt,
    ended: isRunning ? null : visit.endedAt,
    ms: visit.activeMs,
    cost: visit.costUsd,
    did: visit.did.map(cut),
    reason: visit.back?.condition ?? visit.reason,
    decidedBy: null,
    backTo: visit.back?.to ?? null,
    doing: isRunning ? doing : null,
  };
}

export const listTool = tool({
  name: "list_agents",
  title: "Recent agents",
  description:
    "The agents of the last day, or else the latest few, oldest first: each one's status, workflow, step and cost so far.",
  isReadOnly: true,
  input: Schema.Struct({
    project: projectArgument("every project that you may see"),
    status: Schema.optionalKey(
      about(
        "Only agents with this `status` or `state`.",
        Schema.Literals([...new Set([...WORDS, ...STATUSES, "pending" as const])]),
      ),
    ),
  }),
  output: Schema.Struct({ agents: Schema.Array(Agent), omitted: about("Agents that did not fit.", Schema.Natural) }),
  async answer({ project, status }, call) {
    const isWanted = (own: Status): boolean =>
      status === undefined ||
      status === own ||
      status === WORD_FOR[own] ||
      (status === "pending" && own === "starting");
    const { agents, more } = await call.ask((questions, caller) => questions.agents(project, isWanted, caller));
    const oldestFirst = agents.toSorted(
      ({ view: a }, { view: b }) => (a.startedAt ?? 0) - (b.startedAt ?? 0) || (a.id < b.id ? -1 : 1),
    );
    return { agents: oldestFirst.map(agentOf), omitted: more };
  },
});

export const summaryTool = tool({
  name: "get_agent_summary",
  title: "One agent",
  description: "One agent's status, the files that it wrote, and its latest 100 stays in its workflow, oldest first.",
  isReadOnly: true,
  input: Schema.Struct({
    agent: about("Its id, the start of it, or its name.", Name),
    project: projectArgument("every project that you may see"),
  }),
  output: Schema.Struct({
    ...Agent.fields,
    touchedFiles: about("The paths of the latest 100.", Texts),
    workflow: Schema.NullOr(
      Schema.Struct({
        ...Position.fields,
        ms: about("Its active time in this workflow.", MaybeNumber),
        cost: about("What it has spent in this workflow.", MaybeNumber),
        history: Schema.Array(Stay),
      }),
    ),
  }),
  async answer(input, call) {
    const found = await call.ask(({ agent }, caller) => agent(input.agent, input.project, caller));
    const { view, visits, files } = found;
    const agent = agentOf(found);
    const within = visits.filter(({ workflow }) => workflow === view.workflow?.name);
    const sum = (field: "activeMs" | "costUsd"): number | null =>
      within.every((visit) => visit[field] === null)
        ? null
        : Number(within.reduce((total, visit) => total + (visit[field] ?? 0), 0).toFixed(8));
    const shown = (path: string): string => {
      const own = relative(view.project ?? "", path);
      return cut(own.startsWith("..") ? path : own);
    };
    const doing = view.subagents[0] ?? view.tool;
    const history = visits.map((visit, index) => stayOf(visit, index, doing)).slice(-MAX_STAYS);
    return {
      ...agent,
      touchedFiles: files.map(shown),
      workflow: agent.workflow && { ...agent.workflow, ms: sum("activeMs"), cost: sum("costUsd"), history },
    };
  },
});
