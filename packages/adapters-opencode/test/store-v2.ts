// Hand-written sessions of OpenCode 2, in a database that may also hold version 1's.
import { Store } from "./store.ts";

export const TOKENS = { input: 10, output: 20, reasoning: 5, cache: { read: 60, write: 40 } };
export const MODEL = { id: "claude-sonnet-5-5", providerID: "anthropic" };

export const call = (name, input, state) => ({
  type: "tool",
  id: `call_${name}`,
  name,
  state: { status: "completed", input, ...state },
});

export class StoreV2 {
  constructor(old = new Store()) {
    Object.assign(this, { old, home: old.home, db: old.db });
    this.db.exec(`DROP TABLE session_message;
      CREATE TABLE session_v2 (id PRIMARY KEY, project_id, parent_id, fork_session_id, directory, title, version, agent,
        time_created, time_updated, cost DEFAULT 0, tokens_input DEFAULT 0, tokens_output DEFAULT 0,
        tokens_reasoning DEFAULT 0, tokens_cache_read DEFAULT 0, tokens_cache_write DEFAULT 0);
      CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, data);
      CREATE TABLE session_part (message_id);`);
  }

  #run(sql, ...values) {
    this.db.prepare(sql).run(...values);
    return this;
  }

  session(id, { parent = null, agent = null, version = "2.2.5", created = (this.old.now += 1000) } = {}) {
    const columns = "id, parent_id, agent, version, directory, time_created, time_updated";
    const values = [id, parent, agent, version, this.home.project, created, created];
    return this.in(id).#run(`INSERT INTO session_v2 (${columns}) VALUES (?, ?, ?, ?, ?, ?, ?)`, ...values);
  }

  in(session) {
    this.current = session;
    return this;
  }

  /** Adds to the session's own totals. */
  spend(cost, { input, output, reasoning, cache } = TOKENS) {
    const sums = ["input", "output", "reasoning", "cache_read", "cache_write"].map((one) => `tokens_${one}`);
    const sql = `UPDATE session_v2 SET ${["cost", ...sums].map((one) => `${one} = ${one} + ?`)} WHERE id = ?`;
    return this.#run(sql, cost, input, output, reasoning, cache.read, cache.write, this.current);
  }

  /** With the `id` of an earlier row, it rewrites that one. */
  row(type, { id = `row_${++this.old.serial}`, time = { created: (this.old.now += 1000) }, ...data } = {}) {
    this.last = { id, time };
    if (data.tokens) this.spend(data.cost, data.tokens);
    const sql = "INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data";
    return this.#run(sql, id, this.current, type, this.old.serial, time.created, JSON.stringify({ time, ...data }));
  }

  user(text, more) {
    return this.row("user", { text, ...more });
  }

  reply(content = [{ type: "text", text: "Done." }], more = {}) {
    const created = more.time?.created ?? (this.old.now += 1000);
    const finish = content.some(({ type }) => type === "tool") ? "tool-calls" : "stop";
    const paid = { agent: "build", model: MODEL, cost: 0.5, tokens: TOKENS };
    return this.row("assistant", { content, finish, ...paid, ...more, time: { created, completed: created + 500 } });
  }

  idle(outcome = "succeeded", error = undefined) {
    return this.row("idle", { outcome, error });
  }

  read() {
    return this.old.read();
  }
}
