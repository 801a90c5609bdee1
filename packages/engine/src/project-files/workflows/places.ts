// Where a project's workflow files go, and what they are called.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { statOf } from "../../base/files/paths.ts";
import { parseObject } from "../../base/json.ts";
import { ownFolderOf } from "../../store/project/own-folder.ts";

export type Place = "repository" | "machine";

export interface WorkflowFolders extends Readonly<Record<Place, string>> {
  /** Where the repository's own workflows are kept. */
  readonly setting: Place;
}

/** The extras end in `.json`, so that no other program takes them for a workflow. */
export const extrasPathOf = (path: string): string => path.replace(/\.ya?ml$/, ".extras.json");

const settingsPathOf = (machine: string): string => join(dirname(machine), "settings.json");

export const sharedFolderOf = (root: string): string => join(root, ".escouade", "workflows");

export function workflowFoldersOf(project: string, dataFolder: string): WorkflowFolders {
  const machine = join(ownFolderOf(project, dataFolder), "workflows");
  const path = settingsPathOf(machine);
  // A settings file that is unclear must never lead to writing in the repository.
  const isShared = !statOf(path) || parseObject(readFileSync(path, "utf8"))?.workflows === "repository";
  return { repository: sharedFolderOf(project), machine, setting: isShared ? "repository" : "machine" };
}

export function saveSetting({ machine }: WorkflowFolders, place: Place): void {
  writeAtomically(settingsPathOf(machine), `${JSON.stringify({ workflows: place })}\n`);
}
