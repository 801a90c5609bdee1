import { relative, resolve } from "node:path";
import { printable, type Workflow } from "@escouade/engine/core";
import {
  correctWorkflow,
  createWorkflow,
  deleteWorkflow,
  keepWorkflows,
  type WorkflowEdit,
} from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Handler, Input, Outcome } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import { wrap } from "../../shell/terminal/text.ts";
import { commandOf, flag, maxOf, nameOf, namesIn, signalOf } from "./correction-arguments.ts";

const said = (text: string): string[] => wrap(text, screenOf(process.stdout, process.env).width, "  ");

/** The path is not wrapped, so that it can be copied. */
function pathLine(input: Input, verb: string, path: string): string {
  const near = relative(resolve(projectFolder(input)), path);
  return `${verb} ${printable(near.startsWith("..") ? path : near)}`;
}

function outline({ name, steps, transitions }: Workflow): string[] {
  const way = steps.map((step, index) => {
    const before = steps[index - 1];
    return `${before ? (before.order === step.order ? " | " : " → ") : ""}${step.name}`;
  });
  const returns = transitions
    .filter(({ back }) => back)
    .map(({ from, to, max }) => `${from} → ${to}${max === null ? "" : ` (at most ${max})`}`);
  return [...said(`${name}: ${way.join("")}`), ...(returns.length > 0 ? said(`Returns: ${returns.join(", ")}`) : [])];
}

function report(input: Input, result: Effect.Success<ReturnType<typeof correctWorkflow>>): Outcome {
  const { workflow, dismissed, written, warnings } = result;
  return {
    json: result,
    text: () => [
      ...(workflow && dismissed
        ? said(`${workflow.name} is dismissed. \`escouade workflows restore\` brings it back.`)
        : []),
      ...(workflow && !dismissed ? outline(workflow) : []),
      ...(written.length > 0 ? written.map((path) => pathLine(input, "Updated", path)) : ["Nothing had to change."]),
    ],
    warnings,
  };
}

const correcting =
  (editOf: (operands: readonly string[], input: Input) => WorkflowEdit): Handler =>
  async (input) => {
    const program = correctWorkflow(projectFolder(input), input.value("workflow"), editOf(input.operands, input));
    return report(input, await runOnDisk(program));
  };

const create: Handler = async (input) => {
  const program = createWorkflow(projectFolder(input), namesIn(input.operands[0] ?? ""), flag(input, "as", nameOf));
  return report(input, await runOnDisk(program));
};

const deleteFile: Handler = async (input) => {
  const result = await runOnDisk(deleteWorkflow(projectFolder(input), input.value("workflow")));
  const note = `${result.name} is still read from its commands, and may be saved again. To stop following it, use \`escouade workflows dismiss\`.`;
  return {
    json: result,
    text: () => [
      ...result.deleted.map((path) => pathLine(input, "Deleted", path)),
      ...(result.isDiscovered ? said(note) : []),
    ],
    warnings: result.warnings,
  };
};

const keep: Handler = async (input) => {
  const [place] = input.operands;
  if (place !== "repository" && place !== "machine")
    throw new UsageError(`Write repository or machine, not "${place}".`);
  const result = await runOnDisk(keepWorkflows(projectFolder(input), place));
  return {
    json: result,
    text: () => [
      `This project's workflows are kept ${place === "machine" ? "on this machine" : "in the repository"}.`,
      ...result.written.map((path) => pathLine(input, "Updated", path)),
    ],
    warnings: result.warnings,
  };
};

export const HANDLERS = {
  rename: correcting(([step = "", name = ""]) => ({ kind: "rename", step, name: nameOf(name) })),
  merge: correcting(([step = "", other = ""], input) => ({
    kind: "merge",
    step,
    other,
    name: flag(input, "as", nameOf),
  })),
  order: correcting(([steps = ""]) => ({ kind: "order", steps: namesIn(steps) })),
  add: correcting(([name = ""], input) => ({
    kind: "add",
    name: nameOf(name.replace(/^[/$]/, "")),
    command: flag(input, "command", commandOf),
    after: input.value("after"),
  })),
  remove: correcting(([step = ""]) => ({ kind: "remove", step })),
  signal: correcting(([step = ""], input) => ({ kind: "signal", step, signal: signalOf(input) })),
  link: correcting(([from = "", to = ""]) => ({ kind: "link", from, to })),
  max: correcting(([from = "", to = "", max = ""]) => ({ kind: "max", from, to, max: maxOf(max) })),
  dismiss: correcting(() => ({ kind: "dismiss" })),
  restore: correcting(() => ({ kind: "restore" })),
  create,
  delete: deleteFile,
  keep,
} satisfies Record<string, Handler>;
