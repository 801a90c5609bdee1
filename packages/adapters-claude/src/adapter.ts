import { type Adapter, followJsonl } from "@escouade/engine/adapter";
import { isDescription, readDescription } from "./desktop.ts";
import { dialect } from "./dialect.ts";
import { definedOn, findDefinitions, findHistory, findTranscript } from "./folders.ts";
import { hookAdapter } from "./hook-adapter.ts";
import { running } from "./running.ts";
import { transcriptFormat } from "./transcript/format.ts";

export const claude: Adapter = {
  ...hookAdapter,
  label: "Claude Code",
  version: 7,
  abilities: {
    transcript: { step: true, subagent: true, cost: true, time: true },
    acp: {
      step: true,
      subagent: true,
      cost: "per turn; no tokens of background sub-agents",
      time: true,
    },
    hook: { step: true, subagent: true, cost: false, time: true },
  },
  dialect,
  findHistory,
  findTranscript,
  read: ({ path }, position, host) =>
    isDescription(path)
      ? readDescription(path, position)
      : followJsonl(path, position, transcriptFormat(path, definedOn(host), host.overhear)),
  findDefinitions,
  running,
};
