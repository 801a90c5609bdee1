// The `agents` section of config.yml, with its defaults.
import type { Settings } from "./schema.ts";

export interface AgentSettings {
  readonly harness: string | undefined;
  readonly atOnce: number;
  readonly maxUsd: number | undefined;
  readonly maxMinutes: number;
  readonly silenceMinutes: number;
  /** How long an agent is given to stop: after a cancel, and again after it is told to terminate. */
  readonly graceSeconds: number;
  readonly allow: readonly string[];
  readonly gates: readonly string[];
}

export const agentSettingsOf = ({ agents }: Settings): AgentSettings => ({
  harness: undefined,
  atOnce: 8,
  maxUsd: undefined,
  maxMinutes: 90,
  silenceMinutes: 15,
  graceSeconds: 3,
  allow: [],
  gates: [],
  ...agents,
});
