// Sends each record of a transcript to the code that knows its type.

import { asObject, asText, asTime, type JsonlFormat, type JsonObject, type Overhear } from "@escouade/engine/adapter";
import { chosenFolderOf } from "../desktop.ts";
import type { IsDefined } from "../folders.ts";
import { readAssistant } from "./assistant.ts";
import { readAttachment, readSystem, readTitle } from "./bookkeeping.ts";
import { readProgress } from "./progress.ts";
import { readPrompt } from "./prompt.ts";
import { readQueue } from "./queue.ts";
import { noteInput } from "./reply.ts";
import { enterSession, isCopy, sessionOfPath } from "./session.ts";
import { skim } from "./skim.ts";
import { initialState, type Line, type State } from "./state.ts";
import { agentOf, introduceSubagent } from "./subagent.ts";
import { readCallStart, readResults } from "./tools.ts";
import { readCostState } from "./totals.ts";

type Reader = (record: JsonObject, line: Line) => void;

function readUser(record: JsonObject, line: Line): void {
  const content = asObject(record.message)?.content;
  const isResult = readResults(record, content, line);
  noteInput(isResult || record.isMeta === true ? "other" : "prompt", line);
  if (!isResult) readPrompt(record, content, line);
}

const READERS: ReadonlyMap<string, Reader> = new Map([
  ["user", readUser],
  ["assistant", readAssistant],
  ["system", readSystem],
  ["attachment", readAttachment],
  ["call-started", readCallStart],
  ["progress", readProgress],
  ["queue-operation", readQueue],
  ["cost-state", readCostState],
  ["ai-title", readTitle],
  ["custom-title", readTitle],
]);

/** Types that are known to hold no fact of their own. */
const FACTLESS =
  /^(?:api-request.*|file-history-.*|summary|last-prompt|mode|permission-mode|atis-latch|tools-used|agent-(?:name|color|setting)|worktree-state|pr-link|tag|bridge-session|attribution-snapshot|content-replacement|fork-context-ref)$/;

export function transcriptFormat(path: string, isDefined: IsDefined, overhear?: Overhear): JsonlFormat<State> {
  // A `.record` file has its facts in attachments, which skimming passes over.
  const holdsSideRequests = path.endsWith(".record");
  const cwd = chosenFolderOf(path);
  return {
    start: initialState,
    skim: holdsSideRequests ? undefined : skim,
    record(written, state, report, number) {
      const record = cwd !== undefined && written.cwd !== undefined ? { ...written, cwd } : written;
      const type = asText(record.type);
      if (type === undefined) return report.lose("damaged", number);
      const read = READERS.get(type);
      if (!read && !FACTLESS.test(type)) report.lose("unknown", number, type);

      const isConversation = type === "user" || type === "assistant";
      // Only the conversation changes the session, so that a skimmed line never has to.
      const named = isConversation || state.session === null ? asText(record.sessionId) : undefined;
      const session = named ?? state.session ?? (read && sessionOfPath(path));
      if (!session) return isConversation ? report.lose("damaged", number) : undefined;
      if (isConversation && !asObject(record.message)) return report.lose("damaged", number);

      const at = asTime(record.timestamp) ?? null;
      const line: Line = {
        state,
        session,
        key: asText(record.uuid) ?? `${session}:${at}:${number}`,
        at,
        line: number,
        agent: read && agentOf(path, record, state),
        isDefined,
        overhear,
        observe: (observation) => report.observe(session, observation),
      };
      enterSession(record, line, isConversation);
      if (isConversation) {
        state.at = at ?? state.at;
        introduceSubagent(path, record, line);
        if (isCopy(record, line)) return;
      }
      read?.(record, line);
    },
  };
}
