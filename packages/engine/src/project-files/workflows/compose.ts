// Makes a workflow from the lone commands that a person names.

import { doorKey } from "../../domain/workflow/graph.ts";
import type { Workflow } from "../../domain/workflow/schema.ts";
import type { LoneCommand } from "../discovery/discovery.ts";
import type { ProjectWorkflows } from "./read-workflows.ts";

function loneCommand({ alone, merged: kept }: ProjectWorkflows, wanted: string): LoneCommand {
  const isIt = ({ name }: { readonly name: string }): boolean => doorKey(name) === doorKey(wanted);
  const owner = kept.find(({ workflow }) => workflow.doors.some(isIt))?.workflow;
  const found = alone.find(isIt);
  if (found && owner?.repo !== found.repo) return found;
  throw new Error(
    owner
      ? `"${wanted}" is already a door of "${owner.name}". Add the others to that with \`escouade workflows add\`.`
      : `There is no lone command "${wanted}". \`escouade workflows\` lists them.`,
  );
}

export function composeWorkflow(
  reading: ProjectWorkflows,
  wanted: readonly string[],
  given: string | undefined,
): Workflow {
  const commands = [...new Set(wanted.map((name) => loneCommand(reading, name)))];
  const [first, second] = commands;
  if (!first || !second) throw new Error("A workflow has at least two steps. Give two different commands.");
  const name = given ?? first.name;
  const composed = workflowOfCommands(first, commands, name);
  if (reading.merged.some(({ workflow }) => workflow.id === composed.id || workflow.name === name))
    throw new Error(`There is already a workflow "${name}". Give another name with --as.`);
  return composed;
}

/** A workflow in which each command leads to the next. */
export function workflowOfCommands(
  { harness, repo }: LoneCommand,
  commands: readonly LoneCommand[],
  name: string,
): Workflow {
  return {
    id: `${repo}|${harness ?? ""}|${name}`,
    name,
    kind: "cycle",
    harness,
    repo,
    doors: commands.map(({ name: door, command, path, description }, index) => ({
      name: door,
      command,
      kind: path.endsWith("/SKILL.md") ? "skill" : "command",
      scope: /^(?:[~/]|[a-z]:)/i.test(path) ? "user" : "project",
      path,
      description,
      role: index === 0 ? "entry" : "step",
      enters: [door],
    })),
    steps: commands.map(({ name: step, command, path, description }, order) => ({
      name: step,
      command,
      order,
      description,
      path,
      agents: [],
      reads: [],
      writes: [],
    })),
    transitions: commands.flatMap(({ name: from }, index) => {
      const to = commands[index + 1]?.name;
      return to === undefined ? [] : [{ from, to, back: false, condition: null, max: null }];
    }),
    stateFiles: [],
    exit: null,
    promptLoop: null,
  };
}
