// Lists patterns, and makes a team's members from one.

import { reasonOf } from "../../base/errors.ts";
import { explained } from "../reading/errors.ts";
import { allOverridable, listOverridable, type OverridableFile, textOf } from "../reading/overridable.ts";
import { fill, type Inputs } from "./fill.ts";
import { type Pattern, parsePattern } from "./format.ts";
import type { AgentDefinition } from "./member.ts";

const read = (file: OverridableFile, runnable?: readonly string[]): Pattern =>
  parsePattern(textOf(file), file.origin !== "project", runnable);

function listed(file: OverridableFile) {
  const { description = "", inputs = {}, members } = read(file);
  return {
    ...file,
    description,
    inputs: Object.entries(inputs).map(([name, input]) => ({
      name,
      description: input.description,
      isList: members.some(({ each }) => each === name),
      /** Null for an input that must be given. */
      default: input.default ?? null,
    })),
  };
}

export function listPatterns(dataFolder: string, project: string) {
  const { files, problems } = listOverridable("patterns", dataFolder, project);
  const patterns: ReturnType<typeof listed>[] = [];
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
  const reword = (reason: string) => `Cannot make a team from ${path}: ${reason}.`;
  return explained(() => fill(pattern(), inputs), reword);
}

export function membersOfPattern(
  dataFolder: string,
  project: string,
  name: string,
  inputs: Inputs,
  runnable?: readonly string[],
): AgentDefinition[] {
  const files = allOverridable("patterns", dataFolder, project);
  const file = files.find((one) => one.name === name);
  if (!file) throw new Error(`No pattern is named "${name}". There are ${files.map((one) => one.name).join(", ")}.`);
  return membersFrom(file.path, () => read(file, runnable), inputs);
}

/** Makes the members of a team file, or of a pattern that the user names by its path. */
export const membersIn = (
  text: string,
  path: string,
  inputs: Inputs = {},
  runnable?: readonly string[],
): AgentDefinition[] => membersFrom(path, () => parsePattern(text, true, runnable), inputs);
