// OpenCode's log names each typed command just before its prompt is stored, whatever becomes of the template.
import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { asTime, findFiles, type Host, parseObject } from "@escouade/engine/adapter";
import { dataFolder } from "../folders.ts";

/** The log usually leads by a few ms. A refused command is logged too, and must not claim the next prompt. */
const MAX_LEAD_MS = 2000;
const CHUNK_BYTES = 2 ** 20;
const MARKER = Buffer.from(" message=command ");
const FIELD = /(?:^| )([\w.]+)=("(?:[^"\\]|\\.)*"|\S*)/g;

interface Logged {
  readonly at: number;
  readonly name: string;
}

/** The log's whole lines about commands. The log can be large, and few of its lines are about them. */
function* commandLinesIn(path: string): Generator<string> {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let offset = 0, size = CHUNK_BYTES; size === CHUNK_BYTES; ) {
      size = readSync(file, buffer, 0, CHUNK_BYTES, offset);
      const lines = buffer.subarray(0, buffer.subarray(0, size).lastIndexOf("\n") + 1);
      for (let at = lines.indexOf(MARKER); at >= 0; ) {
        const end = lines.indexOf("\n", at);
        yield lines.toString("utf8", lines.lastIndexOf("\n", at) + 1, end);
        at = lines.indexOf(MARKER, end);
      }
      offset += lines.length || size;
    }
  } finally {
    closeSync(file);
  }
}

function fieldsOf(line: string): Map<string, string> {
  const unquoted = (value: string) => (value.startsWith('"') ? String(parseObject(`{"v":${value}}`)?.v ?? "") : value);
  return new Map([...line.matchAll(FIELD)].map(([, name = "", value = ""]) => [name, unquoted(value)]));
}

function commandsBySession(host: Host): Map<string, Logged[]> {
  const sessions = new Map<string, Logged[]>();
  for (const { path } of findFiles(join(dataFolder(host), "log"), (name) => name.endsWith(".log")).sources) {
    try {
      for (const line of commandLinesIn(path)) {
        const fields = fieldsOf(line);
        const at = asTime(fields.get("timestamp"));
        const session = fields.get("session.id");
        const name = fields.get("command");
        if (fields.get("message") !== "command" || at === undefined || !session || !name) continue;
        const logged = sessions.get(session) ?? [];
        logged.push({ at, name });
        sessions.set(session, logged);
      }
    } catch {
      // Without a log, commands are still recognised from their templates.
    }
  }
  return sessions;
}

/** The command behind a session's prompt. A line from before the previous message belongs to that one. */
export type CommandLog = (session: string, created: number, previous: number) => string | undefined;

/** The files are read at the first question, so an unchanged store never pays for them. */
export function commandLog(host: Host): CommandLog {
  let sessions: Map<string, Logged[]> | undefined;
  return (session, created, previous) => {
    sessions ??= commandsBySession(host);
    const fitting = sessions
      .get(session)
      ?.filter(({ at }) => at > previous && at <= created && created - at <= MAX_LEAD_MS);
    return fitting?.sort((a, b) => a.at - b.at).at(-1)?.name;
  };
}
