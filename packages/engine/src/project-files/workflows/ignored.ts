// Whether `.escouade/.gitignore` keeps the workflow files out of git. No program is run in the repository.
import { dirname, join } from "node:path";
import ignore from "ignore";
import { orElse } from "../reading/errors.ts";
import { readPlainFile } from "../reading/files.ts";

/** Each star of a rule can multiply the time that a match takes. */
const MAX_STARS = 5;

function hidesWorkflows(path: string): boolean {
  const rules = (readPlainFile(path) ?? "").split("\n").filter((rule) => rule.split("*").length - 1 <= MAX_STARS);
  return ignore({ ignorecase: false }).add(rules).ignores("workflows/a.yml");
}

export function ignoreWarnings(folder: string): string[] {
  const path = join(dirname(folder), ".gitignore");
  const fix = "To share them, add the lines `!workflows/` and `!workflows/*`.";
  return orElse(() => hidesWorkflows(path), false) ? [`${path} hides the workflow files from git. ${fix}`] : [];
}
