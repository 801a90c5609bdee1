// What went wrong, what to do about it, and what that would have saved.

import {
  brokenRulesIn,
  type Finding,
  isSaving,
  longDuration,
  type Postmortem,
  plural,
  printable,
  usd,
} from "@escouade/engine/core";
import { wrap } from "../../../shell/terminal/text.ts";
import { prose } from "../../../shell/views/blocks.ts";
import { placeOf } from "../../../shell/views/paths.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { heaviest } from "./tables.ts";

const MAX_FINDINGS = 5;

export function priceOf({ kind, costUsd, costMs }: Finding): string {
  const parts = [costUsd ? usd(costUsd) : "", costMs && costMs >= 1000 ? longDuration(costMs) : ""].filter(Boolean);
  if (parts.length === 0) return "";
  if (isSaving(kind)) return `About ${parts.join(" and ")} could have been saved.`;
  return `${kind === "worse-than-usual" ? "The excess was" : "It cost"} ${parts.join(" and ")}.`;
}

function findingView(finding: Finding, setting: Setting): Section {
  const { screen } = setting;
  const { isBrokenRule, message, action } = finding;
  const [first] = finding.evidence;
  const text = `${isBrokenRule ? "!" : "?"} ${message} ${priceOf(finding)}`.trim();
  return [
    ...wrap(text, screen.width, "  ").map((line) => screen.paint(isBrokenRule ? "red" : "yellow", line)),
    ...prose(`→ ${action}`, screen.width - 2).map((line) => `  ${line}`),
    // The place is not wrapped, since a cut path cannot be opened. The demo has none, since its files are gone by then.
    ...(first && !setting.isDemo
      ? [screen.paint("dim", printable(`  ${placeOf(first.file, setting)}:${first.line}`))]
      : []),
  ];
}

/** A broken rule is never crowded out by advice, since it is why `--check` fails. */
export const foremost = (all: readonly Finding[], limit: number): Finding[] =>
  heaviest(all, limit, ({ isBrokenRule }) => Number(isBrokenRule));

export function findings({ findings: all }: Postmortem, setting: Setting, limit = MAX_FINDINGS): Section {
  const more = all.length - limit;
  return [
    ...foremost(all, limit).flatMap((one) => findingView(one, setting)),
    ...(more > 0 ? [`${plural(more, "more finding")}, listed by --json.`] : []),
  ];
}

/** How many rules a squad or a plan broke. */
export const brokenBy = (postmortem: Postmortem, { id }: { readonly id: string }): number =>
  brokenRulesIn(postmortem.findings.filter(({ squad, plan }) => squad === id || plan === id));
