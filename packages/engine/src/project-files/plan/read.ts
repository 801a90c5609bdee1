// Reads a plan, in YAML or in Markdown.

import { basename, dirname, extname, join, resolve } from "node:path";
import { reasonOf } from "../../base/errors.ts";
import { statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import { asObject } from "../../base/json.ts";
import type { PlanDocument, Violation } from "../../domain/plan/plan.ts";
import { isRepository } from "../../store/project/locate.ts";
import { readOrExplain } from "../reading/errors.ts";
import { isMarkdown, MAX_FILE_BYTES } from "../reading/files.ts";
import { documentFrom } from "./document.ts";
import { markdownIn, type PromptOf } from "./markdown.ts";
import { type RawPlan, yamlIn } from "./raw-plan.ts";
import { normalise } from "./splices.ts";

const MAX_LINES = 40_000;

function rawPlanIn(text: string, name: string, promptOf: PromptOf): RawPlan {
  if (text.split("\n", MAX_LINES + 1).length > MAX_LINES)
    throw new Error(`${name} is longer than the limit of ${MAX_LINES} lines. Split it.`);
  if (isMarkdown(name)) return markdownIn(text, name, promptOf);
  const written = yamlIn(text, name);
  if (!asObject(written.given))
    throw new Error(`${name} is no plan: expected YAML with a \`waves\` key. A plan in Markdown must end in .md.`);
  return written;
}

function documentIn(text: string, path: string, promptOf: PromptOf, home?: string): PlanDocument {
  const name = basename(path);
  try {
    const written = rawPlanIn(normalise(text), name, promptOf);
    return documentFrom(written, basename(name, extname(name)).replace(/^IMPL-/i, ""), home);
  } catch (error) {
    const violations = [{ rule: "format", message: reasonOf(error) }];
    return { plan: undefined, violations, warnings: [], isComplete: false, isScaffolded: false, reports: new Map() };
  }
}

export const parsePlan = (text: string, name: string): PlanDocument => documentIn(text, name, () => undefined);

const textAt = (path: string): string => readOrExplain(path, () => readText(path, MAX_FILE_BYTES));

/** The checkout that a file or folder is in, if any. */
export function checkoutOf(path: string): string | undefined {
  if (isRepository(path)) return path;
  return dirname(path) === path ? undefined : checkoutOf(dirname(path));
}

/** With `text`, a draft is read as if the file held it. */
export function readPlan(path: string, text = textAt(path)): PlanDocument {
  const unread: Violation[] = [];
  const folder = `${basename(path, extname(path))}-agents`;
  const promptOf: PromptOf = (agent, link) => {
    const usual = /^[\w-]+$/.test(agent) ? [agent, agent.toLowerCase()].map((id) => `${folder}/agent-${id}.md`) : [];
    const files = [...(link ? [link] : []), ...usual].map((one) => join(dirname(path), one));
    const file = files.find(statOf) ?? (link && files[0]);
    if (!file) return undefined;
    try {
      return textAt(file).trim();
    } catch (error) {
      unread.push({ rule: "task", message: `${reasonOf(error)} It should hold agent ${agent}'s prompt.` });
      return undefined;
    }
  };
  const document = documentIn(text, path, promptOf, checkoutOf(resolve(path)));
  return { ...document, violations: [...document.violations, ...unread] };
}
