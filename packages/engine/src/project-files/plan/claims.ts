// Reads what an agent claims about its own work, and makes it safe to store.
import { reasonOf } from "../../base/errors.ts";
import { asObject } from "../../base/json.ts";
import { maskSecrets } from "../../base/text/secrets.ts";
import type { Claim } from "../../domain/plan/report.ts";
import { truncated } from "../reading/text.ts";
import { outlineOf } from "./outline.ts";
import { fieldsOf, idOf, looseYamlIn, meansNothing } from "./raw-plan.ts";
import { reportFrom } from "./report-keys.ts";

const MAX_TEXT = 4000;
const MAX_ITEM = 500;
const MAX_ITEMS = 100;
const MAX_BLOCK = 100_000;
const STATUS = /(?:^|[{,])[ \t]*["']?status["']?[ \t]*:[ \t]*["']?(?<word>\w*)/im;
const OWN_KEYS = /\b(?:failure_type|files_changed|interface_deviations|tests_added|verification|completion_reports?)\b/;

/** Secrets are masked before the last cut, which could leave half a key that no longer looks like one. */
const maskAndCut = (text: string, limit: number): string =>
  truncated(maskSecrets(text.trim().slice(0, limit * 4)), limit);

const maskAndCutAll = (texts: readonly string[]): string[] =>
  texts
    .slice(0, MAX_ITEMS)
    .map((text) => maskAndCut(text, MAX_ITEM))
    .filter((text) => !meansNothing(text));

/** Masks a claim's secrets and bounds its texts. A report read from an agent's copy of the plan needs this too. */
export const safeClaim = (claim: Claim): Claim => ({
  status: claim.status,
  failureType: claim.failureType,
  deviations: claim.deviations
    .slice(0, MAX_ITEMS)
    .map(({ description, needsAction, affects }) => ({
      description: maskAndCut(description, MAX_TEXT),
      needsAction,
      affects: maskAndCutAll(affects).flatMap((ids) => ids.split(",").flatMap((id) => idOf(id) ?? [])),
    }))
    .filter(({ description }) => !meansNothing(description)),
  outOfScope: maskAndCutAll(claim.outOfScope),
  testsAdded: maskAndCutAll(claim.testsAdded),
  verification: maskAndCut(claim.verification ?? "", MAX_TEXT) || null,
  notes: maskAndCut(claim.notes ?? "", MAX_TEXT) || null,
});

export function claimFrom(value: unknown): Claim | { flaw: string } {
  const report = reportFrom(value);
  return "flaw" in report ? report : safeClaim(report);
}

/** Finds the agent's own report in a block. Undefined if the block holds only other agents' reports. */
function ownPartOf(value: unknown, agent: string): unknown {
  const fields = fieldsOf(value);
  const isOwn = (name: unknown): boolean => idOf(name)?.toLowerCase() === agent.toLowerCase();
  if ("status" in fields) return fields;
  if (Array.isArray(value)) return value.find((item) => isOwn(fieldsOf(item).agent ?? fieldsOf(item).id));
  const key = Object.keys(fields).find((one) => isOwn(one) || /^(?:completion[_ -])?reports?$/i.test(one));
  return key === undefined ? undefined : isOwn(key) ? fields[key] : ownPartOf(fields[key], agent);
}

export function claimIn(message: string, agent: string): Claim | { flaw: string } | undefined {
  const text = message.replace(/\r\n?/g, "\n");
  // A message often ends without closing its last fence.
  const { fences } = outlineOf(`${text}\n${outlineOf(text).unclosed ?? ""}`);
  for (const { info, body } of fences.toReversed()) {
    const isTagged = info.includes("completion-report");
    const status = STATUS.exec(body)?.groups?.word;
    const isLike = status !== undefined && (/^(?:completed?|partial|blocked)$/i.test(status) || OWN_KEYS.test(body));
    if (!isTagged && !(isLike && /^(?:ya?ml|json|text|$)/i.test(info))) continue;
    if (body.length > MAX_BLOCK) return { flaw: `The report is over ${MAX_BLOCK} characters long. Shorten it.` };
    try {
      const { given } = looseYamlIn(body, "The report");
      const own = ownPartOf(given, agent);
      if (own !== undefined) return claimFrom(own);
      if (isTagged && !(asObject(given) && status)) return claimFrom(given);
    } catch (error) {
      return { flaw: maskAndCut(reasonOf(error), MAX_ITEM) };
    }
  }
  return undefined;
}
