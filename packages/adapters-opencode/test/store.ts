// Hand-written sessions, in a real database or in JSON files.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { onTestFinished } from "vitest";
import { put } from "../../../test/support/scratch.ts";
import { Home } from "../../engine/test/support/home.ts";
import { opencode } from "../src/adapter.ts";

export const T = Date.UTC(2026, 5, 1);
export const TOKENS = { total: 135, input: 10, output: 20, reasoning: 5, cache: { read: 60, write: 40 } };
const FILES = {
  ".opencode/commands/scope.md": "---\ndescription: Scope\n---\nScope this change: $ARGUMENTS\n\nNext step: /build",
  ".opencode/command/git/ship.md": "Ship what is on the branch.",
  ".opencode/skills/build/SKILL.md": "---\nname: build\n---\nEdit the code for each task.\n\nNext step: /check",
  ".opencode/commands/check.md": "Check the change with care. If it fails, go back to build.",
};

export const text = (words, more) => ({ type: "text", text: words, ...more });
export const tool = (name, input, state) => ({
  type: "tool",
  tool: name,
  callID: "call_0",
  state: { status: "completed", input, ...state },
});

export class Store {
  now = T;
  serial = 0;
  position = null;

  /** The layout is `database`, `files` or `early`. */
  constructor(layout = "database", home = new Home(FILES)) {
    Object.assign(this, { layout, home, host: { home: home.path, env: {} } });
    home.adapters = [opencode];
    this.folder = join(home.path, ".local", "share", "opencode");
    this.path = join(this.folder, "opencode.db");
    if (layout !== "database") return;
    mkdirSync(this.folder, { recursive: true });
    this.db = new DatabaseSync(this.path);
    onTestFinished(() => this.db.isOpen && this.db.close());
    this.db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
      CREATE TABLE project (id PRIMARY KEY, worktree);
      CREATE TABLE session (id PRIMARY KEY, project_id, parent_id, directory, title, version, time_created, time_updated);
      CREATE TABLE message (id PRIMARY KEY, session_id, time_created, data);
      CREATE TABLE part (id PRIMARY KEY, message_id, data);
      CREATE TABLE session_message (id);
      CREATE INDEX part_message ON part (message_id, id);`);
  }

  /** Not a prepared statement, which would keep the database open until it is collected. */
  #row(table, ...values) {
    const literal = (value) => (typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : (value ?? "NULL"));
    this.db?.exec(`REPLACE INTO ${table} VALUES (${values.map(literal).join()})`);
  }

  #file(path, earlyPath, record) {
    const early = join(this.folder, "project", "shop", "storage", "session", earlyPath);
    put(`${this.layout === "early" ? early : join(this.folder, "storage", path)}.json`, JSON.stringify(record));
  }

  session(id, { parentID, directory = this.home.project, title = "Work" } = {}) {
    const created = (this.now += 1000);
    this.current = id;
    this.#row("session", id, "p", parentID, directory, title, "1.19.5", created, created);
    const record = { id, parentID, title, time: { created } };
    if (!this.db)
      this.#file(`session/p/${id}`, `info/${id}`, this.layout === "early" ? record : { ...record, directory });
    return this;
  }

  /** With the `id` of an earlier message, it rewrites that one. */
  message({ id = `msg_${String(++this.serial).padStart(6, "0")}`, ...data }, parts) {
    const session = this.current;
    this.last = id;
    this.#row("message", id, session, data.time.created, JSON.stringify(data));
    if (!this.db) this.#file(`message/${session}/${id}`, `message/${session}/${id}`, { id, ...data });
    for (const [index, part] of parts.entries()) {
      const key = `prt_${id}_${index}`;
      this.#row("part", key, id, JSON.stringify(part));
      if (!this.db) this.#file(`part/${id}/${key}`, `part/${session}/${id}/${key}`, { id: key, ...part });
    }
    return this;
  }

  user(parts, more) {
    const message = { role: "user", time: { created: (this.now += 1000) }, ...more };
    return this.message(message, typeof parts === "string" ? [text(parts)] : parts);
  }

  reply(parts = [text("Done.")], more = {}) {
    const time = { created: (this.now += 1000), completed: this.now + 500 };
    const finish = parts.some(({ type }) => type === "tool") ? "tool-calls" : "stop";
    const model = { providerID: "anthropic", modelID: "claude-sonnet-5-5", tokens: TOKENS, cost: 0.5 };
    return this.message(
      { role: "assistant", time, finish, path: { cwd: this.home.project }, ...model, ...more },
      parts,
    );
  }

  /** What is new in the first source since the last call. */
  async read() {
    const [source] = opencode.findHistory(this.host).sources;
    const pieces = [];
    for await (const piece of opencode.read(source, this.position, this.host)) pieces.push(piece);
    this.position = pieces.at(-1).position;
    const facts = pieces.flatMap(({ observations }) =>
      [...observations].flatMap(([session, own]) => own.map((fact) => ({ session, ...fact }))),
    );
    const of = (type) => facts.filter((fact) => fact.type === type);
    return { pieces, facts, of, types: facts.map(({ type }) => type), losses: pieces.flatMap(({ losses }) => losses) };
  }
}
