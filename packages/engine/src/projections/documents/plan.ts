// The run of a plan in the post-mortem.
import { Schema } from "effect";
import { Count, Figure, Flag, listOf, MaybeNumber, MaybeText, oneOf, Text, Texts } from "./fields.ts";

export const WaveAgentView = Schema.Struct({
  id: Text,
  role: MaybeText,
  status: oneOf("planned", "starting", "working", "waiting", "held", "reported", "merged"),
  harness: Text,
  model: MaybeText,
  files: Texts,
  /** Ids among the post-mortem's `sessions`, one for each agent that held the seat. */
  sessions: Texts,
  startedAt: MaybeNumber,
  /** When the agent's last complete report was filed. */
  reportedAt: MaybeNumber,
  sendBacks: Count,
  retries: Count,
  /** How often the agent's branch turned a check red. */
  reds: Count,
  commit: MaybeText,
  costUsd: MaybeNumber,
});
export type WaveAgentView = typeof WaveAgentView.Type;

export const CommandView = Schema.Struct({ kind: Text, command: Text, passed: Flag, endedAt: Figure, ms: Figure });
export type CommandView = typeof CommandView.Type;

export const WaveView = Schema.Struct({
  /** Null for the scaffolds. */
  number: MaybeNumber,
  status: oneOf("planned", "running", "merged"),
  startedAt: MaybeNumber,
  verifiedAt: MaybeNumber,
  /** The last agent to report, and how long after the one before it. Null for a wave of one, or one that is not done. */
  barrier: Schema.NullOr(Schema.Struct({ agent: Text, heldMs: Figure })),
  agents: Schema.Array(WaveAgentView),
  commands: Schema.Array(CommandView),
});
export type WaveView = typeof WaveView.Type;

export const PlanView = Schema.Struct({
  id: Text,
  name: Text,
  title: Text,
  project: Text,
  /** Null while the run goes on. */
  outcome: Schema.NullOr(oneOf("complete", "blocked", "abandoned")),
  startedAt: Figure,
  elapsedMs: Figure,
  waves: Schema.Array(WaveView),
  needs: listOf({ kind: Text, agent: MaybeText, reason: Text, fix: Text }),
  sessions: Texts,
  costUsd: MaybeNumber,
});
export type PlanView = typeof PlanView.Type;
