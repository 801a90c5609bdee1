// From a mission's file to a mission that can be stood up. A mistake is thrown, with its line and its fix.
import { dirname, join, resolve } from "node:path";
import { isMissing } from "../../base/errors.ts";
import { statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import type { Path } from "../../base/files/yaml-file.ts";
import { noSuchHarness } from "../../domain/agent/harnesses.ts";
import type { Mission } from "../../domain/squad/mission.ts";
import { explained, FieldError } from "../reading/errors.ts";
import { isMarkdown, MAX_FILE_BYTES } from "../reading/files.ts";
import { parseYaml } from "../reading/lenient-yaml.ts";
import type { Places } from "./archetypes.ts";
import { assemble } from "./assemble.ts";
import { GivenMission, type Source } from "./format.ts";
import { sourceOfMarkdown } from "./from-markdown.ts";

interface Setting extends Places {
  /** Where a relative path starts. */
  readonly folder: string;
  /** For a mission that names none. */
  readonly harness?: string | undefined;
  /** The harnesses that it may name. By default, any. */
  readonly runnable?: readonly string[];
}

const NO_FILE = "there is no such file. `escouade squad init NAME` writes one";

function fileAt(name: string, folder: string): { name: string; text: string } {
  const read = () => ({ name, text: readText(resolve(folder, name), MAX_FILE_BYTES) });
  return explained(read, (reason, error) => `Cannot read ${name}: ${isMissing(error) ? NO_FILE : reason}.`);
}

function sourceAt(path: string, setting: Setting): Source {
  const mission = fileAt(path, setting.folder);
  if (!isMarkdown(path)) return parseYaml(GivenMission, mission.text, path);
  const beside = join(dirname(path), "tasks.md");
  const tasks = statOf(resolve(setting.folder, beside)) ? fileAt(beside, setting.folder) : undefined;
  return sourceOfMarkdown(mission, tasks, setting);
}

function checkHarnesses(given: GivenMission, runnable: readonly string[]): void {
  const check = (path: Path, harness: string | undefined): void => {
    if (harness !== undefined && !runnable.includes(harness))
      throw new FieldError([...path, "harness"], `${noSuchHarness(harness, runnable)}.`);
  };
  check([], given.harness);
  check(["forge"], given.forge?.harness);
  for (const [index, { harness }] of given.teammates.entries()) check(["teammates", index], harness);
}

export function readMission(path: string, setting: Setting): Mission {
  const { given, placeOf } = sourceAt(path, setting);
  try {
    if (setting.runnable) checkHarnesses(given, setting.runnable);
    return assemble(given, setting, setting.harness);
  } catch (error) {
    throw error instanceof FieldError ? new Error(`${placeOf(error.path)}: ${error.message}`, { cause: error }) : error;
  }
}
