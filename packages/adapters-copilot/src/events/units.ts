// The plan's own units, credits and premium requests. Both measure the same work, and 0 means unknown.
import { asAmount, asObject, type JsonObject } from "@escouade/engine/adapter";
import type { Place } from "../calls.ts";
import { CREDITS } from "../usage.ts";
import type { Event, Meter } from "./state.ts";

const NANO = 1e9;

function spend(event: Event, place: Place, unit: string, exact: number): void {
  const amount = Math.round(exact * NANO) / NANO;
  if (amount > 0) event.observe({ type: "units-spent", ...place, key: `${place.key}:${unit}`, unit, amount });
}

/** The part of a running total that was not reported yet. A total that fell has started again from zero. */
function advance(meter: Meter, total: number | undefined): number {
  if (total === undefined) return 0;
  const due = total - (total < meter.total ? 0 : meter.total) - meter.ahead;
  meter.total = total;
  meter.ahead = Math.max(0, -due);
  return due;
}

/** A request's own figure puts the credits in the right step, and on the right side of a fork. */
export function spendCredits(event: Event, nano: number | undefined, place: Place): void {
  if (nano === undefined) return;
  event.state.nanoCredits.ahead += nano;
  spend(event, place, CREDITS, nano / NANO);
}

export function readRequestCredits(event: Event, usage: JsonObject, place: Place): void {
  if (usage.aiCreditsStatus !== "unavailable")
    spendCredits(event, asAmount(asObject(usage.copilotUsage)?.totalNanoAiu), place);
}

export function readRunningTotals(event: Event): void {
  const { data, place, state } = event;
  if (place.agent !== undefined) return;
  const status = data.aiCreditsStatus ?? asObject(data.accountingSnapshot)?.aiCreditsStatus;
  const nano = status === "unavailable" ? undefined : asAmount(data.totalNanoAiu);
  spend(event, place, CREDITS, advance(state.nanoCredits, nano) / NANO);
  spend(event, place, "premium requests", advance(state.premiumRequests, asAmount(data.totalPremiumRequests)));
}
