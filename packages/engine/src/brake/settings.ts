// Which projects have brakes. Every hook reads this, so it is JSON, and absent until a brake is set.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isMissing, reasonOf } from "../adapter/files.ts";
import { asAmount, asObject } from "../adapter/json.ts";
import { writeAtomically } from "../installation/private-files.ts";
import { locate, realPath } from "../project/locate.ts";
import { scopeAround } from "../project/scope.ts";
import { BRAKES, type Brakes, CAPS } from "./brakes.ts";

/** By the project's folder. */
export type BrakeSettings = ReadonlyMap<string, Brakes>;

export interface Braked {
  readonly project: string;
  readonly brakes: Brakes;
}

const pathIn = (dataFolder: string): string => join(dataFolder, "brakes.json");

function brakesIn(project: string, value: unknown): Brakes {
  const brakes = asObject(value);
  if (!brakes) throw new Error(`the entry of ${project} is not an object`);
  for (const [name, setting] of Object.entries(brakes)) {
    const isCap = CAPS.some((cap) => cap === name);
    if (!isCap && name !== "returns") throw new Error(`"${name}" of ${project} is none of ${BRAKES.join(", ")}`);
    if (isCap ? typeof setting !== "number" || asAmount(setting) === undefined : setting !== true)
      throw new Error(`"${name}" of ${project} must be ${isCap ? "a number of dollars above 0" : "true"}`);
  }
  return brakes as Brakes;
}

export function readBrakeSettings(dataFolder: string): BrakeSettings {
  const path = pathIn(dataFolder);
  try {
    const projects = asObject(JSON.parse(readFileSync(path, "utf8").trim()));
    if (!projects) throw new Error("it is not a JSON object");
    return new Map(Object.entries(projects).map(([project, value]) => [project, brakesIn(project, value)]));
  } catch (error) {
    if (isMissing(error)) return new Map();
    const reason = error instanceof SyntaxError ? "it is not JSON" : reasonOf(error);
    throw new Error(`Cannot use ${path}: ${reason}. Correct it, or delete it and set the brakes again.`, {
      cause: error,
    });
  }
}

export function writeBrakeSettings(dataFolder: string, settings: BrakeSettings): void {
  const braked = [...settings].filter(([, brakes]) => Object.keys(brakes).length > 0);
  if (braked.length === 0) rmSync(pathIn(dataFolder), { force: true });
  else writeAtomically(pathIn(dataFolder), `${JSON.stringify(Object.fromEntries(braked), null, 2)}\n`);
}

/** A project's own brakes, else those of the nearest plain folder that holds it. */
export function brakedFor(settings: BrakeSettings, project: string): Braked | undefined {
  const [nearest] = [...settings]
    .filter(([root]) => scopeAround(root)(project))
    .sort(([a], [b]) => b.length - a.length);
  return nearest && { project: nearest[0], brakes: nearest[1] };
}

/** The brakes that hold in a folder, such as a worktree. */
export function brakedAround(settings: BrakeSettings, folder: string, home: string): Braked | undefined {
  return brakedFor(settings, locate(folder, null, { home: realPath(home), hasDefinitions: () => false }).project);
}
