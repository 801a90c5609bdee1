import type { DrivenKind } from "../kind.ts";
import type { PlanOpening } from "./events.ts";

export const PLAN: DrivenKind<PlanOpening, "plan"> = {
  name: "plan",
  prefix: "plan ",
  opening: "plan-opened",
  closing: "plan-closed",
  pausing: "plan-blocked",
  joining: "seat-joined",
  checkoutsOf: ({ repositories }) => repositories.map(({ checkout }) => checkout),
  titleOf: ({ plan }) => plan.title,
  describeOpen: ({ plan }) => `The plan ${plan.slug} is under way. Finish or abandon it`,
};
