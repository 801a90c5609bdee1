// Reads a mission's file into a mission that can be stood up. A mistake is thrown, with its line and its fix.
import { dirname, join, resolve } from "node:path";
import { isMissing } from "../../base/errors.ts";
import { statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import type { YamlPath } from "../../base/files/yaml-file.ts";
import { noSuchHarness } from "../../domain/agent/harnesses.ts";
import type { Mission } from "../../domain/squad/mission.ts";
import { explained, FieldError } from "../reading/errors.ts";
import { isMarkdown, MAX_FILE_BYTES } from "../reading/files.ts";
import { parseYaml } from "../reading/lenient-yaml.ts";
import type { LookupFolders } from "./archetypes.ts";
import { assemble } from "./assemble.ts";
import { GivenMission, type MissionSource } from "./format.ts";
import { sourceOfMarkdown } from "./from-markdown.ts";

export interface ReadOptions extends LookupFolders {
  /** Where a relative path starts. */
  readonly folder: string;
  /** The harness for a mission that names none. */
  readonly harness?: string | undefined;
  /** The harnesses that the mission may name. By default it may name any. */
  readonly runnable?: readonly string[];
}

const NO_FILE = "there is no such file. `escouade squad init NAME` writes one";

function fileAt(name: string, folder: string): { name: string; text: string } {
  const read = () => ({ name, text: readText(resolve(folder, name), MAX_FILE_BYTES) });
  return explained(read, (reason, error) => `Cannot read ${name}: ${isMissing(error) ? NO_FILE : reason}.`);
}

function sourceAt(path: string, options: ReadOptions): MissionSource {
  const mission = fileAt(path, options.folder);
  if (!isMarkdown(path)) return parseYaml(GivenMission, mission.text, path);
  const beside = join(dirname(path), "tasks.md");
  const tasks = statOf(resolve(options.folder, beside)) ? fileAt(beside, options.folder) : undefined;
  return sourceOfMarkdown(mission, tasks, options);
}

function checkHarnesses(given: GivenMission, runnable: readonly string[]): void {
  const check = (path: YamlPath, harness: string | undefined): void => {
    if (harness !== undefined && !runnable.includes(harness))
      throw new FieldError([...path, "harness"], `${noSuchHarness(harness, runnable)}.`);
  };
  check([], given.harness);
  check(["forge"], given.forge?.harness);
  for (const [index, { harness }] of given.teammates.entries()) check(["teammates", index], harness);
}

export function readMission(path: string, options: ReadOptions): Mission {
  const { given, placeOf } = sourceAt(path, options);
  try {
    if (options.runnable) checkHarnesses(given, options.runnable);
    return assemble(given, options, options.harness);
  } catch (error) {
    throw error instanceof FieldError ? new Error(`${placeOf(error.path)}: ${error.message}`, { cause: error }) : error;
  }
}
