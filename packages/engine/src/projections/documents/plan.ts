// The run of a plan in the post-mortem. Programs rely on these names: add, never change.

export interface WaveAgentView {
  readonly id: string;
  readonly role: string | null;
  readonly status: "planned" | "starting" | "working" | "waiting" | "held" | "reported" | "merged";
  readonly harness: string;
  readonly model: string | null;
  readonly files: readonly string[];
  /** Ids among the post-mortem's `sessions`, one for each agent that held its place. */
  readonly sessions: readonly string[];
  readonly startedAt: number | null;
  /** When its last complete report was filed. */
  readonly reportedAt: number | null;
  readonly sendBacks: number;
  readonly retries: number;
  /** How often its branch turned a check red. */
  readonly reds: number;
  readonly commit: string | null;
  readonly costUsd: number | null;
}

export interface CommandView {
  readonly kind: string;
  readonly command: string;
  readonly passed: boolean;
  readonly endedAt: number;
  readonly ms: number;
}

export interface WaveView {
  /** Null for the scaffolds. */
  readonly number: number | null;
  readonly status: "planned" | "running" | "merged";
  readonly startedAt: number | null;
  readonly verifiedAt: number | null;
  /** The last agent to report, and how long after the one before it. Null for a wave of one, or one that is not done. */
  readonly barrier: { readonly agent: string; readonly heldMs: number } | null;
  readonly agents: readonly WaveAgentView[];
  readonly commands: readonly CommandView[];
}

export interface PlanView {
  readonly id: string;
  readonly name: string;
  readonly title: string;
  readonly project: string;
  /** Null while it goes on. */
  readonly outcome: "complete" | "blocked" | "abandoned" | null;
  readonly startedAt: number;
  readonly elapsedMs: number;
  readonly waves: readonly WaveView[];
  readonly needs: readonly {
    readonly kind: string;
    readonly agent: string | null;
    readonly reason: string;
    readonly fix: string;
  }[];
  readonly sessions: readonly string[];
  readonly costUsd: number | null;
}
