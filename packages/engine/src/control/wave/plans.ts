import { waveAggregate } from "../../domain/wave/aggregate.ts";
import type { Actor, Command } from "../../domain/wave/decide.ts";
import { PlanEvent } from "../../domain/wave/events.ts";
import { PLAN } from "../../domain/wave/kind.ts";
import type { PlanRun } from "../../domain/wave/plan-run.ts";
import type { Stream } from "../../store/journal/aggregate-stream.ts";
import { workOfKind } from "../driver/work.ts";

export type PlanStream = Stream<PlanRun, PlanEvent, Command, Actor>;

export const plans = workOfKind(PLAN, waveAggregate, {
  ownerOf: ({ plan }) => plan,
  namesOf: ({ plan, id, path }) => [plan.slug, id, path],
  notMember: "This agent is in no wave.",
  several: (open) => `Several plans are under way: ${open}. Name one with --plan.`,
  unknown: (name, known) => `No plan "${name}" has been run in this project. These have: ${known}.`,
  none: "No plan has been run in this project. `escouade wave plan FEATURE` writes one, and `escouade wave run PLAN` runs it.",
});

export const findPlan = plans.find;
