// Lists patterns, and makes a team's members from one.

import { reasonOf } from "../../base/errors.ts";
import type { Problem } from "../../harness/kit/contract.ts";
import { type EditableFile, findEditable, textOf } from "../overridable.ts";
import { fill, type Inputs } from "./fill.ts";
import { type Pattern, parsePattern } from "./format.ts";
import type { AgentDefinition } from "./member.ts";

interface ListedPattern extends EditableFile {
  readonly description: string;
  readonly inputs: readonly {
    readonly name: string;
    readonly description: string;
    readonly isList: boolean;
    /** Null for one that must be given. */
    readonly default: string | null;
  }[];
}

const read = (file: EditableFile, runnable?: readonly string[]): Pattern =>
  parsePattern(textOf(file), { mayGrant: file.origin !== "project", runnable });

function listed(file: EditableFile): ListedPattern {
  const { description = "", inputs = {}, members } = read(file);
  return {
    ...file,
    description,
    inputs: Object.entries(inputs).map(([name, input]) => ({
      name,
      description: input.description,
      isList: members.some(({ each }) => each === name),
      default: input.default ?? null,
    })),
  };
}

export function listPatterns(dataFolder: string, project: string): { patterns: ListedPattern[]; problems: Problem[] } {
  const { files, problems } = findEditable("patterns", dataFolder, project);
  const patterns: ListedPattern[] = [];
  for (const file of files) {
    try {
      patterns.push(listed(file));
    } catch (error) {
      problems.push({ path: file.path, reason: reasonOf(error) });
    }
  }
  return { patterns, problems };
}

function membersFrom(path: string, pattern: () => Pattern, inputs: Inputs): AgentDefinition[] {
  try {
    return fill(pattern(), inputs);
  } catch (error) {
    throw new Error(`Cannot make a team from ${path}: ${reasonOf(error)}.`, { cause: error });
  }
}

export function membersOfPattern(
  dataFolder: string,
  project: string,
  name: string,
  inputs: Inputs,
  runnable?: readonly string[],
): AgentDefinition[] {
  const { files, problems } = findEditable("patterns", dataFolder, project);
  // It may hold the one that was meant.
  for (const { path, reason } of problems) throw new Error(`Cannot read ${path}: ${reason}.`);
  const file = files.find((one) => one.name === name);
  if (!file) throw new Error(`No pattern is named "${name}". There are ${files.map((one) => one.name).join(", ")}.`);
  return membersFrom(file.path, () => read(file, runnable), inputs);
}

/** A team file, or a pattern that its user names by path. */
export const membersIn = (
  text: string,
  path: string,
  inputs: Inputs = {},
  runnable?: readonly string[],
): AgentDefinition[] => membersFrom(path, () => parsePattern(text, { mayGrant: true, runnable }), inputs);
