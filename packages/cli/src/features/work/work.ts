import { rangesOf } from "@escouade/engine/core";
import { joinRuns, joinWork, markWork, splitRun, splitWork } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { didYouMean, UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";

const MARKS = ["review", "check", "correction", "none"] as const;
const NUMBERS = "from `escouade replay WORK --turns`";

const opening = (ids: readonly string[]): string[] => ids.map((id) => `  escouade replay ${id}`);

function turnsIn(text: string): number[] {
  const [, from, to = from] = /^(\d{1,5})(?:-(\d{1,5}))?$/.exec(text) ?? [];
  const length = Number(to) - Number(from) + 1;
  if (length > 0) return Array.from({ length }, (_, index) => Number(from) + index);
  throw new UsageError(`TURN is a number ${NUMBERS}, or a range such as 3-5, not "${text}".`);
}

export const splitCommand: Handler = async (input) => {
  const [work = "", turn = ""] = input.operands;
  if (!/^\d{1,9}$/.test(turn)) throw new UsageError(`TURN is a number ${NUMBERS}, not "${turn}".`);
  const result = await runOnDisk(splitWork(projectFolder(input), work, Number(turn)));
  return { json: result, text: () => ["They are now two pieces of work:", ...opening(result.work)] };
};

export const joinCommand: Handler = async (input) => {
  const [one = "", other = ""] = input.operands;
  const result = await runOnDisk(joinWork(projectFolder(input), one, other));
  return { json: result, text: () => ["They are now one piece of work:", ...opening(result.work)] };
};

export const markCommand: Handler = async (input) => {
  const [work = "", ...rest] = input.operands;
  const word = rest.pop() ?? "";
  const mark = MARKS.find((one) => one === word);
  if (!mark)
    throw new UsageError(
      `CAUSE comes last, and is one of ${MARKS.join(", ")}, not "${word}".${didYouMean(word, MARKS)}`,
    );
  const turns = [...new Set(rest.flatMap((list) => list.split(",")).flatMap(turnsIn))].sort((a, b) => a - b);
  const marking = markWork(projectFolder(input), work, turns, mark === "none" ? null : mark);
  const result = await runOnDisk(marking);
  const which = turns.length === 1 ? `Turn ${turns[0]} now counts` : `Turns ${rangesOf(turns)} now count`;
  const verdict = mark === "none" ? "no rework" : `rework (${mark})`;
  return { json: result, text: () => [`${which} as ${verdict}:`, ...opening(result.work)] };
};

export const splitRunCommand: Handler = async (input) => {
  const [run = "", stay = ""] = input.operands;
  if (!/^\d{1,9}$/.test(stay))
    throw new UsageError(`STAY is a number from the first column of \`escouade replay RUN\`, not "${stay}".`);
  const result = await runOnDisk(splitRun(projectFolder(input), run, Number(stay)));
  return { json: result, text: () => ["They are now two runs:", ...opening(result.runs)] };
};

export const joinRunsCommand: Handler = async (input) => {
  const [one = "", other = ""] = input.operands;
  const result = await runOnDisk(joinRuns(projectFolder(input), one, other));
  return { json: result, text: () => ["They are now one run:", ...opening(result.runs)] };
};
