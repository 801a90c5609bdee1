import type { Adapter } from "@escouade/engine/adapter";
import { dialect } from "./dialect.ts";
import { findDefinitions } from "./folders.ts";
import { findHistory, findTranscript } from "./history.ts";
import { hookAdapter } from "./hook-adapter.ts";
import { running } from "./running.ts";
import { readTranscript } from "./transcript/read.ts";

export const cursor: Adapter = {
  ...hookAdapter,
  label: "Cursor",
  version: 3,
  abilities: {
    transcript: { step: true, subagent: true, cost: false, time: false },
    acp: { step: true, subagent: true, cost: false, time: true },
    hook: {
      step: true,
      subagent: "launches only, not the work of each",
      cost: "tokens per turn, not per request",
      time: true,
    },
  },
  dialect,
  findHistory,
  findTranscript,
  read: readTranscript,
  findDefinitions,
  running,
};
