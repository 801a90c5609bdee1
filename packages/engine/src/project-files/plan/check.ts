// Whether a plan can be run, before any money is spent.

import type { Violation } from "../../domain/plan/plan.ts";
import { isRepository } from "../../store/project/locate.ts";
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
  const violations = [...read.violations];
  const warnings = [...read.warnings];
  for (const violation of plan ? repositoriesOf(plan, checkout).violations : []) {
    // A plan is none the worse for being looked at outside its repository.
    if (!isRepository(checkout) && violation.message.startsWith(`${checkout} is not`)) warnings.push(violation.message);
    else violations.push(violation);
  }
  if (isComplete) warnings.push("The plan is marked complete.");
  const waves = (plan?.waves ?? []).map(({ number, agents }) => ({
    number,
    agents: agents.map(({ id, files }) => ({ id, files })),
  }));
  return { valid: violations.length === 0, waves, violations, warnings };
}
