import { type Adapter, followJsonl } from "@escouade/engine/adapter";
import { dialect } from "./dialect.ts";
import { eventsFormat } from "./events/format.ts";
import { findDefinitions, findHistory, findTranscript } from "./folders.ts";
import { hookAdapter } from "./hook-adapter.ts";
import { running } from "./running.ts";

export const copilot: Adapter = {
  ...hookAdapter,
  label: "Copilot CLI",
  version: 4,
  abilities: {
    transcript: { step: true, subagent: true, cost: true, time: true },
    acp: { step: true, subagent: true, cost: "tokens per turn, with no model", time: true },
    hook: { step: true, subagent: true, cost: false, time: true },
  },
  dialect,
  findHistory,
  findTranscript,
  read: ({ path }, position, host) => followJsonl(path, position, eventsFormat(path, host.overhear)),
  findDefinitions,
  running,
};
