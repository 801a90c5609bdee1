import { basename } from "node:path";
import { isActive } from "@escouade/engine/core";
import {
  AgentView,
  about,
  Count,
  Figure,
  Flag,
  listOf,
  MaybeNumber,
  MaybeText,
  Position,
  pick,
  StateFile,
  StateProgress,
  Status,
  Step,
  Text,
  Workflow,
} from "@escouade/engine/documents";
import { type FollowedAgent, projectIdOf, workflowIdFrom } from "@escouade/engine/runtime";
import { Schema } from "effect";
import { projectArgument } from "../../shell/mcp/arguments.ts";
import { Bounded, tool } from "../../shell/mcp/tool.ts";

const WHO = { ...pick(AgentView, "id", "name"), state: Status };
const Here = Schema.Struct({
  ...WHO,
  since: about("When it entered the step.", MaybeNumber),
  ...pick(Position, "pass"),
});
const Says = Schema.Struct({ ...StateProgress.fields, status: MaybeText });

const Answer = Schema.Struct({
  project: Text,
  projectId: Text,
  readAt: Figure,
  workflows: listOf({
    ...Workflow.fields,
    steps: listOf({ ...Step.fields, agentsHere: Schema.Array(Here) }),
    stateFiles: listOf({ ...StateFile.fields, exists: Flag, says: Schema.NullOr(Says) }),
  }),
  alone: about(
    "Commands and skills that are in no workflow.",
    listOf({ name: Text, command: Text, harness: MaybeText, repo: Text, path: Text, description: Text }),
  ),
  agentsElsewhere: about(
    "Agents that follow a workflow and are on none of its steps.",
    listOf({ ...WHO, workflow: Text, outside: Flag, since: MaybeNumber }),
  ),
  omitted: about("What did not fit.", Schema.Struct({ workflows: Count, alone: Count })),
});

/** A session that was closed, or whose run another has taken on, is in no step any more. */
const isPresent = ({ view: { status, workflow, spawned } }: FollowedAgent): boolean =>
  workflow !== null && status !== "done" && !spawned?.endedAt && (isActive(status) || !workflow.isLeftBehind);

export const workflowTool = tool({
  name: "get_workflow",
  title: "Workflows of a project",
  description:
    "A project's workflows: their doors, their steps with the agents on each now, their returns with condition and maximum, and what their state files say.",
  isReadOnly: true,
  input: Schema.Struct({ project: projectArgument("your own") }),
  output: Answer,
  async answer(input, call) {
    const { project, readAt, workflows, alone, agents } = await call.ask(({ workflow }, caller) =>
      workflow(input.project, caller),
    );
    const present = agents.filter(isPresent).map((agent) => {
      const { id, name, status, workflow: position } = agent.view;
      const workflow = workflows.find((one) => one.id === workflowIdFrom(project, agent));
      const step = workflow?.steps.find((one) => one.name === position?.step);
      const { since = null, pass = null, name: workflowName = "" } = position ?? {};
      return {
        step,
        who: { id, name, state: status, since, pass, workflow: workflowName, outside: position?.step === null },
      };
    });
    const on = (step: unknown) => present.filter((agent) => agent.step === step).map(({ who }) => who);
    const withAgents = workflows.map((workflow) => ({
      ...workflow,
      steps: workflow.steps.map((step) => ({ ...step, agentsHere: on(step) })),
    }));
    const hasAgents = ({ steps }: (typeof withAgents)[number]): boolean =>
      steps.some((step) => step.agentsHere.length > 0);
    return new Bounded(256, (limit) => {
      // To fit, lone commands are dropped first, then workflows, and workflows with agents last.
      const kept = withAgents.toSorted((a, b) => Number(hasAgents(b)) - Number(hasAgents(a))).slice(0, limit);
      const lone = alone.slice(0, Math.floor(limit ** 2 / 512));
      return {
        project: basename(project),
        projectId: projectIdOf(project),
        readAt,
        workflows: withAgents.filter((workflow) => kept.includes(workflow)),
        alone: lone,
        agentsElsewhere: on(undefined),
        omitted: { workflows: withAgents.length - kept.length, alone: alone.length - lone.length },
      };
    });
  },
});
