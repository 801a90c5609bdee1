// Which projects have brakes. Every hook reads this, so it is JSON, and absent until a brake is set.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isMissing, reasonOf } from "../../base/errors.ts";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { foldersAround, isOnDisk, realPath } from "../../base/files/paths.ts";
import { asAmount, asObject, asText, parseObject } from "../../base/json.ts";
import { BRAKES, type Brakes, CAPS } from "../../domain/brake/brakes.ts";
import { identityOf, isRepository, locate } from "../../store/project/locate.ts";
import { carriesOn, displacedName, type Marks, marksOf } from "../../store/project/marks.ts";

interface Entry {
  readonly brakes: Brakes;
  /** Absent from an entry that was written by hand. */
  readonly marks?: Marks | undefined;
}

/** Each project's brakes, by the folder that it had when they were set. */
export type BrakeSettings = ReadonlyMap<string, Entry>;

export interface BrakedProject {
  readonly project: string;
  readonly brakes: Brakes;
}

const pathIn = (dataFolder: string): string => join(dataFolder, "brakes.json");
/** The marks have their own file, since a hook that still starts an older Escouade would reject them and not brake. */
const marksIn = (dataFolder: string): string => join(dataFolder, "brake-marks.json");

function entryIn(project: string, value: unknown, marks: unknown): Entry {
  const brakes = asObject(value);
  if (!brakes) throw new Error(`the entry of ${project} is not an object`);
  for (const [name, setting] of Object.entries(brakes)) {
    const isCap = CAPS.some((cap) => cap === name);
    if (!isCap && name !== "returns") throw new Error(`"${name}" of ${project} is none of ${BRAKES.join(", ")}`);
    if (isCap ? typeof setting !== "number" || asAmount(setting) === undefined : setting !== true)
      throw new Error(`"${name}" of ${project} must be ${isCap ? "a number of dollars above 0" : "true"}`);
  }
  const [identity, clone, origin, commit] = ["identity", "clone", "origin", "commit"].map((name) =>
    asText(asObject(marks)?.[name]),
  );
  return { brakes: brakes as Brakes, marks: marks ? { identity: identity ?? null, clone, origin, commit } : undefined };
}

export function readBrakeSettings(dataFolder: string): BrakeSettings {
  const path = pathIn(dataFolder);
  try {
    const projects = asObject(JSON.parse(readFileSync(path, "utf8").trim()));
    if (!projects) throw new Error("it is not a JSON object");
    const marks = existsSync(marksIn(dataFolder))
      ? parseObject(readFileSync(marksIn(dataFolder), "utf8").trim())
      : undefined;
    return new Map(
      Object.entries(projects).map(([project, value]) => [project, entryIn(project, value, marks?.[project])]),
    );
  } catch (error) {
    if (isMissing(error)) return new Map();
    const reason = error instanceof SyntaxError ? "it is not JSON" : reasonOf(error);
    throw new Error(`Cannot use ${path}: ${reason}. Correct it, or delete it and set the brakes again.`, {
      cause: error,
    });
  }
}

export function writeBrakeSettings(dataFolder: string, settings: BrakeSettings): void {
  const braked = [...settings].filter(([, { brakes }]) => Object.keys(brakes).length > 0);
  for (const [path, part] of [
    [marksIn(dataFolder), "marks"],
    [pathIn(dataFolder), "brakes"],
  ] as const) {
    const values = Object.fromEntries(braked.map(([project, entry]) => [project, entry[part]]));
    if (braked.length === 0) rmSync(path, { force: true });
    else writeAtomically(path, `${JSON.stringify(values, null, 2)}\n`);
  }
}

/** The path under which a folder's own entry is kept. */
function keyOf(settings: BrakeSettings, folder: string): string | undefined {
  const identity = identityOf(folder);
  const [same] = [...settings].find(([, { marks }]) => identity !== null && marks?.identity === identity) ?? [];
  if (same !== undefined) return same;
  const entry = settings.get(folder);
  if (entry && (!entry.marks || !isOnDisk(folder) || carriesOn(folder, entry.marks))) return folder;
  // A move to another disk leaves only what git records.
  const gone = [...settings].filter(([path, { marks }]) => marks?.clone !== undefined && !isOnDisk(path));
  const clone = gone.length > 0 ? marksOf(folder).clone : undefined;
  return gone.find(([, { marks }]) => marks?.clone === clone)?.[0];
}

/** Returns the settings with a project's brakes under the path that it has now. */
export function withBrakes(settings: BrakeSettings, { project, brakes }: BrakedProject): BrakeSettings {
  const changed = new Map(settings);
  const key = keyOf(settings, project);
  const held = settings.get(project);
  if (key !== undefined) changed.delete(key);
  // The project that had this path keeps its brakes, wherever it has gone.
  if (held?.marks && held.marks.identity !== identityOf(project) && key !== project)
    changed.set(displacedName(project, held.marks), held);
  return changed.set(project, { brakes, marks: isOnDisk(project) ? marksOf(project) : held?.marks });
}

/** A project's own brakes, else those of the nearest plain folder that holds it. */
export function brakedFor(settings: BrakeSettings, project: string): BrakedProject | undefined {
  for (const folder of settings.size > 0 ? foldersAround(project) : []) {
    const entry = folder === project || !isRepository(folder) ? settings.get(keyOf(settings, folder) ?? "") : undefined;
    if (entry) return { project: folder, brakes: entry.brakes };
  }
  return undefined;
}

/** The brakes that hold in a folder, such as a worktree. */
export function brakedAround(settings: BrakeSettings, folder: string, home: string): BrakedProject | undefined {
  return brakedFor(settings, locate(folder, null, { home: realPath(home), hasDefinitions: () => false }).project);
}
