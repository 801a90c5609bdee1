import { basename, relative } from "node:path";
import { STATUSES, total, type Visit } from "@escouade/engine/core";
import {
  AgentView,
  about,
  Count,
  Flag,
  MaybeNumber,
  MaybeText,
  oneOf,
  Position,
  pick,
  Status,
  StayView,
  Text,
  Texts,
} from "@escouade/engine/documents";
import { type FollowedAgent, projectIdOf } from "@escouade/engine/runtime";
import { Schema } from "effect";
import { Name, optional, projectArgument } from "../../shell/mcp/arguments.ts";
import { Bounded, tool } from "../../shell/mcp/tool.ts";

const MAX_STAYS = 100;
const MAX_PATH = 160;

/** These tools share their format, and so these statuses, with the desktop app. */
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

const Place = Schema.Struct({
  ...pick(Position, "name", "step"),
  outside: Flag,
  ...pick(Position, "pass", "turn", "since", "run"),
});

const Agent = Schema.Struct({
  ...pick(AgentView, "id", "name", "project"),
  projectId: MaybeText,
  status: Schema.Literals(WORDS),
  state: about("The same, in more detail.", Status),
  waiting: AgentView.fields.needsPerson,
  ...pick(AgentView, "waitingFor"),
  requests: about("Calls to a model.", Count),
  engine: about("Its harness.", Text),
  ...pick(AgentView, "model"),
  ticket: Schema.Null,
  account: Schema.Null,
  cost: MaybeNumber,
  estimatedUsd: about("The part of `cost` that is an estimate.", AgentView.fields.estimatedUsd),
  unpricedRequests: about("Requests that `cost` leaves out, since their model has no known price.", Count),
  ...pick(AgentView, "subagents", "startedAt", "lastSeenAt"),
  workflow: Schema.NullOr(Place),
  yours: about("Whether you spawned it.", Flag),
  team: MaybeText,
  task: about("For one that you spawned, the start of its task.", MaybeText),
});

const Stay = Schema.Struct({
  n: Count,
  ...pick(StayView, "workflow", "step", "version"),
  pass: MaybeNumber,
  ...pick(StayView, "door"),
  at: MaybeNumber,
  ended: MaybeNumber,
  ms: about("Active time.", MaybeNumber),
  cost: MaybeNumber,
  ...pick(StayView, "did", "outcome"),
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
    status: optional(
      "Only agents with this `status` or `state`.",
      oneOf(...new Set([...WORDS, ...STATUSES, "pending"])),
    ),
  }),
  output: Schema.Struct({
    agents: Schema.Array(Agent),
    omitted: about("Agents that did not fit. Give `project` or `status` to see them.", Count),
  }),
  async answer({ project, status }, call) {
    const isWanted = (own: Status): boolean =>
      status === undefined ||
      status === own ||
      status === WORD_FOR[own] ||
      (status === "pending" && own === "starting");
    const { agents, more } = await call.ask((questions, caller) => questions.agents(project, isWanted, caller));
    // The engine gives those that matter most first, so the last are dropped.
    return new Bounded(agents.length, (limit) => ({
      agents: agents
        .slice(0, limit)
        .toSorted(({ view: a }, { view: b }) => (a.startedAt ?? 0) - (b.startedAt ?? 0) || (a.id < b.id ? -1 : 1))
        .map(agentOf),
      omitted: more + Math.max(0, agents.length - limit),
    }));
  },
});

export const summaryTool = tool({
  name: "get_agent_summary",
  title: "One agent",
  description:
    "One agent's status, the files that it wrote, and up to 100 of its latest stays in its workflow, oldest first.",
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
        ...Place.fields,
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
    const sum = (field: "activeMs" | "costUsd"): number | null => {
      const amount = total(within.map((visit) => visit[field]));
      return amount && Number(amount.toFixed(8));
    };
    const shown = (path: string): string => {
      const own = relative(view.project ?? "", path);
      return cut(own.startsWith("..") ? path : own);
    };
    const doing = view.subagents[0] ?? view.tool;
    const history = visits.map((visit, index) => stayOf(visit, index, doing));
    return new Bounded(MAX_STAYS, (limit) => ({
      ...agent,
      touchedFiles: files.slice(-limit).map(shown),
      workflow: agent.workflow && {
        ...agent.workflow,
        ms: sum("activeMs"),
        cost: sum("costUsd"),
        history: history.slice(-limit),
      },
    }));
  },
});
