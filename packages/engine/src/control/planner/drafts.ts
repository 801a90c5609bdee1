// Where a planner may have left its plan: in its last message, or in a file.
import { basename, join } from "node:path";
import { statOf } from "../../base/files/paths.ts";
import { namesIn } from "../../base/files/private-files.ts";
import { readText } from "../../base/files/read-text.ts";
import { outlineOf } from "../../project-files/plan/outline.ts";

export const MAX_PLAN_BYTES = 2 ** 20;

/** The files that Escouade itself keeps in a planner's folder. */
const NOT_ITS_OWN = /^(?:task|last-draft|old-plan)\./;
const PLAN_LIKE = /^(?:"?(?:waves|verdict)"?:|\W{0,4}verdict\W{1,6}(?:NOT[ _])?SUITABLE|#+ Wave \d)/im;

/** Returns a message's drafts, last first. A plan that fills the whole message needs no fence. */
export function draftsIn(message: string): string[] {
  const { fences } = outlineOf(message.replace(/\r\n?/g, "\n"));
  const plans = fences.filter(({ body }) => PLAN_LIKE.test(body));
  if (plans.length > 0) return plans.map(({ body }) => body).reverse();
  if (PLAN_LIKE.test(message)) return [message];
  return fences.flatMap(({ info, body }) => (/^ya?ml\b/i.test(info) ? body : [])).reverse();
}

/** Returns the drafts in files, newest first. `others` are the files that the planner wrote in the project. */
export function draftsOnDisk(folder: string, others: readonly string[]): string[] {
  const own = namesIn(folder).filter((name) => /\.(?:ya?ml|md)$/i.test(name) && !NOT_ITS_OWN.test(name));
  return [...own.map((name) => join(folder, name)), ...others]
    .flatMap((path) => {
      const stats = statOf(path);
      return stats?.isFile() && stats.size <= MAX_PLAN_BYTES ? { path, at: stats.mtimeMs } : [];
    })
    .sort((one, other) => other.at - one.at)
    .flatMap(({ path }) => {
      const text = readText(path, MAX_PLAN_BYTES);
      return PLAN_LIKE.test(text) || /^(?:plan|IMPL-.*)\.ya?ml$/.test(basename(path)) ? text : [];
    });
}

/** Guesses which of several invalid drafts was meant as the plan. */
export function fullestOf(drafts: readonly string[]): string | undefined {
  const hasWaves = (text: string): number => Number(/^(?:waves:|#+ Wave \d)/m.test(text));
  return drafts.toSorted((one, other) => hasWaves(other) - hasWaves(one) || other.length - one.length)[0];
}
