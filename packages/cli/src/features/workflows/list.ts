import { type CountedWorkflow, type Survey, survey } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { didYouMean, UsageError } from "../../shell/arguments/usage-error.ts";
import { verbsOf } from "../../shell/arguments/verbs.ts";
import { projectFolder } from "../../shell/engine.ts";
import { thisHost } from "../../shell/host.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { CORRECTION_COMMANDS } from "./correction-commands.ts";
import { withoutDoubts } from "./views/layout.ts";
import { mermaidView } from "./views/mermaid.ts";
import { withCommands } from "./views/proposals.ts";
import { surveyView } from "./views/survey.ts";

function workflowsCalled({ workflows }: Survey, wanted: string): CountedWorkflow[] {
  const found = workflows.filter(({ id, name }) => id === wanted || name.toLowerCase() === wanted.toLowerCase());
  if (found.length > 0) return found;
  const names = [...new Set(workflows.map(({ name }) => name))];
  const near = didYouMean(wanted, names);
  const verb = near === "" ? didYouMean(wanted, ["explain", ...verbsOf("workflows", CORRECTION_COMMANDS).keys()]) : "";
  if (verb !== "") throw new UsageError(`"${wanted}" is neither a workflow nor a verb of \`workflows\`.${verb}`);
  const known = names.length > 0 ? `It has ${names.join(", ")}.` : "It has none.";
  throw new Error(`The project has no workflow "${wanted}".${near || ` ${known}`}`);
}

export const workflowsCommand: Handler = async (input) => {
  const [wanted] = input.operands;
  const folder = projectFolder(input);
  const whole = await runOnDisk(survey(folder, input.has("save") ? "start" : "refresh"));
  const isWhole = wanted === undefined;
  const workflows = isWhole ? whole.workflows : workflowsCalled(whole, wanted);
  const alone = isWhole ? whole.alone : [];
  const proposals = withCommands(whole, input.value("project")).filter(
    (proposal) => isWhole || (proposal.kind === "link" && workflows.some(({ id }) => id === proposal.workflow)),
  );
  const { written, warnings, labels } = whole;
  const inFull = !isWhole || input.has("full");
  const mermaid = input.has("mermaid") ? mermaidView(inFull ? workflows : workflows.map(withoutDoubts)) : undefined;
  const options = { inFull, saves: input.has("save") };
  return {
    json: { workflows, alone, proposals, written, warnings, mermaid: mermaid?.join("\n") },
    text: (screen) =>
      mermaid ??
      surveyView({ ...whole, workflows, alone }, proposals, options, { screen, home: thisHost().home, labels }),
    warnings,
  };
};
