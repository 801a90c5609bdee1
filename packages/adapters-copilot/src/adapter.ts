import type { Adapter } from "@escouade/engine/adapter";
import { dialect } from "./dialect.ts";
import { findDefinitions } from "./folders.ts";
import { findHistory, findTranscript, read } from "./history.ts";
import { hookAdapter } from "./hook-adapter.ts";
import { running } from "./running.ts";

export const copilot: Adapter = {
  ...hookAdapter,
  label: "Copilot",
  version: 6,
  abilities: {
    transcript: { step: true, subagent: true, cost: true, time: true },
    acp: { step: true, subagent: true, cost: "tokens per turn, with no model", time: true },
    hook: { step: true, subagent: true, cost: false, time: true },
  },
  dialect,
  findHistory,
  findTranscript,
  read,
  findDefinitions,
  running,
};
