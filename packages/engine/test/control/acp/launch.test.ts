// What is decided before an agent's process starts. The real harnesses are in test/harness.
import { chmodSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { withOutsideAdapters } from "@escouade/engine/runtime";
import { describe, expect, test } from "vitest";
import { put, putAll } from "../../../../../test/support/scratch.ts";
import { launchOf } from "../../../src/control/acp/launch.ts";
import { obstacleTo } from "../../../src/control/acp/readiness.ts";
import { harnessTermsOf } from "../../../src/control/acp/terms.ts";
import { Home } from "../../support/home.ts";

const KEY = "sk-ant-0123456789abcdefghijklmnop";
const SUBSCRIBED = { ".claude.json": '{ "oauthAccount": {} }' };

/** A machine with some files in its home, and only the programs that `add` puts on its PATH. */
async function machine({ files = {}, env = {}, config } = {}) {
  const home = new Home();
  putAll(home.path, files);
  if (config) home.configure(config);
  const { adapters } = await home.run(withOutsideAdapters);
  const host = { home: home.path, env: { PATH: join(home.path, "bin"), ...env } };
  const adapterOf = (name) => adapters.find(({ harness }) => harness === name);
  const add = (name, text = "#!/bin/sh\n") => chmodSync(put(join(home.path, "bin", name), text), 0o755);
  const server = { command: ["escouade", "mcp"], env: {} };
  const request = {
    host,
    cwd: home.project,
    model: null,
    folders: [],
    shell: false,
    server,
    scratch: join(home.data, "scratch"),
  };
  return {
    home,
    add,
    scratch: request.scratch,
    obstacle: (name) => Object.values(obstacleTo(adapterOf(name), host) ?? {}).join(" "),
    terms: (name) => harnessTermsOf(adapterOf(name), host),
    launch: (name) => launchOf(adapters, adapterOf(name), request),
  };
}

test("each thing that is missing gets its fix, in turn", async () => {
  const { home, add, obstacle, launch } = await machine();
  expect(obstacle("claude")).toMatch(/not found\. Run `npm install -g @agentclientprotocol\/claude-agent-acp`/);
  expect(() => launch("claude")).toThrow(obstacle("claude"));
  add("claude-agent-acp", "#!/usr/bin/env node\n");
  add("node", "#!/bin/sh\necho v20.19.0\n");
  expect(obstacle("claude")).toMatch(/needs Node 22 or later, and the PATH has 20\.19\.0\. .*nvm install 22/);
  add("node", "#!/bin/sh\necho v22.1.0\n");
  expect(obstacle("claude")).toMatch(/not logged in\. Run `claude auth login`/);
  putAll(home.path, SUBSCRIBED);
  expect(obstacle("claude")).toBe("");

  add("codex-acp");
  expect(obstacle("codex")).toBe("Codex is not logged in. Run `codex login`.");
});

test("an agent has its spawner's variables, less every harness's marks", async () => {
  const marks = [
    "CLAUDECODE",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT_SESSION_ID",
    "CURSOR_CONVERSATION_ID",
    "ESCOUADE_OPENCODE_SESSION",
  ];
  const env = { ...Object.fromEntries(marks.map((name) => [name, "1"])), HTTPS_PROXY: "proxy", TONE: "warm" };
  const { home, add, launch } = await machine({
    env,
    config: "harnesses: { scribe: { command: [scribe, --acp], env: { TONE: dry } } }",
  });
  add("scribe");
  const { command, env: given } = launch("scribe");
  expect(command).toEqual([join(home.path, "bin/scribe"), "--acp"]);
  expect(given).toEqual({ PATH: join(home.path, "bin"), PWD: home.project, HTTPS_PROXY: "proxy", TONE: "dry" });
});

describe("billing", () => {
  const approved = {
    ".claude.json": JSON.stringify({ oauthAccount: {}, customApiKeyResponses: { approved: [KEY.slice(-20)] } }),
  };

  test.for([
    ["a subscriber's stray key is left out", SUBSCRIBED, undefined, /uses your Claude login.*left out/],
    ["a key that the subscriber approved is billed", approved, KEY, /billed to the API key/],
    ["a key alone is billed", {}, KEY, /billed to the API key/],
  ])("%s", async ([, files, key, billing]) => {
    const { add, launch, terms } = await machine({ files, env: { ANTHROPIC_API_KEY: KEY } });
    add("claude-agent-acp");
    expect(launch("claude").env.ANTHROPIC_API_KEY).toBe(key);
    expect(terms("claude").billing).toMatch(billing);
  });

  test.for([
    [{ ".codex/auth.json": '{ "tokens": {} }' }, /ChatGPT subscription/],
    [{ ".codex/auth.json": '{ "OPENAI_API_KEY": "sk-1" }' }, /API key/],
    [{ ".codex/auth.json": '{ "tokens": {} }', ".codex/config.toml": 'model_provider = "local"' }, /provider "local"/],
    [{ ".codex/config.toml": 'cli_auth_credentials_store = "keyring"' }, /codex login status/],
  ])("Codex with %j", async ([files, billing]) => {
    expect((await machine({ files })).terms("codex").billing).toMatch(billing);
  });
});

describe("config.yml", () => {
  test("any ACP agent is promised only what holds whether or not it asks", async () => {
    const { terms, obstacle } = await machine({ config: "harnesses: { scribe: { command: [scribe] } }" });
    expect(terms("scribe")).toEqual({
      rules: { write: "detected", shell: "detected", mcp: "detected" },
      showsCost: null,
      billing: null,
    });
    expect(obstacle("scribe")).toMatch(/not found\. Install it, or correct `harnesses.scribe.command`/);
  });

  test("a built-in harness takes another command, and is still made to ask", async () => {
    const { home, add, launch } = await machine({
      config: "harnesses: { copilot: { command: [~/bin/mine, --acp] } }",
      env: { COPILOT_ALLOW_ALL: "true" },
    });
    add("mine");
    const { command, env } = launch("copilot");
    expect(command.slice(0, 3)).toEqual([join(home.path, "bin/mine"), "--acp", "--no-ask-user"]);
    expect(env).not.toHaveProperty("COPILOT_ALLOW_ALL");
  });

  test.for([
    ["{ ../up: { command: [x] } }", /line 1: harnesses: Expected a name in lower-case.*"\.\.\/up"/],
    ["{ x: { command: [./x] } }", /harnesses\.x\.command\.0: Expected a program's name or full path/],
    ["{ x: { command: x --acp } }", /harnesses\.x\.command: Expected array/],
    ["{ x: { command: [] } }", /harnesses\.x\.command\.0: Missing/],
  ])("%s is refused", async ([text, message]) => {
    await expect(machine({ config: `harnesses: ${text}` })).rejects.toThrow(message);
  });
});

test("Copilot's stand-in home has all but the saved approvals, also at a second launch", async () => {
  const files = {
    ".copilot/permissions-config.json": "{}",
    ".copilot/config.json": '{"a":1}',
    ".copilot/hooks/mine.json": "{}",
  };
  const { home, add, launch, scratch } = await machine({ files });
  add("copilot");
  launch("copilot");
  expect(launch("copilot").env.COPILOT_HOME).toBe(scratch);
  expect(readdirSync(scratch)).toEqual(["config.json", "escouade-server.json", "hooks", "session-state"]);
  expect(readlinkSync(join(scratch, "session-state"))).toBe(join(home.path, ".copilot/session-state"));
  expect(readFileSync(join(home.path, ".copilot/hooks/mine.json"), "utf8")).toBe("{}");
});
