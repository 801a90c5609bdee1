// Codex can import a conversation from another harness. One file lists each such thread, with the original's path.
import {
  asObjects,
  asText,
  type Host,
  type Json,
  type Piece,
  parseObject,
  Report,
  readText,
} from "@escouade/engine/adapter";
import { threadsOnDisk } from "./folders.ts";

const MAX_BYTES = 64 * 2 ** 20;
/** Claude Code and Cursor name a transcript after its session. */
const SESSION_IN_PATH = /([\w-]+)\.jsonl$/;

/** The file is rewritten whole, so the position lists the threads that have been reported. */
export function readImports(path: string, position: Json | null, host: Host): Piece[] {
  const list = parseObject(readText(path, MAX_BYTES).trim());
  if (!list) throw new Error("it is not a JSON object");
  const report = new Report();
  const reported = new Set(Array.isArray(position) ? position : []);
  const threads = threadsOnDisk(host);
  for (const [index, record] of asObjects(list.records).entries()) {
    const thread = asText(record.imported_thread_id);
    const original = SESSION_IN_PATH.exec(asText(record.source_path) ?? "")?.[1];
    if (thread === undefined || original === undefined || reported.has(thread) || !threads.has(thread)) continue;
    reported.add(thread);
    report.observe(thread, { type: "session-seen", key: `${thread}:import`, at: null, line: index + 1, original });
  }
  return [report.piece([...reported])];
}
