import { sortedBy } from "../../base/collections.ts";
import type { Finding, SavingKind } from "../documents/finding.ts";
import { BROKEN_RULES, SAVINGS } from "../vocabulary.ts";

type Essentials = "kind" | "message" | "action" | "evidence";

const NO_COST = { cause: null, work: null, costUsd: null, costMs: null };
const NO_SUBJECT = { session: null, stay: null, run: null, squad: null, plan: null };

export const finding = (fields: Pick<Finding, Essentials> & Partial<Omit<Finding, "isBrokenRule">>): Finding => {
  const { kind, message, action, ...rest } = fields;
  const isBrokenRule = BROKEN_RULES.some((rule) => rule === kind);
  const sessions = rest.session ? [rest.session] : [];
  return { kind, isBrokenRule, message, action, ...NO_COST, ...NO_SUBJECT, sessions, ...rest };
};

export const isSaving = (kind: Finding["kind"]): kind is SavingKind => SAVINGS.some((one) => one === kind);

/** Costliest first. Among findings of unknown cost, broken rules come first. */
export const byCost = (findings: readonly Finding[]): Finding[] =>
  sortedBy(findings, ({ costUsd, isBrokenRule, costMs }) => [-(costUsd ?? 0), -Number(isBrokenRule), -(costMs ?? 0)]);

export const brokenRulesIn = (findings: readonly Finding[]): number =>
  findings.filter(({ isBrokenRule }) => isBrokenRule).length;
