// Writes Cursor's records, and reads them back through the adapter.
import { join } from "node:path";
import { fileSource } from "@escouade/engine/adapter";
import { put, scratch } from "../../../test/support/scratch.ts";
import { cursor } from "../src/adapter.ts";

export const TIME = "Tuesday, Oct 27, 2026, 10:12 AM (UTC+1)";
export const ENDED = { type: "turn_ended", status: "success" };

export const COMMANDS = {
  ".cursor/commands/scope.md": "Write SCOPE.md. Next step: /design",
  ".cursor/commands/design.md": "Read SCOPE.md, and write DESIGN.md. Next step: /build",
  ".cursor/commands/build.md": "Read DESIGN.md, and build it.",
};

export const user = (text) => ({ role: "user", message: { content: [{ type: "text", text }] } });
export const prompt = (query, before = "", time = TIME) =>
  user(`${before}<timestamp>${time}</timestamp>\n<user_query>\n${query}\n</user_query>`);
export const reply = (text) => ({ role: "assistant", message: { content: [{ type: "text", text }] } });
export const call = (name, input) => ({ role: "assistant", message: { content: [{ type: "tool_use", name, input }] } });
export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const transcriptsOf = (home, folder) =>
  join(home, ".cursor", "projects", folder.replace(/[^A-Za-z0-9]+/g, "-").replace(/^-|-$/g, ""), "agent-transcripts");

export class Chat {
  position = null;

  constructor(folder = "shop", file = "one/one.jsonl") {
    this.host = { home: scratch(), env: {} };
    this.folder = join(this.host.home, folder);
    this.path = join(transcriptsOf(this.host.home, this.folder), file);
  }

  /** Replaces the file if given a content, and goes on from the last position. */
  read(content) {
    if (content) put(this.path, typeof content === "string" ? content : jsonl(content));
    const pieces = [...cursor.read(fileSource(this.path), this.position, this.host)];
    this.position = pieces.at(-1).position;
    const facts = pieces.flatMap(({ observations }) => [...observations.values()].flat());
    return {
      facts,
      of: (type) => facts.filter((fact) => fact.type === type),
      sessions: pieces.flatMap(({ observations }) => [...observations.keys()]),
      losses: pieces.flatMap(({ losses }) => losses),
      restarted: pieces.some(({ restarted }) => restarted),
    };
  }
}

export const read = (content) => new Chat().read(content);
