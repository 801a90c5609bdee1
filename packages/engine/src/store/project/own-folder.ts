// The folder in which this machine keeps its own files about a project.
import { basename, join } from "node:path";
import { digest } from "../../base/text/hash.ts";

const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/;

export function slugOf(id: string): string {
  const plain = id.toLowerCase().replace(/[^a-z0-9._]+/g, "-");
  const slug = plain
    .replace(/^[-.]+/, "")
    .slice(0, 80)
    .replace(/[-.]+$/, "");
  return slug.replace(DEVICE, "$&-workflow") || "workflow";
}

export const ownFolderOf = (project: string, dataFolder: string): string =>
  join(dataFolder, "projects", `${slugOf(basename(project))}-${digest(project)}`);
