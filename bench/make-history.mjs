#!/usr/bin/env node
// Writes a synthetic Claude Code history and the projects it refers to, then prints its true totals.
//
//   make-history.mjs <home-dir> --mb 500 [--seed 1] [--projects 20]
//
// Output, one JSON line:
//   sessions      main transcripts (a sub-agent file belongs to its parent)
//   requests      model requests, sub-agents included, each counted once at its final usage
//   lines, bytes  of every *.jsonl under <home-dir>/.claude/projects (1 MB = 1,000,000 bytes)
//   tokens        {input, output, cacheRead, cacheWrite}
//   stays         entries into a step
//   returns       those that go back to an earlier step
//
// Every session is one whole run: scope, design, build, check, then up to two rounds of build and
// check. Only a typed command or a Skill call changes step, and there are no free-text prompts.
// The same options give the same history. The home path is written into the records, so it moves
// `bytes` a little and no other total. Record shapes follow the recording in demo/; Bash, Grep
// and failed tool calls, which that recording lacks, follow Claude Code's usual form.
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

function fail(message) {
  console.error(`${message}\nusage: make-history.mjs <home-dir> --mb 500 [--seed 1] [--projects 20]`);
  process.exit(2);
}

function readOptions() {
  const option = (value) => ({ type: "string", default: value });
  let parsed;
  try {
    parsed = parseArgs({
      allowPositionals: true,
      options: { mb: option("500"), seed: option("1"), projects: option("20") },
    });
  } catch (error) {
    fail(error.message);
  }
  const [mb, seed, projects] = ["mb", "seed", "projects"].map((name) => Number(parsed.values[name]));
  if (parsed.positionals.length !== 1 || !parsed.positionals[0]) fail("Give one home directory.");
  if (!Number.isFinite(mb) || mb <= 0) fail("--mb must be a positive number.");
  if (!Number.isInteger(seed)) fail("--seed must be a whole number.");
  if (!Number.isInteger(projects) || projects < 1) fail("--projects must be a whole number, 1 or more.");
  const home = path.resolve(parsed.positionals[0]);
  if (fs.existsSync(home) && (!fs.statSync(home).isDirectory() || fs.readdirSync(home).length > 0)) {
    fail(`${home} must be new or an empty directory, so that no real history is touched.`);
  }
  return { home, budget: mb * 1e6, seed, projectCount: projects };
}

const { home, budget, seed, projectCount } = readOptions();

// ---- Randomness (sfc32: its 128-bit state keeps ids from repeating) ----

const state = Int32Array.of(0x9e3779b9, 0x243f6a88, seed, 1);
function random() {
  const t = (state[0] + state[1] + state[3]++) | 0;
  state[0] = state[1] ^ (state[1] >>> 9);
  state[1] = state[2] + (state[2] << 3);
  state[2] = ((state[2] << 21) | (state[2] >>> 11)) + t;
  return (t >>> 0) / 2 ** 32;
}
for (let i = 0; i < 20; i++) random();

const int = (low, high) => low + Math.floor(random() * (high - low + 1));
const chance = (p) => random() < p;
const pick = (list) => list[int(0, list.length - 1)];
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const normal = () => times(12, random).reduce((sum, x) => sum + x, -6);
const skewed = (median, sigma, max) => Math.max(1, Math.min(max, Math.round(median * Math.exp(sigma * normal()))));
function letters(alphabet, n) {
  let text = "";
  while (text.length < n) text += pick(alphabet);
  return text;
}
const BASE62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const hex = (n) => letters("0123456789abcdef", n);
const uuid = () => `${hex(8)}-${hex(4)}-4${hex(3)}-${pick("89ab")}${hex(3)}-${hex(12)}`;
const apiId = (prefix) => `${prefix}_01${letters(BASE62, 22)}`;

// ---- Text ----

const NOUNS =
  "cart order price item stock invoice refund coupon account session basket parcel ledger catalog review payment address rate queue report".split(
    " ",
  );
const VERBS = "load save merge check round apply format parse send find list update split count".split(" ");
const FOREIGN = [
  "déjà payé — reçu n° 12",
  "Größe überschritten",
  "注文が見つかりません",
  "цена обновлена",
  "✓ done → next",
  "shipped 📦",
  "“quoted” … £4.50",
];
const noun = () => pick(NOUNS);
const identifier = () => pick(VERBS) + noun().replace(/^./, (c) => c.toUpperCase());
const sourceFile = () => `src/${noun()}.js`;

const codeLine = () =>
  chance(0.015)
    ? `  // ${pick(FOREIGN)}`
    : pick([
        () => `import { ${identifier()} } from "./${noun()}.js";`,
        () => `export async function ${identifier()}(${noun()}, options = {}) {`,
        () => `  const ${noun()} = await ${identifier()}(${noun()}.id, { limit: ${int(1, 500)} });`,
        () => `  if (!${noun()}) throw new Error("No ${noun()} for \\"" + id + "\\"\\n");`,
        () => `  const parts = ${noun()}.name.split(/[\\s\\\\/]+/).filter(Boolean);`,
        () => `    ${noun()}.total += ${noun()}.price * ${noun()}.quantity;`,
        () => `  // The ${noun()} is checked before the ${noun()} so that a retry changes nothing.`,
        () => `\treturn \`\${${noun()}.id}: \${${identifier()}(${noun()})}\`;`,
        () => "}",
        () => "",
      ])();

// A few log lines look like transcript records, as they do when an agent prints a transcript.
const LOOKALIKES = [
  '{"type":"assistant","message":{"id":"msg_example","usage":{"input_tokens":9,"output_tokens":9}}}',
  '{"type":"tool_result","is_error":true,"timestamp":"2020-01-01T00:00:00.000Z"}',
  "<command-name>/design</command-name>",
];
const logLine = () =>
  chance(0.002)
    ? pick(LOOKALIKES)
    : chance(0.03)
      ? pick(FOREIGN)
      : pick([
          () => `\u001b[32mok\u001b[0m ${int(1, 900)} - ${identifier()} keeps the ${noun()} (${int(1, 300)} ms)`,
          () => `    at ${identifier()} (${sourceFile()}:${int(1, 400)}:${int(1, 60)})`,
          () => `{"level":"info","${noun()}":${int(1, 99999)},"msg":"${pick(VERBS)} ${noun()}"}`,
          () => `${hex(7)} ${pick(VERBS)} the ${noun()} before the ${noun()}`,
          () => ` ${sourceFile()} | ${int(1, 99)} ${"+".repeat(int(1, 20))}${"-".repeat(int(0, 9))}`,
        ])();

const proseLine = () =>
  chance(0.05)
    ? `The label reads ${pick(FOREIGN)}.`
    : pick([
        () => `\`${identifier()}()\` has to ${pick(VERBS)} the ${noun()} first, or the ${noun()} is out of date.`,
        () => `I'll ${pick(VERBS)} the ${noun()} and see whether the "${noun()}" test still holds.`,
        () => `- ${sourceFile()} is the only place that can ${pick(VERBS)} the ${noun()}.`,
      ])();

/** Returns a function that gives n consecutive lines out of a fixed pool. */
function pool(makeLine) {
  const lines = times(30000, makeLine);
  return (n) => {
    const start = int(0, lines.length - n);
    return lines.slice(start, start + n);
  };
}
const code = pool(codeLine);
const log = pool(logLine);
const proseLines = pool(proseLine);
const prose = (median) => proseLines(skewed(median, 0.8, 80)).join("\n");

// ---- Projects ----

const STEPS = ["scope", "design", "build", "check"];
const BODY = {
  scope:
    "The change: $ARGUMENTS\n\n1. Launch the `scout` sub-agent to find the code concerned.\n2. Write what is in and what is out to `.planning/SCOPE.md`.\n\nNext step: `/design`.\n",
  design:
    "1. Read `.planning/SCOPE.md`.\n2. Write `.planning/PLAN.md` as a checkbox list, one box per piece of work.\n\nNext step: `/build`.\n",
  build:
    "1. Read `.planning/PLAN.md`.\n2. Edit the code for each open box.\n3. Tick each finished box in `.planning/PLAN.md`.\n\nNext step: `/check`.\n",
  check:
    "1. Launch the `reviewer` sub-agent on the changed code.\n2. Write its findings to `.planning/CHECK.md`, with a line `Verdict: PASS` or `Verdict: FAIL`.\n\nIf the verdict is FAIL, go back to `/build`, at most 2 times. Done when the verdict is PASS.\n",
};
const isSkill = (step) => step === "build" || step === "check";
const INSTRUCTIONS = "# Notes\n\nPrices are whole cents. Working notes go in `.planning/`.\n";
const SCOPE = "# Scope\n\nIn: the change as asked.\nOut: everything else.\n";
const plan = (mark) => `# Plan\n\n- [${mark}] Make the change\n`;
const verdict = (word) => `# Check\n\nVerdict: ${word}\n`;
const PROJECT_FILES = {
  "CLAUDE.md": INSTRUCTIONS,
  ".claude/commands/scope.md": `---\ndescription: Work out what a change involves\nargument-hint: <the change>\n---\n\n${BODY.scope}`,
  ".claude/commands/design.md": `---\ndescription: Turn the scope into a plan\n---\n\n${BODY.design}`,
  ".claude/commands/commit.md":
    "---\ndescription: Commit the staged changes\n---\n\nLook at the staged changes and commit them with a one-line message.\n",
  ".claude/skills/build/SKILL.md": `---\nname: build\ndescription: Carry out the plan in the code\n---\n\n${BODY.build}`,
  ".claude/skills/check/SKILL.md": `---\nname: check\ndescription: Review the work against the plan\n---\n\n${BODY.check}`,
  ".claude/agents/scout.md":
    "---\nname: scout\ndescription: Finds the code a change will touch\ntools: Read\nmodel: haiku\n---\n\nRole: scout. Read the code that the change concerns and report in a few lines. Change nothing.\n",
  ".claude/agents/reviewer.md":
    "---\nname: reviewer\ndescription: Reviews changed code and gives a verdict\ntools: Read\n---\n\nRole: reviewer. Read the changed code, look for mistakes and answer PASS or FAIL with the reason.\n",
  ".planning/SCOPE.md": SCOPE,
  ".planning/PLAN.md": plan("x"),
  ".planning/CHECK.md": verdict("PASS"),
};

function writeFile(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

// Records are built and measured with this stand-in, so that the real path steers nothing.
const HOME_MARK = "/@home@/dev";
const homeInJson = JSON.stringify(home).slice(1, -1);

function makeProject(index) {
  const name = `shop-${String(index + 1).padStart(2, "0")}`;
  const root = path.join(home, name);
  for (const [file, text] of Object.entries(PROJECT_FILES)) writeFile(path.join(root, file), text);
  writeFile(path.join(root, "README.md"), `# ${name}\n\nA small shop.\n`);
  for (const word of NOUNS) writeFile(path.join(root, "src", `${word}.js`), `export const ${word} = {};\n`);
  return {
    cwd: `${HOME_MARK}/${name}`,
    folder: path.join(home, ".claude", "projects", root.replace(/[^A-Za-z0-9]/g, "-")),
    clock: Date.UTC(2026, 0, 5, 8) + int(0, 72) * 3600e3,
  };
}

// ---- Transcripts ----

const VERSION = "2.1.358";
const SONNET = "claude-sonnet-4-5-20250929";
const OPUS = "claude-opus-4-5-20251101";
const HAIKU = "claude-haiku-4-5-20251001";
const BETAS = [
  "claude-code-20250219",
  "interleaved-thinking-2025-05-14",
  "context-management-2025-06-27",
  "advanced-tool-use-2025-11-20",
  "effort-2025-11-24",
];
const totals = {
  sessions: 0,
  requests: 0,
  lines: 0,
  bytes: 0,
  tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  stays: 0,
  returns: 0,
};
let spent = 0;

/** One JSONL file: a session, or one of its sub-agents when `agent` is given. */
class Transcript {
  constructor(session, model, agent) {
    Object.assign(this, {
      session,
      model,
      agent,
      lines: [],
      parent: null,
      context: int(11000, 24000),
      shapeHash: hex(64),
    });
    this.ids = { sessionId: session.id, agentId: agent?.id };
  }

  now() {
    return new Date((this.session.project.clock += int(20, 2500))).toISOString();
  }

  raw(record) {
    const line = JSON.stringify(record);
    spent += Buffer.byteLength(line) + 1;
    this.lines.push(line.replaceAll(HOME_MARK, () => homeInJson));
  }

  /** A record in the conversation chain; `head` and `tail` go before and after its uuid and time. */
  row(head, tail) {
    const id = uuid();
    this.raw({
      parentUuid: this.parent,
      isSidechain: Boolean(this.agent),
      promptId: head.type === "user" ? this.session.promptId : undefined,
      agentId: this.agent?.id,
      ...head,
      uuid: id,
      timestamp: this.now(),
      ...tail,
      userType: "external",
      entrypoint: "cli",
      cwd: this.session.project.cwd,
      sessionId: this.session.id,
      version: VERSION,
      gitBranch: "main",
    });
    return (this.parent = id);
  }

  user(content, tail, head) {
    return this.row({ type: "user", message: { role: "user", content }, ...head }, tail);
  }

  attach(attachment, rendered) {
    this.row(
      { attachment, type: "attachment" },
      rendered && { rendered: [{ content: rendered }], renderedRole: "system" },
    );
  }

  preamble() {
    const { cwd } = this.session.project;
    this.attach(
      {
        type: "environment",
        snapshot: {
          workingDirectory: cwd,
          isWorktree: false,
          isGitRepo: true,
          additionalWorkingDirectories: [],
          platform: "linux",
          shell: "bash",
        },
      },
      prose(3),
    );
    this.attach(
      { type: "instructions", files: [{ path: `${cwd}/CLAUDE.md`, type: "Project", content: INSTRUCTIONS }] },
      INSTRUCTIONS,
    );
    this.attach({ type: "prompt_snapshot", systemPrompt: times(3, () => prose(15)), reminderFold: false });
  }

  /** One model request, a line per content block; then the result of each tool call. */
  request(calls, text) {
    const { model, session } = this;
    const requestRef = uuid();
    this.raw({
      type: "api-request",
      ...this.ids,
      id: requestRef,
      timestamp: this.now(),
      version: VERSION,
      querySource: this.agent ? `agent:custom:${this.agent.type}` : "repl_main_thread",
      shapeHash: this.shapeHash,
      params: {
        model,
        betas: BETAS,
        max_tokens: 64000,
        thinking: { type: "adaptive", display: "updates" },
        output_config: { effort: "medium" },
      },
      thread: { type: "none" },
      keep: this.lines.length,
      tail: [hex(64)],
      requestDigest: hex(64),
    });

    const blocks = [];
    if (chance(0.25))
      blocks.push({ type: "thinking", thinking: prose(4), signature: letters(BASE62, 4 * int(50, 150)) });
    if (text || chance(0.35)) blocks.push({ type: "text", text: text ?? prose(1) });
    for (const { id, name, input } of calls) blocks.push({ type: "tool_use", id, name, input });

    const used = {
      input: skewed(8, 1.2, 3000),
      output: skewed(220, 0.9, 12000) + 10,
      cacheRead: this.context,
      cacheWrite: skewed(900, 1.1, 30000),
    };
    this.context = this.context > 150000 ? int(20000, 35000) : this.context + used.cacheWrite;
    totals.requests++;
    for (const key of Object.keys(used)) totals.tokens[key] += used[key];

    const messageId = apiId("msg");
    const requestId = apiId("req");
    const longCache = session.longCache && !this.agent;
    const rising = chance(0.1); // the output count is final only on the last line
    const rows = blocks.map((block, index) => {
      const partial = rising && index < blocks.length - 1;
      const usage = {
        input_tokens: used.input,
        cache_creation_input_tokens: used.cacheWrite,
        cache_read_input_tokens: used.cacheRead,
        output_tokens: partial ? index + 1 : used.output,
        server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
        service_tier: "standard",
        cache_creation: {
          ephemeral_1h_input_tokens: longCache ? used.cacheWrite : 0,
          ephemeral_5m_input_tokens: longCache ? 0 : used.cacheWrite,
        },
        inference_geo: "",
        iterations: [],
        speed: "standard",
      };
      const stop = partial ? null : calls.length ? "tool_use" : "end_turn";
      return this.row(
        {
          message: {
            id: messageId,
            type: "message",
            role: "assistant",
            model,
            content: [block],
            stop_reason: stop,
            stop_sequence: null,
            usage,
            stop_details: null,
          },
          apiBlockIndex: index,
          requestId,
          requestRef,
          requestedModel: model,
          promptCacheRequested: longCache ? "1h" : "5m",
          attributionAgent: this.agent?.type,
          attributionSkill: session.attribution,
          type: "assistant",
        },
        { effort: "medium", madeBy: "model" },
      );
    });

    calls.forEach(({ id, name, input, content, result, isError }, index) => {
      if (name === "Edit" || name === "Write")
        this.raw({ type: "call-started", ...this.ids, timestamp: this.now(), toolUseId: id, name, input });
      const block = isError
        ? { type: "tool_result", content, is_error: true, tool_use_id: id }
        : { tool_use_id: id, type: "tool_result", content, is_error: isError };
      this.user([block], {
        toolUseResult: result,
        sourceToolAssistantUUID: rows[rows.length - calls.length + index],
        permissionDecision: { decision: "accept", source: "config" },
      });
    });
  }

  save(file) {
    const data = Buffer.from(`${this.lines.join("\n")}\n`);
    writeFile(file, data);
    const time = new Date(this.session.project.clock);
    fs.utimesSync(file, time, time);
    totals.lines += this.lines.length;
    totals.bytes += data.length;
  }
}

// ---- Tool calls ----

const call = (name, input, content, result, isError) => ({ id: apiId("toolu"), name, input, content, result, isError });

function read(filePath, lines = code(skewed(42, 1.15, 2000))) {
  const file = { filePath, content: lines.join("\n"), numLines: lines.length, startLine: 1, totalLines: lines.length };
  return call("Read", { file_path: filePath }, lines.map((line, i) => `${i + 1}\t${line}`).join("\n"), {
    type: "text",
    file,
  });
}

function write(filePath, content) {
  return call("Write", { file_path: filePath, content }, `File created successfully at: ${filePath}`, {
    type: "create",
    filePath,
    content,
    structuredPatch: [],
    originalFile: null,
    userModified: false,
  });
}

function edit(filePath, before, after, originalFile) {
  const oldString = before.join("\n");
  const newString = after.join("\n");
  const input = { replace_all: false, file_path: filePath, old_string: oldString, new_string: newString };
  const patch = {
    oldStart: 1,
    oldLines: before.length,
    newStart: 1,
    newLines: after.length,
    lines: [...before.map((l) => `-${l}`), ...after.map((l) => `+${l}`)],
  };
  return call("Edit", input, `The file ${filePath} has been updated successfully.`, {
    filePath,
    oldString,
    newString,
    originalFile,
    structuredPatch: [patch],
    userModified: false,
    replaceAll: false,
  });
}

function bash() {
  const input = {
    command: pick([
      "npm test",
      "npm run lint",
      "git diff --stat",
      'git log --format="%h %s"',
      `node ${sourceFile()} 2>&1 | tail -n 200`,
    ]),
    description: `Check the ${noun()}`,
  };
  const stdout = log(skewed(16, 1.4, 600)).join("\n");
  if (chance(0.12)) return call("Bash", input, `Exit code 1\n${stdout}`, `Error: Exit code 1\n${stdout}`, true);
  return call("Bash", input, stdout, { stdout, stderr: "", interrupted: false, isImage: false }, false);
}

function grep(cwd) {
  const lines = code(skewed(12, 1, 250)).map((line) => `${sourceFile()}:${int(1, 400)}:${line}`);
  const content = lines.join("\n");
  return call("Grep", { pattern: `${identifier()}\\(`, path: `${cwd}/src`, output_mode: "content" }, content, {
    mode: "content",
    numFiles: 0,
    filenames: [],
    content,
    numLines: lines.length,
  });
}

function screenshot(cwd) {
  const data = letters(BASE62, 4000).repeat(skewed(40, 0.7, 250));
  const content = [{ type: "image", source: { type: "base64", data, media_type: "image/png" } }];
  return call("Read", { file_path: `${cwd}/screens/${noun()}.png` }, content, {
    type: "image",
    file: { base64: data, type: "image/png", originalSize: data.length * 0.75 },
  });
}

const readSource = (cwd) => read(`${cwd}/${sourceFile()}`);
const explore = (cwd) => (chance(0.5) ? readSource(cwd) : chance(0.5) ? grep(cwd) : bash());
function change(cwd) {
  const roll = random();
  if (roll < 0.002) return screenshot(cwd);
  if (roll < 0.04) return write(`${cwd}/${sourceFile()}`, code(skewed(40, 0.8, 600)).join("\n"));
  if (roll < 0.28)
    return edit(
      `${cwd}/${sourceFile()}`,
      code(skewed(4, 0.8, 60)),
      code(skewed(7, 0.8, 90)),
      code(skewed(110, 0.9, 2000)).join("\n"),
    );
  return chance(0.3) ? bash() : explore(cwd);
}

// ---- Sessions ----

/** Makes requests with tool calls until about `bytes` more have been written. */
function work(transcript, bytes, makeCall) {
  const { cwd } = transcript.session.project;
  for (const end = spent + bytes; spent < end; ) {
    transcript.request(times(chance(0.12) ? int(2, 3) : 1, () => makeCall(cwd)));
    if (chance(0.08))
      transcript.attach(
        { type: "total_tokens_reminder", text: `<total_tokens>${int(1e5, 1e7)} tokens left</total_tokens>` },
        prose(1),
      );
  }
}

function startTurn(main, content, origin) {
  const { session } = main;
  session.promptId = uuid();
  session.turnStart = session.project.clock;
  if (origin === "human") session.prompts++;
  const turnPosition = { promptIndex: session.prompts, turnIndex: ++session.turns };
  return main.user(content, {
    origin: { kind: origin },
    turnOrigin: origin.replace("-", "_"),
    turnPromptId: session.promptId,
    turnPosition,
  });
}

function endTurn(main, text) {
  const { session } = main;
  main.request([], text);
  main.row(
    {
      type: "system",
      subtype: "turn_duration",
      durationMs: session.project.clock - session.turnStart,
      messageCount: main.lines.length,
    },
    { isMeta: false },
  );
  main.raw({ type: "last-prompt", lastPrompt: session.lastPrompt, leafUuid: main.parent, sessionId: session.id });
}

/** Runs a background sub-agent. Its end opens a turn that nobody typed, within the same stay. */
function delegate(main, type, bytes, answer) {
  const { session } = main;
  const agent = { id: `a${hex(16)}`, type };
  const model = type === "scout" ? HAIKU : main.model;
  const description = `Look at the ${noun()}`;
  const prompt = prose(3);
  const launch = call(
    "Agent",
    { description, subagent_type: type, prompt },
    [{ type: "text", text: `Async agent launched successfully.\nagentId: ${agent.id}` }],
    { isAsync: true, status: "async_launched", agentId: agent.id, description, resolvedModel: model, prompt },
  );
  main.request([launch]);
  endTurn(main, `Waiting for the ${type}.`);

  const child = new Transcript(session, model, agent);
  child.user(prompt);
  child.preamble();
  work(child, bytes, type === "general-purpose" ? change : readSource);
  child.request([], answer);
  const stem = path.join(session.project.folder, session.id, "subagents", `agent-${agent.id}`);
  child.save(`${stem}.jsonl`);
  writeFile(
    `${stem}.meta.json`,
    JSON.stringify({
      agentType: type,
      isBuiltIn: type === "general-purpose",
      description,
      toolUseId: launch.id,
      spawnDepth: 1,
      requestShape: "background",
      model,
      finished: true,
    }),
  );

  const notice = `<task-notification>\n<task-id>${agent.id}</task-id>\n<tool-use-id>${launch.id}</tool-use-id>\n<status>completed</status>\n<summary>Agent "${description}" finished</summary>\n<result>${answer}</result>\n</task-notification>`;
  main.raw({
    type: "queue-operation",
    operation: "enqueue",
    timestamp: main.now(),
    sessionId: session.id,
    content: notice,
  });
  main.raw({ type: "queue-operation", operation: "dequeue", timestamp: main.now(), sessionId: session.id });
  session.attribution = undefined;
  startTurn(main, notice, "task-notification");
}

/** Enters a step, by a typed command or by the agent's own Skill call. */
function enter(main, step, args = "") {
  const { session } = main;
  const body =
    (isSkill(step) ? `Base directory for this skill: ${session.project.cwd}/.claude/skills/${step}\n\n` : "") +
    BODY[step].replace("$ARGUMENTS", args);
  const expand = (tail) => main.user([{ type: "text", text: body }], tail, { isMeta: true, turnCompanion: true });
  if (isSkill(step) && chance(0.4)) {
    const skill = call("Skill", { skill: step }, `Launching skill: ${step}`, { success: true, commandName: step });
    main.request([skill]);
    expand({ sourceToolUseID: skill.id });
  } else {
    if (session.step) endTurn(main, prose(3));
    session.project.clock += skewed(60, 1, 900) * 1000;
    session.lastPrompt = `/${step} ${args}`.trim();
    const messageId = startTurn(
      main,
      `<command-message>${step}</command-message>\n<command-name>/${step}</command-name>${args && `\n<command-args>${args}</command-args>`}`,
      "human",
    );
    expand();
    main.raw({
      type: "file-history-snapshot",
      messageId,
      snapshot: { messageId, trackedFileBackups: {}, timestamp: main.now() },
      isSnapshotUpdate: false,
    });
  }
  main.attach({ type: "command_permissions", allowedTools: [] });
  totals.stays++;
  if (STEPS.indexOf(step) < STEPS.indexOf(session.step)) totals.returns++;
  session.step = session.attribution = step;
}

function writeSession(project, bytes) {
  const session = { id: uuid(), project, prompts: 0, turns: 0, longCache: chance(0.3) };
  const main = new Transcript(session, chance(0.75) ? SONNET : OPUS);
  const note = (name) => `${project.cwd}/.planning/${name}.md`;
  const goal = `${pick(VERBS)} the ${noun()} with each ${noun()}`;
  const rounds = pick([1, 1, 1, 2, 2, 3]);
  main.raw({ type: "mode", mode: "normal", sessionId: session.id });
  main.raw({ type: "permission-mode", permissionMode: "default", sessionId: session.id });

  enter(main, "scope", goal);
  main.preamble();
  main.raw({ type: "ai-title", aiTitle: goal, sessionId: session.id });
  delegate(main, "scout", Math.min(bytes * 0.08, 6e5), prose(4));
  main.request([write(note("SCOPE"), SCOPE)]);

  enter(main, "design");
  main.request([read(note("SCOPE"), SCOPE.split("\n"))]);
  work(main, bytes * 0.1, explore);
  main.request([write(note("PLAN"), plan(" "))]);

  for (let round = 1; round <= rounds; round++) {
    enter(main, "build");
    main.request([read(note("PLAN"), plan(round === 1 ? " " : "x").split("\n"))]);
    for (const end = spent + (bytes * 0.74) / rounds; spent < end; ) {
      work(main, Math.min(end - spent, int(3e5, 2e6)), change);
      if (end - spent > 4e5 && chance(0.5)) delegate(main, "general-purpose", int(5e4, 4e5), prose(6));
    }
    if (round === 1)
      main.request([edit(note("PLAN"), ["- [ ] Make the change"], ["- [x] Make the change"], plan(" "))]);

    enter(main, "check");
    const word = round === rounds ? "PASS" : "FAIL";
    delegate(main, "reviewer", Math.min((bytes * 0.08) / rounds, 6e5), `${word}. ${prose(3)}`);
    main.request([write(note("CHECK"), verdict(word))]);
  }
  endTurn(main, "The check passed.");

  main.save(path.join(project.folder, `${session.id}.jsonl`));
  project.clock += int(1, 12) * 3600e3;
  totals.sessions++;
}

// Each project gets one session in turn; after that the first projects are the busiest. Sizes are
// log-normal, and every hundredth session is a marathon so that the tail never depends on the seed.
const projects = times(projectCount, makeProject);
while (spent < budget) {
  const project = projects[totals.sessions] ?? projects[Math.floor(random() ** 2 * projectCount)];
  const size = totals.sessions % 100 === 50 ? int(20e6, 45e6) : skewed(3e5, 1.35, 20e6);
  writeSession(project, Math.min(size, budget / 8, budget - spent));
}
console.log(JSON.stringify(totals));
