import { explain, explainableNames, type Survey, survey } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { didYouMean } from "../../shell/arguments/usage-error.ts";
import { projectFolder } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { explanationView } from "./views/explanation.ts";

const MAX_SUGGESTED = 5;

function unknownName(found: Survey, name: string): Error {
  const names = explainableNames(found);
  const bare = name.toLowerCase().replace(/^[/$]/, "");
  // People leave out a family's prefix, which is more than a slip of a letter or two.
  const longer = names.filter((known) => known.toLowerCase().includes(bare)).slice(0, MAX_SUGGESTED);
  const near = longer.length > 0 ? ` Did you mean ${longer.join(" or ")}?` : didYouMean(bare, names);
  return new Error(`No step or command is called "${name}".${near || " `escouade workflows` lists them."}`);
}

export const explainCommand: Handler = async (input) => {
  const [name = "", to] = input.operands;
  const found = await runOnDisk(survey(projectFolder(input), "none"));
  const unknown = input.operands.find((operand) => explain(found, operand).length === 0);
  if (unknown !== undefined) throw unknownName(found, unknown);
  const explanations = explain(found, name, to);
  const { warnings } = found;
  return {
    json: { explanations, warnings },
    text: (screen) => explanationView(explanations, screen),
    warnings,
  };
};
