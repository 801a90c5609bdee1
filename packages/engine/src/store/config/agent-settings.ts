// The `agents` section of config.yml, with its defaults.
import type { Settings } from "./schema.ts";

export const agentSettingsOf = ({ agents }: Settings) => ({
  atOnce: 8,
  maxMinutes: 90,
  silenceMinutes: 15,
  /** How long an agent is given to stop: after a cancel, and again after it is told to terminate. */
  graceSeconds: 3,
  allow: [],
  gates: [],
  ...agents,
});

export type AgentSettings = Readonly<ReturnType<typeof agentSettingsOf>>;
