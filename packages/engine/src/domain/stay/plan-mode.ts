// Which step of plan mode a turn's facts show.
import type { Observation } from "../../harness/observation.ts";
import { isModeSwitch } from "../session/facts.ts";
import type { Turn } from "../session/turns.ts";
import { BUILDING, PLAN_MODE, PLANNING } from "../workflow/plan-mode.ts";
import type { StepRef } from "./machine.ts";

const IN_PLANNING: StepRef = { graph: PLAN_MODE, step: PLANNING };
const IN_BUILDING: StepRef = { graph: PLAN_MODE, step: BUILDING };

/** A person who leaves plan mode with no plan accepted may only have changed their mind. */
export function modeEnteredBy(fact: Observation, { facts }: Turn): StepRef | undefined {
  if (fact.type !== "planning-ended") return IN_PLANNING;
  return fact.accepted || facts.some(({ type }) => type === "file-written") ? IN_BUILDING : undefined;
}

/** The step that a turn's first request is in. Older versions show plan mode only by the plan that comes of it. */
export function modeAtStart(turn: Turn, wasPlanning: boolean): StepRef | undefined {
  const first = turn.facts.find((fact) => isModeSwitch(fact) || fact.type === "request-made");
  if (first && isModeSwitch(first)) return modeEnteredBy(first, turn);
  const sign = turn.facts.find(({ type }) => type === "planning-started" || type === "plan-proposed");
  // Hooks do not show that plan mode was left by a key, but no code is written in it.
  const writesCode = turn.facts.some((fact) => fact.type === "file-written" && !fact.path.endsWith(".md"));
  return (wasPlanning && !writesCode) || sign?.type === "plan-proposed" ? IN_PLANNING : undefined;
}
