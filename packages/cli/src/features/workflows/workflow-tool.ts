import { basename } from "node:path";
import { isActive, STATUSES } from "@escouade/engine/core";
import { type FollowedAgent, projectIdOf, workflowIdFrom, workflowSchemas } from "@escouade/engine/runtime";
import { Schema } from "effect";
import { about, bounded, MaybeNumber, MaybeText, projectArgument, tool } from "../../shell/mcp/tool.ts";

const { Workflow, Step, StateFile } = workflowSchemas;
const Count = Schema.NullOr(Schema.Struct({ done: Schema.Finite, total: Schema.Finite }));
const Who = { id: Schema.String, name: Schema.String, state: Schema.Literals(STATUSES) };

const Answer = Schema.Struct({
  project: Schema.String,
  projectId: Schema.String,
  readAt: Schema.Finite,
  workflows: Schema.Array(
    Schema.Struct({
      ...Workflow.fields,
      steps: Schema.Array(
        Schema.Struct({
          ...Step.fields,
          agentsHere: Schema.Array(
            Schema.Struct({
              ...Who,
              since: about("When it entered the step.", MaybeNumber),
              pass: about("Its run's nth stay in the step.", MaybeNumber),
            }),
          ),
        }),
      ),
      stateFiles: Schema.Array(
        Schema.Struct({
          ...StateFile.fields,
          exists: Schema.Boolean,
          says: Schema.NullOr(Schema.Struct({ phase: Count, checked: Count, status: MaybeText })),
        }),
      ),
    }),
  ),
  alone: about(
    "Commands and skills that are in no workflow.",
    Schema.Array(
      Schema.Struct({
        name: Schema.String,
        command: Schema.String,
        harness: MaybeText,
        repo: Schema.String,
        path: Schema.String,
        description: Schema.String,
      }),
    ),
  ),
  agentsElsewhere: about(
    "Agents that follow a workflow and are on none of its steps.",
    Schema.Array(Schema.Struct({ ...Who, workflow: Schema.String, outside: Schema.Boolean, since: MaybeNumber })),
  ),
  omitted: about("What did not fit.", Schema.Struct({ workflows: Schema.Natural, alone: Schema.Natural })),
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
    const manned = workflows.map((workflow) => ({
      ...workflow,
      steps: workflow.steps.map((step) => ({ ...step, agentsHere: on(step) })),
    }));
    const isManned = ({ steps }: (typeof manned)[number]): boolean => steps.some((step) => step.agentsHere.length > 0);
    return bounded(256, (limit) => {
      // Lone commands give way long before workflows do, and workflows with agents last.
      const kept = manned.toSorted((a, b) => Number(isManned(b)) - Number(isManned(a))).slice(0, limit);
      const lone = alone.slice(0, Math.floor(limit ** 2 / 512));
      return {
        project: basename(project),
        projectId: projectIdOf(project),
        readAt,
        workflows: manned.filter((workflow) => kept.includes(workflow)),
        alone: lone,
        agentsElsewhere: on(undefined),
        omitted: { workflows: manned.length - kept.length, alone: alone.length - lone.length },
      };
    });
  },
});
