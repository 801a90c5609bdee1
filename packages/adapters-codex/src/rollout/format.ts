// Reads a rollout of any version. Neither `cli_version` nor `history_mode` says which records a file has.
import {
  asObject,
  asTime,
  expansionMatcher,
  fingerprint,
  type Host,
  type JsonlFormat,
  type JsonObject,
} from "@escouade/engine/adapter";
import { findDefinitions, skillsAround, threadInName } from "../folders.ts";
import { RECORDS, readerIn } from "./records.ts";
import { skim } from "./skim.ts";
import { initialState, type Line, type State } from "./state.ts";
import { assumeThread, endsCopy } from "./thread.ts";

export function rolloutFormat(path: string, host: Host): JsonlFormat<State> {
  const { overhear } = host;
  let matcher: ReturnType<typeof expansionMatcher> | undefined;
  const expansionOf: Line["expansionOf"] = (prompt, folder) => {
    matcher ??= expansionMatcher(findDefinitions(host, folder ?? host.home).filter(({ kind }) => kind === "command"));
    return matcher(prompt);
  };
  return {
    start: initialState,
    // Skimming passes over replies.
    skim: overhear ? undefined : skim,
    stored: (state) => withoutPlainText(state, host),
    record: (record, state, report, line) =>
      readRecord(path, record, { state, report, at: asTime(record.timestamp) ?? null, line, expansionOf, overhear }),
  };
}

/** A reading can stop between a prompt and its skills. Only the disk then tells arguments from a plain prompt. */
function withoutPlainText(state: State, host: Host): State {
  const { prompt } = state;
  if (!prompt || prompt.mentions.every(({ name }) => name)) return state;
  const skills = new Set([...skillsAround(host, state.cwd)].map(fingerprint));
  const mentions = prompt.mentions.map((mention) =>
    mention.name || skills.has(mention.fingerprint) ? mention : { ...mention, args: undefined },
  );
  return { ...state, prompt: { ...prompt, mentions } };
}

function readRecord(path: string, record: JsonObject, line: Line): void {
  const { state, report } = line;
  const read = readerIn(RECORDS, record.type, line);
  if (!read) return;
  const payload = asObject(record.payload);
  if (!payload) return report.lose("damaged", line.line);
  if (state.thread === "") {
    const isMeta = record.type === "session_meta";
    // Past line 1, a description may be that of the parent.
    if (isMeta && (line.line === 1 || payload.id === threadInName(path))) return read(payload, line);
    if (!assumeThread(path, line) && !isMeta) return report.lose("damaged", line.line);
  }
  if (state.copy) {
    if (record.type === "response_item") return;
    if (endsCopy(record, payload, line)) state.copy = undefined;
    // The thread goes on from the copy's model and totals.
    else if (record.type !== "turn_context" && payload.type !== "token_count") return;
  }
  read(payload, line);
}
