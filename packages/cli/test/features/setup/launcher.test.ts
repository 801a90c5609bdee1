// What `install` leaves for harnesses to run: the hook's command line, the launcher, and OpenCode's plugin.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { hookCallsOf } from "@escouade/engine/adapter";
import { applySetup } from "@escouade/engine/runtime";
import { describe, expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { BIN, Home } from "../../../../engine/test/support/home.ts";

const AWKWARD = `it's a "$HOME" \`dir\` $(touch pwned) é`;
const ECHO = "process.stdout.write(JSON.stringify([process.argv.slice(2), process.cwd(), fs.readFileSync(0, 'utf8')]))";

/** Installs with a script in Escouade's place. */
async function installed(harness, code, program = {}) {
  const home = new Home({});
  home.data = join(home.path, AWKWARD);
  const script = put(join(home.data, "program.cjs"), `const fs = require("node:fs");\n${code}`);
  const adapters = home.adapters.filter((adapter) => adapter.harness === harness);
  const whole = { node: process.execPath, script, platform: "linux", ...program };
  await home.run(applySetup({ direction: "install", adapters, program: whole }));
  return { home, parsed: (name) => JSON.parse(readFileSync(join(home.path, name), "utf8")) };
}

const sh = (home, line, input, env) =>
  spawnSync("/bin/sh", ["-c", line], { cwd: home.project, env: home.env(env), input, encoding: "utf8" });

const copilotHook = ({ parsed }) => parsed(".copilot/hooks/escouade.json").hooks.preToolUse[0];

describe("the launcher", () => {
  test("records a payload in the data folder that it was installed from, with no PATH", () => {
    const home = new Home({});
    const data = join(home.path, AWKWARD);
    home.escouade(["install", "claude", "--yes"], { env: { ESCOUADE_HOME: data } });
    const { command } = JSON.parse(readFileSync(join(home.path, ".claude/settings.json"))).hooks.SessionStart[0]
      .hooks[0];
    const payload = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: home.project });
    expect(sh(home, command, payload, { PATH: "/nonexistent" })).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect([join(data, "spool/claude"), home.data, join(home.project, "pwned")].map(existsSync)).toEqual([
      true,
      false,
      false,
    ]);

    expect(home.json(["install", "claude"], { env: { ESCOUADE_HOME: data } })).toMatchObject({
      harnesses: [{ files: Array.from({ length: 5 }, () => ({ action: "keep" })) }],
    });
  });

  test("passes on the arguments, stdin and stdout, with the PATH's Node if its own has gone", async () => {
    const setup = await installed("copilot", ECHO, { node: "/nonexistent/node" });
    const { stdout } = sh(setup.home, copilotHook(setup).bash, "payload", { PATH: dirname(process.execPath) });
    expect(JSON.parse(stdout)).toEqual([["hook", "copilot", "preToolUse"], setup.home.project, "payload"]);
  });

  test.each([
    ["Escouade throws", "throw new Error('broken')", {}],
    ["Escouade exits 2", "process.exit(2)", {}],
    ["Escouade is killed", "process.kill(process.pid, 'SIGKILL')", {}],
    ["Escouade has gone", "", { script: "/nonexistent/escouade.cjs" }],
  ])("takes a large payload and succeeds in silence when %s", async (_, code, program) => {
    const setup = await installed("copilot", code, program);
    const { status, stdout, stderr, error } = sh(setup.home, copilotHook(setup).bash, "x".repeat(2 ** 20));
    expect([status, stdout, stderr, error]).toEqual([0, "", "", undefined]);
  });

  test("succeeds in silence with no Node at all, and when it has itself been deleted", async () => {
    const setup = await installed("copilot", ECHO, { node: "/nonexistent/node" });
    const silent = { status: 0, stdout: "", stderr: "" };
    expect(sh(setup.home, copilotHook(setup).bash, "", { PATH: "/nonexistent" })).toMatchObject(silent);
    rmSync(setup.home.data, { recursive: true });
    expect(sh(setup.home, copilotHook(setup).bash, "")).toMatchObject(silent);
  });

  test("starts the MCP server in the project, and shows its failures", async () => {
    const { home, parsed } = await installed("cursor", `${ECHO}; process.exitCode = 3`);
    const { command, args, env } = parsed(".cursor/mcp.json").mcpServers.escouade;
    const start = (cwd, extra) => spawnSync(command, args, { cwd, env: home.env(extra), input: "", encoding: "utf8" });
    const answer = { status: 3, stdout: JSON.stringify([["mcp", "--tools", "agents,squads,waves"], home.project, ""]) };
    expect(start(home.project, env)).toMatchObject(answer);
    expect(start(home.path, { ESCOUADE_START_IN: home.project })).toMatchObject(answer);
  });

  test("is a batch file on Windows, which hooks call from PowerShell", async () => {
    const setup = await installed("copilot", "", { platform: "win32", node: "C:\\100% Node\\node.exe" });
    const batch = join(setup.home.data, "bin/escouade-launcher.cmd");
    expect(readFileSync(batch, "utf8")).toContain('\r\nset "node=C:\\100%% Node\\node.exe"\r\n');
    expect(copilotHook(setup).powershell).toBe(`& '${batch.replace("'", "''")}' hook copilot preToolUse; exit 0`);
    await setup.home.run(
      applySetup({ direction: "uninstall", adapters: setup.home.adapters, program: { platform: "win32" } }),
    );
    expect(existsSync(join(setup.home.path, ".copilot/hooks/escouade.json"))).toBe(false);
  });
});

describe("OpenCode's plugin", () => {
  const GATES = ["command.execute.before", "chat.message", "tool.execute.before"];

  /** Plays events to the plugin as OpenCode does, and exits at once. Gives the errors that were thrown. */
  function play(home, calls) {
    copyFileSync(join(home.path, ".config/opencode/plugins/escouade.js"), join(home.path, "plugin.mjs"));
    const driver = `import { readFileSync } from "node:fs";
      import plugin from "./plugin.mjs";
      const hooks = await plugin.server({ directory: process.cwd() });
      for (const { event, payload } of JSON.parse(readFileSync(0))) {
        const call = payload.type ? hooks.event({ event: payload }) : hooks[event]?.(payload.input, payload.output);
        await call?.catch((error) => console.log(error.message));
      }
      process.exit();`;
    const options = { cwd: home.project, env: home.env(), input: JSON.stringify(calls), encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [put(join(home.path, "driver.mjs"), driver)],
      options,
    );
    expect([status, stderr]).toEqual([0, ""]);
    return stdout.split("\n").slice(0, -1);
  }
  const gates = GATES.map((event) => ({ event, payload: { input: { sessionID: "ses_a" }, output: {} } }));

  test("throws a brake's refusal", async () => {
    const { home } = await installed("opencode", "console.log(JSON.stringify({ refuse: process.argv[4] }))");
    expect(play(home, gates)).toEqual(GATES);
  });

  test.each(["console.log('{')", "console.log('null')", "process.exit(2)"])(
    "lets the work go on after %s",
    async (code) => {
      const { home } = await installed("opencode", code);
      expect(play(home, [...gates, { payload: { type: "message.updated" } }])).toEqual([]);
    },
  );

  test("lets the work go on with no launcher", async () => {
    const { home } = await installed("opencode", "");
    rmSync(home.data, { recursive: true });
    expect(play(home, gates)).toEqual([]);
  });

  test("passes on every fact of a recorded session, in fewer calls and with no API key", async () => {
    // A shell stands in for Node, since hundreds of events are sent.
    const { home } = await installed("opencode", "", { node: "/bin/sh" });
    const log = join(home.path, "log");
    put(join(home.data, "program.cjs"), `printf '{"event":"%s","payload":%s}\\n' "$3" "$(cat)" >> '${log}'`);
    const calls = hookCallsOf(join(BIN, "../../packages/adapters-opencode/test/fixtures/shop"), home.path);
    const keyed = { input: { sessionID: "ses_a", provider: { options: { apiKey: "hunter2" } } }, output: {} };
    play(home, [...["config", "chat.params", "chat.headers"].map((event) => ({ event, payload: keyed })), ...calls]);

    const text = readFileSync(log, "utf8");
    const sent = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const factsOf = (some) => {
      const facts = new Set();
      const observe = (session, { type, key, title }) => facts.add(`${session} ${type} ${title ?? key}`);
      const adapter = home.adapters.find(({ harness }) => harness === "opencode");
      for (const call of some) adapter.readHook({ ...call, at: 1 }, { observe }, { home: home.path, env: {} });
      return facts;
    };
    expect(factsOf(calls).size).toBeGreaterThan(50);
    expect(factsOf(sent)).toEqual(factsOf(calls));
    expect(sent.length).toBeLessThan(calls.length * 0.6);
    expect(text).not.toContain("hunter2");
  });
});
