// The requests in a chat's debug logs, which exist only if the user has turned them on.
import { basename } from "node:path";
import {
  asCount,
  asObject,
  asText,
  asTime,
  findFiles,
  followJsonl,
  isBilled,
  type Usage,
} from "@escouade/engine/adapter";
import { PARTIAL, usageOf } from "../usage.ts";
import { logFolderOf, MAIN_LOG } from "./folders.ts";

/** The logs of the editor's own small requests, which are no part of a turn. */
const CHORE = /^(?:title|categorization|progressMessages)-/;

export interface LoggedRequest {
  /** The name of a sub-agent's log, which ends in the id of the call that launched it. */
  readonly child: string | undefined;
  readonly sentAt: number;
  readonly at: number;
  readonly model: string | undefined;
  readonly usage: Usage;
}

function requestsIn(path: string): LoggedRequest[] {
  const child = basename(path) === MAIN_LOG ? undefined : basename(path, ".jsonl");
  const requests: LoggedRequest[] = [];
  let showsCache = false;
  const pieces = followJsonl(path, null, {
    start: () => null,
    record({ type, ts, dur, attrs }) {
      const { model, inputTokens, outputTokens, cachedTokens } = asObject(attrs) ?? {};
      const sentAt = asTime(ts);
      if (type !== "llm_request" || sentAt === undefined) return;
      const usage = usageOf({ inputTokens, outputTokens, cacheReadTokens: cachedTokens });
      showsCache ||= cachedTokens !== undefined;
      if (isBilled(usage))
        requests.push({ child, sentAt, at: sentAt + (asCount(dur) ?? 0), model: asText(model), usage });
    },
  });
  Array.from(pieces);
  // Early logs leave the cache out, and all that input at the full rate would cost several times too much.
  if (showsCache || requests.length < 2) return requests;
  return requests.map((one) => ({ ...one, usage: { ...one.usage, ...PARTIAL } }));
}

/** The oldest first. Undefined if the chat has no log. */
export function loggedRequests(chatPath: string): LoggedRequest[] | undefined {
  const { sources } = findFiles(logFolderOf(chatPath), (name) => name.endsWith(".jsonl") && !CHORE.test(name));
  if (sources.length === 0) return undefined;
  return sources.flatMap(({ path }) => requestsIn(path)).sort((a, b) => a.sentAt - b.sentAt);
}
