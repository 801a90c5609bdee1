import type { Adapter } from "@escouade/engine/adapter";
import { dialect } from "./dialect.ts";
import { isEditorDatabase, readEditor } from "./editor/read.ts";
import { findDefinitions } from "./folders.ts";
import { findHistory, findTranscript } from "./history.ts";
import { hookAdapter } from "./hook-adapter.ts";
import { running } from "./running.ts";
import { readTranscript } from "./transcript/read.ts";

export const cursor: Adapter = {
  ...hookAdapter,
  label: "Cursor",
  version: 5,
  abilities: {
    transcript: { step: true, subagent: true, cost: false, time: "editor only" },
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
  read: (source, position, host) =>
    (isEditorDatabase(source.path) ? readEditor : readTranscript)(source, position, host),
  findDefinitions,
  running,
};
