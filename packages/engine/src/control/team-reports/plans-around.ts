// Lists the plan files of the project around a folder. None is opened, so a project with no plan costs a hook nothing.
import { join } from "node:path";
import { statOf } from "../../base/files/paths.ts";
import { namesIn } from "../../base/files/private-files.ts";
import { locate } from "../../store/project/locate.ts";

export const PLANS_FOLDER = "docs/IMPL";
export const ARCHIVE_FOLDER = `${PLANS_FOLDER}/complete`;

const PLAN_NAME = /^IMPL-.+\.(?:ya?ml|md)$/;

export const planNamesIn = (folder: string): string[] =>
  statOf(folder)?.isDirectory() ? namesIn(folder).filter((name) => PLAN_NAME.test(name)) : [];

export interface PlanFile {
  readonly checkout: string;
  /** The path is relative to the checkout. */
  readonly path: string;
}

/** Plans come newest first. The main checkout's copy stands for a worktree's, even once it is archived. */
export function plansAround(folder: string, home: string): PlanFile[] {
  const hasDefinitions = (one: string): boolean => statOf(join(one, PLANS_FOLDER)) !== undefined;
  const { project, checkout } = locate(folder, null, { home, hasDefinitions });
  const main = planNamesIn(join(project, PLANS_FOLDER));
  const known = new Set([...main, ...planNamesIn(join(project, ARCHIVE_FOLDER))]);
  const own = planNamesIn(join(checkout, PLANS_FOLDER)).filter((name) => !known.has(name));
  const timeOf = (file: PlanFile): number => statOf(join(file.checkout, file.path))?.mtimeMs ?? 0;
  return [
    ...main.map((name) => ({ checkout: project, path: `${PLANS_FOLDER}/${name}` })),
    ...own.map((name) => ({ checkout, path: `${PLANS_FOLDER}/${name}` })),
  ].sort((one, other) => timeOf(other) - timeOf(one));
}
