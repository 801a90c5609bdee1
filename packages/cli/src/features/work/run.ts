import { joinRuns, splitRun } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";

const opening = (runs: readonly string[]): string[] => runs.map((id) => `  escouade replay ${id}`);

export const splitCommand: Handler = async (input) => {
  const [run = "", stay = ""] = input.operands;
  if (!/^\d{1,9}$/.test(stay))
    throw new UsageError(`STAY is a number from the first column of \`escouade replay RUN\`, not "${stay}".`);
  const result = await runOnDisk(splitRun(projectFolder(input), run, Number(stay)));
  return { json: result, text: () => ["They are now two runs:", ...opening(result.runs)] };
};

export const joinCommand: Handler = async (input) => {
  const [one = "", other = ""] = input.operands;
  const result = await runOnDisk(joinRuns(projectFolder(input), one, other));
  return { json: result, text: () => ["They are now one run:", ...opening(result.runs)] };
};
