import type { Adapter } from "@escouade/engine/adapter";
import { findDefinitions } from "./definitions.ts";
import { dialect } from "./dialect.ts";
import { findHistory, findTranscript } from "./history.ts";
import { hookAdapter } from "./hook-adapter.ts";
import { running } from "./running.ts";
import { readDatabase } from "./stores/database.ts";
import { readSessionFiles } from "./stores/files.ts";

export const opencode: Adapter = {
  ...hookAdapter,
  label: "OpenCode",
  version: 4,
  abilities: {
    transcript: { step: true, subagent: true, cost: true, time: true },
    acp: {
      step: true,
      subagent: "in version 1, launches only",
      cost: "dollars per turn, without sub-agents",
      time: true,
    },
    hook: { step: true, subagent: true, cost: true, time: true },
  },
  dialect,
  findHistory,
  findTranscript,
  read: ({ path }, position, host) => (path.endsWith(".json") ? readSessionFiles : readDatabase)(path, position, host),
  findDefinitions,
  running,
};
