#!/usr/bin/env node
// Writes a synthetic Codex history and the projects it refers to, then prints its true totals.
//
//   make-codex-history.mjs <home-dir> --mb 500 [--seed 1] [--projects 20]
//
// Output, one JSON line:
//   sessions   root threads (a sub-agent's rollout belongs to its parent)
//   requests   model requests, sub-agents included
//   bytes      of every rollout (1 MB = 1,000,000 bytes)
//   tokens     {input, output, cacheRead, cacheWrite}, which do not overlap
//
// Every session is one run in code mode: scope, design, build, check, then up to two rounds of build and check.
// The scout starts with no history and each reviewer with a copy of its parent's. Record shapes and their order
// follow a recording of Codex 0.177; the sizes of texts are estimates.
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

const MODEL = "gpt-5.4";
const SKILLS = {
  scope: "Spawn the `scout` sub-agent, then write `.planning/SCOPE.md`.\n\nThe next step is `$design`.",
  design: "Read `.planning/SCOPE.md` and write `.planning/PLAN.md`.\n\nThe next step is `$build`.",
  build: "Carry out the open tasks of `.planning/PLAN.md`.\n\nThe next step is `$check`.",
  check: "Spawn the `reviewer` sub-agent and write `.planning/CHECK.md`.\n\nIf it fails, go back to `$build`.",
};
const WORDS = 'const total = items.map((item) => { return "price"; }); if (cart) import from the discount é →'.split(
  " ",
);

function readOptions() {
  try {
    const option = (value) => ({ type: "string", default: value });
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { mb: option("500"), seed: option("1"), projects: option("20") },
    });
    const [mb, seed, projects] = [values.mb, values.seed, values.projects].map(Number);
    if (positionals.length !== 1 || !positionals[0]) throw new Error("Give one home directory.");
    if (!(mb > 0 && Number.isFinite(mb))) throw new Error("--mb must be a number above 0.");
    if (!Number.isInteger(seed)) throw new Error("--seed must be a whole number.");
    if (!Number.isInteger(projects) || projects < 1) throw new Error("--projects must be a whole number above 0.");
    const home = path.resolve(positionals[0]);
    if (fs.existsSync(path.join(home, ".codex", "sessions"))) throw new Error(`${home} already has a Codex history.`);
    return { home, mb, seed, projects };
  } catch (error) {
    console.error(`${error.message}\nusage: make-codex-history.mjs <home-dir> --mb 500 [--seed 1] [--projects 20]`);
    return process.exit(2);
  }
}

const options = readOptions();
const totals = { sessions: 0, requests: 0, bytes: 0, tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } };
let now = Date.UTC(2026, 5, 1);
let seed = options.seed;

function random() {
  seed = (seed + 0x9e3779b9) | 0;
  let value = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
  value = Math.imul(value ^ (value >>> 15), 0x735a2d97);
  return ((value ^ (value >>> 15)) >>> 0) / 2 ** 32;
}
const between = (low, high) => low + Math.floor(random() * (high - low + 1));
/** Mostly small, sometimes large. */
const size = (low, high) => Math.round(low * (high / low) ** random());
const hex = (length) => Array.from({ length }, () => between(0, 15).toString(16)).join("");

function uuid() {
  const time = now.toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${hex(3)}-8${hex(3)}-${hex(12)}`;
}

const PROSE = Array.from(
  { length: 30_000 },
  () => WORDS[between(0, WORDS.length - 1)] + (random() < 0.12 ? "\n" : " "),
).join("");
const CIPHER = Buffer.from(hex(60_000), "hex").toString("base64url");
function cut(text, length) {
  const start = between(0, text.length - length);
  return text.slice(start, start + length);
}
const prose = (low, high = low) => cut(PROSE, size(low, high));
const skillText = (name) => `---\nname: ${name}\ndescription: The ${name} step.\n---\n\n${SKILLS[name]}\n`;

function put(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

class Thread {
  id = uuid();
  startedAt = now;
  records = [];
  usage = {};
  context = 9000;

  constructor(cwd, parent, role, copies) {
    this.cwd = cwd;
    this.root = parent?.root ?? this.id;
    const copied = copies
      ? parent.records.filter(({ type, payload }) => !/^token_|^item_completed$/.test(payload.type ?? type))
      : [];
    const spawn = parent && { parent_thread_id: parent.id, agent_path: `/root/${role}`, agent_role: role };
    this.add("session_meta", {
      session_id: this.root,
      id: this.id,
      forked_from_id: copies ? parent.id : undefined,
      timestamp: new Date(now).toISOString(),
      cwd,
      originator: "codex-tui",
      cli_version: "0.177.3",
      source: parent ? { subagent: { thread_spawn: { ...spawn, depth: 1 } } } : "cli",
      ...spawn,
      model_provider: "openai",
      base_instructions: { text: prose(14_000) },
      history_mode: "paginated",
      subagent_history_start_ordinal: copies ? copied.length + 1 : undefined,
      git: { commit_hash: hex(40), branch: "main" },
    });
    for (const { type, payload, metadata } of copied) this.add(type, payload, metadata);
  }

  add(type, payload, metadata) {
    this.records.push({
      timestamp: new Date(now).toISOString(),
      ordinal: this.records.length,
      type,
      payload,
      metadata,
    });
  }

  event(type, fields) {
    this.add("event_msg", { type, ...fields });
  }

  item(type, fields) {
    const item = { type, id: uuid(), ...fields };
    this.event("item_completed", {
      thread_id: this.id,
      turn_id: this.turn,
      item,
      started_at_ms: now - 20,
      completed_at_ms: now,
    });
  }

  response(type, fields) {
    const passthrough = { turn_id: this.turn, create_time: now / 1000 };
    this.add(
      "response_item",
      { type, id: `msg_${uuid()}`, ...fields, internal_chat_message_metadata_passthrough: passthrough },
      { history_sequence: this.records.length, sampled_through_sequence: 0, client_authored: false },
    );
  }

  message(role, text) {
    this.response("message", { role, content: [{ type: role === "assistant" ? "output_text" : "input_text", text }] });
  }

  startTurn() {
    now += between(2000, 60_000);
    const isFirst = this.turn === undefined;
    this.turn = uuid();
    this.event("task_started", {
      turn_id: this.turn,
      started_at: Math.floor(now / 1000),
      model_context_window: 475_000,
    });
    if (isFirst) {
      this.response("additional_tools", { role: "developer", tools: [{ name: "exec", description: prose(9000) }] });
      for (let count = 0; count < 3; count++) this.message("developer", prose(500, 5000));
      this.message(
        "user",
        `<environment_context>\n  <cwd>${this.cwd}</cwd>\n  <shell>bash</shell>\n</environment_context>`,
      );
      this.add("world_state", { full: true, state: { instructions: prose(3000) } });
    }
    const entries = Array.from({ length: 8 }, () => ({ path: { type: "path", path: this.cwd }, access: "write" }));
    const settings = { cwd: this.cwd, approval_policy: "on-request", permission_profile: { entries }, model: MODEL };
    this.add("turn_context", { turn_id: this.turn, ...settings, summary: "none" });
    this.event("thread_settings_applied", {
      thread_id: this.id,
      thread_settings: { ...settings, service_tier: "default" },
    });
  }

  /** One model response: what it says, its usage, what its call does, then the usage again. */
  request(say, act) {
    now += between(1500, 12_000);
    if (random() < 0.7) {
      this.item("Reasoning", { summary_text: [], raw_content: [] });
      this.response("reasoning", { summary: [], content: null, encrypted_content: cut(CIPHER, size(900, 6000)) });
    }
    say();
    const tokens = {
      input: between(20, 900),
      output: between(40, 1200),
      cacheRead: this.context,
      cacheWrite: between(0, 1500),
    };
    this.context = Math.min(200_000, this.context + tokens.cacheWrite);
    totals.requests++;
    for (const [bucket, count] of Object.entries(tokens)) totals.tokens[bucket] += count;
    const prompt = tokens.input + tokens.cacheRead + tokens.cacheWrite;
    const usage = {
      input_tokens: prompt,
      cached_input_tokens: tokens.cacheRead,
      cache_write_input_tokens: tokens.cacheWrite,
      output_tokens: tokens.output,
      reasoning_output_tokens: tokens.output >> 2,
      total_tokens: prompt + tokens.output,
    };
    const sum = (before) =>
      Object.fromEntries(Object.entries(usage).map(([name, count]) => [name, count + (before?.[name] ?? 0)]));
    const turn = sum(this.usage[this.turn]);
    const thread = sum(this.usage.thread);
    this.usage = { [this.turn]: turn, thread };
    this.add("token_usage_record", {
      thread_id: this.id,
      turn_id: this.turn,
      session_id: this.root,
      response_id: `resp_${hex(48)}`,
      model: MODEL,
      usage,
      turn_token_usage: turn,
      thread_token_usage: thread,
    });
    now += between(30, 2000);
    act?.();
    const limit = { used_percent: between(0, 99), window_minutes: 300, resets_at: Math.floor(now / 1000) + 3600 };
    this.event("token_count", {
      info: { total_token_usage: thread, last_token_usage: usage, model_context_window: 475_000 },
      rate_limits: { limit_id: "codex", primary: limit, secondary: limit, credits: null, plan_type: "pro" },
    });
  }

  say(text, phase) {
    this.item("AgentMessage", { content: [{ type: "Text", text }], phase });
    this.message("assistant", text);
  }

  script(input, type, item, output) {
    const call_id = `call_${hex(24)}`;
    this.request(
      () => {
        if (random() < 0.3) this.say(prose(80, 400), "commentary");
        this.response("custom_tool_call", { status: "completed", call_id, name: "exec", input });
      },
      () => {
        this.item(type, { id: `exec-${uuid()}`, ...item });
        const parts = ["Script completed\nWall time 0.4 seconds\nOutput:\n", output];
        this.response("custom_tool_call_output", {
          call_id,
          output: parts.map((text) => ({ type: "input_text", text })),
        });
      },
    );
  }

  run() {
    const file = `src/module-${between(1, 40)}.js`;
    const isTest = random() < 0.25;
    const cmd = isTest ? "npm test" : `sed -n '1,240p' ${file}`;
    const failed = isTest && random() < 0.3;
    const output = prose(200, 16_000);
    const item = {
      process_id: String(between(1000, 99_999)),
      command: ["/bin/bash", "-lc", cmd],
      cwd: `file://${this.cwd}`,
      parsed_cmd: [isTest ? { type: "unknown", cmd } : { type: "read", cmd, name: path.basename(file), path: file }],
      source: "unified_exec_startup",
      status: failed ? "failed" : "completed",
      aggregated_output: output,
      exit_code: failed ? 1 : 0,
      duration: { secs: 0, nanos: between(1000, 9_000_000) },
    };
    this.script(
      `text((await tools.exec_command(${JSON.stringify({ cmd })})).output)`,
      "CommandExecution",
      item,
      output,
    );
  }

  write(file) {
    const diff = `@@ -1,4 +1,6 @@\n${prose(200, 4000).replace(/^/gm, "+")}\n`;
    const patch = `*** Begin Patch\n*** Update File: ${file}\n${diff}*** End Patch`;
    const changes = { [path.join(this.cwd, file)]: { type: "update", unified_diff: diff, move_path: null } };
    const item = {
      changes,
      status: "completed",
      stdout: `Success. Updated the following files:\nM ${file}\n`,
      stderr: "",
    };
    this.script(`text(await tools.apply_patch(${JSON.stringify(patch)}))`, "FileChange", item, "{}");
  }

  collaborate(name, input, act) {
    const call_id = `call_${hex(24)}`;
    this.request(
      () =>
        this.response("function_call", { name, namespace: "collaboration", arguments: JSON.stringify(input), call_id }),
      () => this.response("function_call_output", { call_id, output: JSON.stringify(act(call_id)) }),
    );
  }

  delegate(role, copies) {
    let child;
    const activity = (id, kind) =>
      this.item("SubAgentActivity", { id, kind, agent_thread_id: child.id, agent_path: `/root/${role}` });
    this.collaborate("spawn_agent", { agent_type: role, task_name: role, message: cut(CIPHER, 400) }, (id) => {
      child = new Thread(this.cwd, this, role, copies);
      activity(id, "started");
      return { task_name: `/root/${role}` };
    });
    this.collaborate("wait_agent", { timeout_ms: 600_000 }, () => {
      child.startTurn();
      for (let count = between(3, 10); count > 0; count--) child.run();
      child.endTurn();
      child.save();
      activity(`subagent-completed-${child.turn}`, "completed");
      return { message: "Wait completed.", timed_out: false };
    });
  }

  step(name) {
    this.startTurn();
    const text = name === "scope" ? `$scope change ${hex(8)}` : `$${name}`;
    this.message("user", text);
    this.item("UserMessage", { content: [{ type: "text", text, text_elements: [] }] });
    const file = path.join(this.cwd, ".agents", "skills", name, "SKILL.md");
    this.message("user", `<skill>\n<name>${name}</name>\n<path>${file}</path>\n${skillText(name)}\n</skill>`);
    if (name === "scope") this.delegate("scout", false);
    if (name === "check") this.delegate("reviewer", true);
    for (let count = name === "build" ? between(6, 24) : between(1, 5); count > 0; count--) {
      if (name === "build" && random() < 0.35) this.write(`src/module-${between(1, 40)}.js`);
      else this.run();
    }
    if (name !== "build") this.write(`.planning/${name === "design" ? "PLAN" : name.toUpperCase()}.md`);
    this.endTurn();
  }

  endTurn() {
    const text = prose(200, 1500);
    this.request(() => this.say(text, "final_answer"));
    this.event("task_complete", { turn_id: this.turn, last_agent_message: text, completed_at: Math.floor(now / 1000) });
  }

  save() {
    const time = new Date(this.startedAt).toISOString().slice(0, 19).replaceAll(":", "-");
    const folder = path.join(options.home, ".codex", "sessions", ...time.slice(0, 10).split("-"));
    const text = this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
    put(path.join(folder, `rollout-${time}-${this.id}.jsonl`), text);
    totals.bytes += Buffer.byteLength(text);
  }
}

const projects = Array.from({ length: options.projects }, (_, index) =>
  path.join(options.home, `codex-project-${index + 1}`),
);
for (const project of projects) {
  for (const name of Object.keys(SKILLS))
    put(path.join(project, ".agents", "skills", name, "SKILL.md"), skillText(name));
  for (const name of ["scout", "reviewer"])
    put(path.join(project, ".codex", "agents", `${name}.toml`), `name = "${name}"\ndescription = "The ${name}."\n`);
}
while (totals.bytes < options.mb * 1e6) {
  const thread = new Thread(projects[totals.sessions++ % projects.length]);
  const rounds = Array.from({ length: between(1, 3) }, () => ["build", "check"]);
  for (const name of ["scope", "design", ...rounds.flat()]) thread.step(name);
  thread.save();
  now += between(60_000, 3_600_000);
}
console.log(JSON.stringify(totals));
