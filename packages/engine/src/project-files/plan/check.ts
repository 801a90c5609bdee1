// Whether a plan can be run, before any money is spent.

import type { Violation } from "../../domain/plan/plan.ts";
import { readPlan } from "./read.ts";
import { repositoriesOf } from "./repositories.ts";

export interface PlanCheck {
  readonly valid: boolean;
  readonly waves: readonly {
    readonly number: number;
    readonly agents: readonly { readonly id: string; readonly files: readonly string[] }[];
  }[];
  readonly violations: readonly Violation[];
  readonly warnings: readonly string[];
}

export function checkPlan(path: string, checkout: string, text?: string): PlanCheck {
  const { plan, isComplete, ...read } = readPlan(path, text);
  const { violations: all = [], ofCheckout = [] } = plan ? repositoriesOf(plan, checkout) : {};
  const violations = [...read.violations, ...all.filter((violation) => !ofCheckout.includes(violation))];
  // A plan may be checked outside a repository, so that is only a warning.
  const warnings = [...read.warnings, ...ofCheckout.map(({ message }) => message)];
  if (isComplete) warnings.push("The plan is marked complete.");
  const waves = (plan?.waves ?? []).map(({ number, agents }) => ({
    number,
    agents: agents.map(({ id, files }) => ({ id, files })),
  }));
  return { valid: violations.length === 0, waves, violations, warnings };
}
