// Background agents and teams as commands and tools give them.

import { Schema } from "effect";
import { ESTIMATE_MARK } from "../../domain/schemas.ts";
import { about, Figure, MaybeNumber, MaybeText, oneOf, Text, Texts } from "./fields.ts";
import { Status } from "./status.ts";

export const GateView = Schema.Struct({ id: Text, action: Text, reason: Text, since: Figure });

export const SpawnedView = Schema.Struct({
  id: Text,
  status: Status,
  /** Why the agent is waiting, or has not started yet. */
  waitingFor: Schema.NullOr(oneOf("gate", "usage limit", "slot", "teammate")),
  reason: about("Why it failed or was stopped.", MaybeText),
  role: MaybeText,
  team: MaybeText,
  harness: Text,
  model: MaybeText,
  project: Text,
  /** The harness's own id, which `escouade replay` takes. */
  session: MaybeText,
  task: about("The start of it.", Text),
  spawnedAt: Figure,
  startedAt: MaybeNumber,
  endedAt: MaybeNumber,
  /** When the agent's usage limit ends, where the harness says. */
  resetsAt: MaybeNumber,
  gates: Schema.Array(GateView),
  /** What the policy refused the agent. */
  refusals: Texts,
  violations: about("What it changed outside what it owns.", Texts),
  warnings: Texts,
  /** These last fields are known once the agent has settled. */
  exitCode: MaybeNumber,
  costUsd: MaybeNumber,
  overshootUsd: MaybeNumber,
  ...ESTIMATE_MARK,
});
export type SpawnedView = typeof SpawnedView.Type;

/** The `id` stays the same if a crash makes the wake-up come twice. */
export const WakeUpView = Schema.Struct({ id: Text, text: Text });
export type WakeUpView = typeof WakeUpView.Type;
