import type { Abilities } from "./kit/contract.ts";

/** What the protocol alone shows of an agent, where its adapter declares nothing of its stream. */
export const DEFAULT_ACP_ABILITIES: Abilities = {
  step: "typed commands only",
  subagent: false,
  cost: "only if the agent reports it",
  time: true,
};
