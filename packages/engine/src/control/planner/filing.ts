// Puts an accepted plan in the project. A retry after a crash finds the file there, and writes no second one.
import { copyFileSync, mkdirSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseDocument } from "yaml";
import { replaceFile } from "../../base/files/atomic-write.ts";
import { realPath, statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import { checkWritable, writeDraft } from "../../base/files/user-file.ts";
import { parsePlan } from "../../project-files/plan/read.ts";
import { ARCHIVE_FOLDER, PLANS_FOLDER, planNamesIn } from "../team-reports/plans-around.ts";
import { MAX_PLAN_BYTES } from "./drafts.ts";
import { formatOf, withReportsOf } from "./revision.ts";

export const planFilesIn = (checkout: string): string[] =>
  [PLANS_FOLDER, ARCHIVE_FOLDER].flatMap((folder) =>
    planNamesIn(join(checkout, folder)).map((name) => realPath(join(checkout, folder, name))),
  );

export const slugOfFile = (path: string): string => basename(path, extname(path)).replace(/^IMPL-/, "");

export const oldPlanIn = (folder: string, plan: string): string => join(folder, `old-plan${extname(plan)}`);

const holds = (path: string, text: string): boolean =>
  statOf(path)?.size === Buffer.byteLength(text) && readText(path, Number.POSITIVE_INFINITY) === text;

function put(path: string, text: string, mayReplace: boolean): void {
  if (holds(path, text)) return;
  mkdirSync(dirname(path), { recursive: true });
  checkWritable(path);
  replaceFile(path, (draft) => {
    writeDraft(draft, path, Buffer.from(text), statOf(path)?.mode ?? 0o644);
    if (!mayReplace && statOf(path)) throw new Error(`${path} has been created meanwhile`);
  });
}

/** `own` are the files that the planner itself made, which alone may be written over. */
export function fileAs(path: string, text: string, own: readonly string[]): string {
  put(path, text, own.includes(realPath(path)));
  return path;
}

/** A slug that another plan has gets a number, since it also names the branches. */
export function fileUnderSlug(checkout: string, draft: string, own: readonly string[]): string {
  const taken = new Set(planFilesIn(checkout).flatMap((file) => (own.includes(file) ? [] : slugOfFile(file))));
  const document = parseDocument(draft);
  // A plan that states no slug takes it from its file's name.
  const stem = own[0] ? slugOfFile(own[0]) : String(document.get("title") ?? "plan").replace(/[/\\]/g, " ");
  const slug = parsePlan(draft, `IMPL-${stem}.yaml`).plan?.slug ?? "plan";
  for (let number = 1; ; number++) {
    const name = number === 1 ? slug : `${slug}-${number}`;
    const path = join(checkout, PLANS_FOLDER, `IMPL-${name}.yaml`);
    const isNamed = document.get("feature_slug") === name;
    document.set("feature_slug", name);
    const text = isNamed ? draft : document.toString({ lineWidth: 0 });
    if (holds(path, text) || !taken.has(name)) return fileAs(path, text, own);
  }
}

/** `old` is the text that the planner began with. A run may have added reports to the file since. */
export function fileRevision(path: string, old: string, draft: string, folder: string): string {
  const current = readText(path, MAX_PLAN_BYTES);
  const revised = withReportsOf(current, draft, formatOf(path));
  const copy = oldPlanIn(folder, path);
  if (current === revised && statOf(copy)) return path;
  const { plan, reports } = parsePlan(current, path);
  if (!isDeepStrictEqual(parsePlan(revised, path).reports, reports))
    throw new Error(`the reports in ${path} could not be carried over, so it is left as it is`);
  if (!isDeepStrictEqual(plan, parsePlan(old, path).plan))
    throw new Error(`${path} was edited while the planner worked, and is left as it is`);
  copyFileSync(path, copy);
  put(realPath(path), revised, true);
  return path;
}
