import { isWithin } from "../../base/files/paths.ts";
import { isRepository } from "./locate.ts";

/** Which projects a question is about. */
export type Scope = (project: string | null) => boolean;

/** A repository is a project by itself. A plain folder also stands for all that it holds. */
export function scopeAround(root: string): Scope {
  return isRepository(root) ? (project) => project === root : (project) => project !== null && isWithin(project, root);
}
