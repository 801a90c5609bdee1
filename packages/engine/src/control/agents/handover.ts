// An agent gets the environment of whoever spawned it. That may hold keys, so it never enters the journal.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { statOf } from "../../base/files/paths.ts";
import { namesIn } from "../../base/files/private-files.ts";
import { parseObject } from "../../base/json.ts";
import type { Host } from "../../harness/kit/host.ts";

/** A spawner records its work right after it has handed over. */
const STALE_MS = 10 * 60_000;

const folderIn = (dataFolder: string): string => join(dataFolder, "launches");
const pathOf = (dataFolder: string, delegation: string): string => join(folderIn(dataFolder), `${delegation}.env`);

export function handOver(dataFolder: string, delegation: string, { env }: Host): void {
  writeAtomically(pathOf(dataFolder, delegation), JSON.stringify(env));
}

/** The file goes as soon as it is read. After a crash there is none, and the supervisor's own environment serves. */
export function takeOver(dataFolder: string, delegation: string): Host["env"] | undefined {
  const path = pathOf(dataFolder, delegation);
  try {
    return parseObject(readFileSync(path, "utf8")) as Host["env"] | undefined;
  } catch {
    return undefined;
  } finally {
    rmSync(path, { force: true });
  }
}

/** Removes what was handed over by a spawner that died before it recorded anything. Call it when no work is left. */
export function dropStaleHandovers(dataFolder: string, now: number): void {
  for (const name of namesIn(folderIn(dataFolder))) {
    const path = join(folderIn(dataFolder), name);
    if (now - (statOf(path)?.mtimeMs ?? now) > STALE_MS) rmSync(path, { force: true });
  }
}
