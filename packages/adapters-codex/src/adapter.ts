import { basename } from "node:path";
import { type Adapter, followJsonl, readJsonl } from "@escouade/engine/adapter";
import { dialect } from "./dialect.ts";
import { findDefinitions, findHistory, findTranscript, IMPORTS_FILE, isCompressed, TITLES_FILE } from "./folders.ts";
import { hookAdapter } from "./hook-adapter.ts";
import { readImports } from "./imports.ts";
import { rolloutFormat } from "./rollout/format.ts";
import { running } from "./running.ts";
import { titlesFormat } from "./titles.ts";
import { decompressed } from "./zstd.ts";

export const codex: Adapter = {
  ...hookAdapter,
  label: "Codex",
  version: 5,
  abilities: {
    transcript: { step: true, subagent: true, cost: true, time: true },
    acp: {
      step: true,
      subagent: "launches only, with no role",
      cost: "tokens per turn, without sub-agents",
      time: true,
    },
    hook: { step: true, subagent: true, cost: true, time: true },
  },
  dialect,
  findHistory,
  findTranscript,
  read({ path }, position, host) {
    if (basename(path) === TITLES_FILE) return followJsonl(path, position, titlesFormat(host));
    if (basename(path) === IMPORTS_FILE) return readImports(path, position, host);
    const format = rolloutFormat(path, host);
    if (!isCompressed(path)) return followJsonl(path, position, format);
    return (async function* () {
      const { Decompress } = await import("fzstd");
      yield* readJsonl(decompressed(path, Decompress), position, format);
    })();
  },
  findDefinitions,
  running,
};
