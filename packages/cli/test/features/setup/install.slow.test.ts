// `install` and `uninstall`, through the built command.
import { spawnSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { hookCallsOf } from "@escouade/engine/adapter";
import { describe, expect, test } from "vitest";
import { ENCODINGS, put, putAll } from "../../../../../test/support/scratch.ts";
import { takeLock } from "../../../../engine/src/store/journal/lock.ts";
import { BIN, Home } from "../../../../engine/test/support/home.ts";

const ALL = ["claude", "codex", "opencode", "copilot", "cursor"];
const SECRET = "hunter2";
const SETTINGS = ".claude/settings.json";
const CONFIG = ".codex/config.toml";

/** Settings as people keep them, each with something of the user's that must survive. */
const THEIRS = {
  [SETTINGS]: `{
    "env": { "DB": "${SECRET}" },
    "hooks": {
        "PreToolUse": [
            { "matcher": "Bash", "hooks": [{ "type": "command", "command": "guard ${SECRET}" }] }
        ]
    }
}
`,
  ".claude.json": `{"numStartups":12345678901234567890,"mcpServers":{"db":{"command":"db","args":["${SECRET}"]}}}`,
  ".codex/hooks.json": '{\n\t"description": "été"\n}\n',
  [CONFIG]: `# Mine\nmodel = "o5" # the best\n\n[mcp_servers.db]\ncommand = "db"\nenv = { KEY = "${SECRET}" }\n`,
  ".config/opencode/opencode.jsonc": `// Mine\n{\n  "mcp": {\n    /* none yet */\n  },\n  "key": "${SECRET}", // why\n}\n`,
  ".copilot/hooks/mine.json": '{ "version": 1, "hooks": {} }\n',
  ".copilot/mcp-config.json": '{\n  "mcpServers": {\n    "db": { "command": "db" }\n  }\n}\n',
  ".cursor/hooks.json":
    '{\n  "version": 1,\n  "hooks": {\n    "stop": [\n      { "command": "bell" } // ding\n    ]\n  }\n}\n',
  ".cursor/mcp.json": "{}\n",
};

function homeWith(files = {}) {
  const home = new Home({});
  putAll(home.path, files);
  const read = (name) => readFileSync(join(home.path, name), "utf8");
  // No harness of the developer's is on this PATH.
  const run = (args, env) => home.escouade(args.split(" "), { env: { PATH: join(home.path, "bin"), ...env } });
  return { home, read, run, parsed: (name) => JSON.parse(read(name)) };
}

/** Every file outside the data folder, byte for byte. */
const filesOf = ({ path }) =>
  Object.fromEntries(
    readdirSync(path, { recursive: true })
      .filter((name) => !name.startsWith(".escouade/") && statSync(join(path, name)).isFile())
      .map((name) => [name, readFileSync(join(path, name), "latin1")]),
  );

describe("the user's settings", () => {
  test.each(Object.entries({ LF: Buffer.from, ...ENCODINGS }))("come back to the byte: %s", (_, encode) => {
    const { home, run } = homeWith(
      Object.fromEntries(Object.entries(THEIRS).map(([name, text]) => [name, encode(text)])),
    );
    const before = filesOf(home);
    const first = run("install --yes --json");
    expect(JSON.parse(first.stdout).harnesses.map(({ harness }) => harness)).toEqual(ALL);
    const installed = filesOf(home);
    expect(Object.keys(THEIRS).filter((name) => installed[name] === before[name])).toEqual([
      ".copilot/hooks/mine.json",
    ]);

    const second = run("install");
    expect([second.status, second.stdout]).toEqual([0, expect.stringMatching(/^Already installed/)]);
    expect(filesOf(home)).toEqual(installed);

    const removal = run("uninstall --yes");
    expect(filesOf(home)).toEqual(before);
    expect([first, removal].map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain(SECRET);
  });

  test("gain entries after their own, in their own indentation and line ends", () => {
    const { read, run, parsed } = homeWith({
      [SETTINGS]: ENCODINGS.CRLF(THEIRS[SETTINGS]),
      [CONFIG]: ENCODINGS.CRLF(THEIRS[CONFIG]),
    });
    run("install --yes");
    expect(parsed(SETTINGS).hooks.PreToolUse.map(({ hooks }) => hooks[0].command)).toEqual([
      `guard ${SECRET}`,
      expect.stringMatching(/escouade-launcher hook claude$/),
    ]);
    expect(read(SETTINGS)).toContain('\r\n        "Stop": [\r\n            {\r\n                "hooks"');
    expect(read(CONFIG)).toContain("\r\n\r\n[mcp_servers.escouade]\r\ncommand = ");
    expect(read(SETTINGS) + read(CONFIG)).not.toMatch(/[^\r]\n/);
  });

  test("in a code page keep their bytes", () => {
    const bytes = Buffer.from("# été\n", "latin1");
    const { home, run } = homeWith({ [CONFIG]: bytes });
    expect(run("install --yes").status).toBe(0);
    expect(filesOf(home)[CONFIG]).toMatch(/^# été\n\n\[mcp_servers\.escouade\]/);
  });

  test("keep their mode and their links, even one that leads to no file yet", () => {
    const { home, read, run } = homeWith({ "dotfiles/settings.json": "{}" });
    const target = join(home.path, "dotfiles/settings.json");
    const link = join(home.path, SETTINGS);
    chmodSync(target, 0o664);
    mkdirSync(join(home.path, ".claude"));
    symlinkSync("../dotfiles/settings.json", link);
    symlinkSync("dotfiles/state.json", join(home.path, ".claude.json"));
    run("install --yes");
    expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o664]);
    expect(read("dotfiles/settings.json")).toContain("hook claude");
    expect(read("dotfiles/state.json")).toContain("mcpServers");
    expect(readdirSync(join(home.path, "dotfiles"))).toEqual(["settings.json", "state.json"]);
  });

  test("that were added after ours stay at an uninstall", () => {
    const { home, read, run, parsed } = homeWith();
    run("install claude codex --yes");
    const settings = parsed(SETTINGS);
    const launcher = join(home.data, "bin/escouade-launcher");
    const own = { type: "command", command: `${launcher} replay --check` };
    settings.hooks.Stop[0].hooks.push(own);
    const trust = '\n# Trusted\n[hooks.state."a:stop:0:0"]\ntrusted_hash = "x"\n';
    putAll(home.path, {
      [SETTINGS]: JSON.stringify(settings),
      [CONFIG]: `a = 1\n\n${read(CONFIG)}\n[mcp_servers."escouade".env]\nKEY = "${SECRET}"\n${trust}`,
    });
    expect(run("uninstall --yes --json").stdout).not.toContain(SECRET);
    expect([parsed(SETTINGS), read(CONFIG)]).toEqual([{ hooks: { Stop: [{ hooks: [own] }] } }, `a = 1\n${trust}`]);
  });

  test("that tune our entries stay, unprinted, when the data folder moves", () => {
    const { home, run, parsed } = homeWith();
    run("install cursor --yes");
    const hooks = parsed(".cursor/hooks.json");
    const servers = parsed(".cursor/mcp.json");
    hooks.hooks.stop[0].timeout = 60;
    hooks.hooks.stop.push(hooks.hooks.stop[0]);
    hooks.hooks.retiredEvent = hooks.hooks.sessionEnd;
    servers.mcpServers.escouade.args.push("--tools", SECRET);
    servers.mcpServers.escouade.env.DB = SECRET;
    putAll(home.path, { ".cursor/hooks.json": JSON.stringify(hooks), ".cursor/mcp.json": JSON.stringify(servers) });

    expect(run("install --yes", { ESCOUADE_HOME: join(home.path, "moved") }).stdout).not.toContain(SECRET);
    const command = join(home.path, "moved/bin/escouade-launcher");
    const { stop, retiredEvent } = parsed(".cursor/hooks.json").hooks;
    expect([stop, retiredEvent]).toEqual([[{ command: expect.stringContaining(command), timeout: 60 }], undefined]);
    expect(parsed(".cursor/mcp.json").mcpServers.escouade).toEqual({ ...servers.mcpServers.escouade, command });
  });

  test("that already run Escouade are left alone, with a warning", () => {
    const files = {
      ".cursor/mcp.json": '{"mcpServers":{"escouade":{"command":"npx"}}}',
      ".cursor/hooks.json": '{"version":1,"hooks":{"stop":[{"command":"escouade hook cursor"}]}}',
    };
    const { home, run } = homeWith(files);
    expect(run("install --yes").stderr).toMatch(/recorded twice[^]*already has an MCP server named escouade/);
    run("uninstall --yes");
    expect(filesOf(home)).toEqual(files);
  });
});

describe("a refusal touches nothing", () => {
  test.each([
    [SETTINGS, `{\n  "key": "${SECRET}"\n  "b": 1\n}`, "it is not valid JSON (line 3, column 3: comma expected)"],
    [SETTINGS, '{ "a": 1, }', "it is not valid JSON (line 1, column 11"],
    [SETTINGS, "[]", "it is not a JSON object"],
    [SETTINGS, '{ "hooks": [] }', '"hooks" in it is not an object'],
    [SETTINGS, '{ "hooks": { "Stop": {} } }', '"hooks.Stop" in it is not a list'],
    [".claude.json/inside", "", "it is not a file"],
    [CONFIG, `a = 1\nkey = ${SECRET}\n`, "it is not valid TOML (line 2"],
    [CONFIG, 'mcp_servers = { db = { command = "db" } }\n', "are not written as [mcp_servers.NAME] tables"],
    [".config/opencode/plugins/escouade.js", "export const Mine = 1;\n", "Escouade did not write it"],
  ])("%s: %j", (name, text, reason) => {
    const { home, run } = homeWith({ [name]: text });
    const { status, stdout, stderr } = run(`install ${ALL.join(" ")} --yes`);
    expect([status, stdout, filesOf(home), existsSync(home.data)]).toEqual([1, "", { [name]: text }, false]);
    expect(stderr).toContain(`Cannot change ${join(home.path, name.replace("/inside", ""))}: `);
    expect(stderr).toContain(reason);
    expect(stderr).not.toContain(SECRET);
  });

  test("one file that two harnesses share", () => {
    const { home, run } = homeWith({ [SETTINGS]: "{}", [CONFIG]: "" });
    symlinkSync(join(home.path, SETTINGS), join(home.path, ".codex/hooks.json"));
    expect(run("install --yes").stderr).toContain("it is the same file as");
    expect(filesOf(home)[SETTINGS]).toBe("{}");
  });

  test.skipIf(process.getuid?.() === 0)("a read-only file", () => {
    const { home, run } = homeWith({ [SETTINGS]: "{}" });
    chmodSync(join(home.path, SETTINGS), 0o444);
    expect(run("install --yes").stderr).toContain("permission denied");
    expect(filesOf(home)).toEqual({ [SETTINGS]: "{}" });
  });

  test("with no terminal and no --yes, it shows the change and exits 1", () => {
    const { home, run } = homeWith({ [SETTINGS]: "{}" });
    const { status, stdout } = run("install");
    expect(stdout).toMatch(/Claude Code, hooks: edit ~\/\.claude\/settings\.json\n\+ SessionStart, [^]*Add --yes/);
    expect([status, filesOf(home), existsSync(home.data)]).toEqual([1, { [SETTINGS]: "{}" }, false]);
    expect(JSON.parse(run("install --json").stdout).applied).toBe(false);
  });
});

// `script` gives the command a terminal. Its options differ on other systems.
test.skipIf(process.platform !== "linux").each([
  ["y\n", 0],
  ["\n", 1],
])("at a terminal, the answer %j exits %i", (input, status) => {
  const { home, read } = homeWith({ [SETTINGS]: "{}" });
  const env = home.env({ NODE: process.execPath, BIN });
  const result = spawnSync("script", ["-qec", '"$NODE" "$BIN" install claude', "/dev/null"], {
    env,
    input,
    encoding: "utf8",
  });
  expect(result.stdout).toMatch(/hook claude[^]*Make these changes\?/);
  expect([result.status, read(SETTINGS) === "{}"]).toEqual([status, status === 1]);
});

describe("no copy of the settings is left", () => {
  const copiesIn = (home) => readdirSync(home.path, { recursive: true }).filter((name) => name.endsWith(".tmp"));

  test.each([
    ["install", "SIGKILL"],
    ["uninstall", "SIGKILL"],
    ["install", "SIGTERM"],
  ])("by an %s that gets %s", async (verb, signal) => {
    const { home, run } = homeWith(THEIRS);
    if (verb === "uninstall") run("install claude --yes");
    const killer = join(home.path, "killer.cjs");
    put(
      killer,
      `const fs = require("node:fs"), { renameSync } = fs;
      fs.renameSync = (from, to) => {
        if (to.endsWith("settings.json")) process.kill(process.pid, "${signal}");
        renameSync(from, to);
      };`,
    );
    const { status } = run(`${verb} claude --yes`, { NODE_OPTIONS: `--require ${killer}` });
    expect(status).toBe(signal === "SIGKILL" ? null : 0);
    await expect.poll(() => copiesIn(home), { timeout: 20_000 }).toEqual([]);
  });

  test.each(["install claude", "uninstall cursor"])("from before, after an %s that has nothing to do", (command) => {
    const { home, run } = homeWith({ ...THEIRS, ".claude/.escouade-mine.tmp": "" });
    run("install claude --yes");
    const old = ".escouade-0b9f6c1e-52d7-4a38-9c41-7e2d5f8a6b30.tmp";
    putAll(home.path, { [old]: SECRET, [`.claude/${old}`]: SECRET, [`.codex/${old}`]: SECRET });
    expect(run(command).status).toBe(0);
    expect(copiesIn(home)).toEqual([".claude/.escouade-mine.tmp"]);
  });
});

test("harnesses are found by their folder, their variable or their program", () => {
  const { home, run } = homeWith();
  expect(run("install --yes")).toMatchObject({ status: 1, stderr: expect.stringContaining("No harness was found") });
  expect(run("install cluade")).toMatchObject({ status: 2, stderr: expect.stringContaining("Did you mean claude?") });

  put(join(home.path, "bin/codex"), "");
  chmodSync(join(home.path, "bin/codex"), 0o755);
  mkdirSync(join(home.path, "work"));
  const { stdout } = run("install --yes", { CLAUDE_CONFIG_DIR: join(home.path, "work") });
  expect(stdout).toMatch(/Installed for Claude Code and Codex\.\nCodex needs your trust/);
  expect(Object.keys(filesOf(home)).sort()).toEqual([
    CONFIG,
    ".codex/hooks.json",
    ".codex/skills/escouade-delegate/SKILL.md",
    ".codex/skills/escouade-squad/SKILL.md",
    ".codex/skills/escouade-waves/SKILL.md",
    "bin/codex",
    "work/.claude.json",
    "work/settings.json",
    "work/skills/escouade-delegate/SKILL.md",
    "work/skills/escouade-squad/SKILL.md",
    "work/skills/escouade-waves/SKILL.md",
  ]);
});

test.each([
  ["claude", ".claude.json", ".claude"],
  ["codex", CONFIG, ".codex"],
  ["opencode", ".config/opencode/opencode.json", ".config/opencode"],
])("%s's server gets the tools that were last asked for, and an older entry gains all", (harness, file, folder) => {
  const { home, read, run } = homeWith();
  const after = (flags) => {
    const { stdout } = run(`install ${harness} --yes${flags}`);
    const args = JSON.parse(`[${/"mcp",[^\]]*/.exec(read(file))[0]}]`).join(" ");
    const skills = ["delegate", "squad", "waves"].filter((name) =>
      existsSync(join(home.path, folder, `skills/escouade-${name}`)),
    );
    return { args, skills, stdout };
  };
  expect(after("")).toMatchObject({ args: "mcp --tools agents,squads,waves", skills: ["delegate", "squad", "waves"] });
  put(join(home.path, file), read(file).replace(/"--tools",\s*"agents,squads,waves"/, `"--project", "${SECRET}"`));
  const readOnly = { args: `mcp --tools read --project ${SECRET}`, skills: [] };
  expect(after("").args).toBe(`mcp --tools agents,squads,waves --project ${SECRET}`);
  expect(after(" --tools waves,squads --tools waves").args).toBe(`mcp --tools squads,waves --project ${SECRET}`);
  expect(after(" --tools squads").skills).toEqual(["squad"]);
  expect(after(" --tools read")).toEqual({ ...readOnly, stdout: expect.stringMatching(/^\+ .*"--tools","read"\]/m) });
  expect(after("")).toEqual({ ...readOnly, stdout: expect.stringMatching(/^Already installed/) });
  expect(run(`install ${harness} --tools all`).stderr).toContain('read alone, and not "all"');
});

test("uninstall takes one harness or all, and lists what remains", () => {
  const { home, run } = homeWith({ ".cursor/mcp.json": "broken, and without us" });
  run("install claude copilot opencode --yes");
  put(join(home.path, ".config/opencode/opencode.jsonc"), "{}");
  run("uninstall copilot opencode --yes");
  const ours = () =>
    Object.entries(filesOf(home)).flatMap(([name, text]) => (/escouade/.test(name + text) ? name : []));
  expect(ours().sort()).toEqual([
    ".claude.json",
    SETTINGS,
    ".claude/skills/escouade-delegate/SKILL.md",
    ".claude/skills/escouade-squad/SKILL.md",
    ".claude/skills/escouade-waves/SKILL.md",
  ]);

  const { remains } = JSON.parse(run("uninstall --yes --json").stdout);
  expect(remains.map(({ path }) => path)).toEqual([
    home.data,
    join(home.path, SETTINGS),
    join(home.path, ".claude.json"),
  ]);
  expect(ours()).toEqual([]);
  expect(run("uninstall")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/nothing to remove[^]*~\/\.escouade/),
  });
});

test.each([
  ["claude", "demo", SETTINGS],
  ["codex", "packages/adapters-codex/test/fixtures/shop", ".codex/hooks.json"],
  ["copilot", "packages/adapters-copilot/test/fixtures/shop", ".copilot/hooks/escouade.json"],
  ["cursor", "packages/adapters-cursor/test/fixtures/shop", ".cursor/hooks.json"],
])("%s gets a hook for every recorded event that its adapter reads", (harness, sample, file) => {
  const { home, run, parsed } = homeWith();
  run(`install ${harness} --yes`);
  const adapter = home.adapters.find((one) => one.harness === harness);
  const read = new Set();
  for (const call of hookCallsOf(join(BIN, "../..", sample), home.path))
    adapter.readHook(call, { observe: () => read.add(call.event) }, { home: home.path, env: {} });
  expect(read.size).toBeGreaterThan(4);
  expect([...read].filter((event) => !parsed(file).hooks[event])).toEqual([]);
});

test("the commands on the page about installing run", () => {
  const { run } = homeWith();
  const commands = readFileSync(join(BIN, "../../docs/guides/install.md"), "utf8").match(/(?<=^escouade ).*/gm);
  expect(commands.map((command) => run(command).status)).toEqual([0, 0, 0]);
});

test.each(["install", "uninstall"])("%s waits its turn, and keeps what was changed meanwhile", async (direction) => {
  const { home, read, parsed } = homeWith({ [SETTINGS]: "{}" });
  if (direction === "uninstall") await home.setUp("install", "claude");
  const before = read(SETTINGS);
  const release = takeLock(home.data, "settings");
  const done = home.setUp(direction, "claude");
  await setImmediate();
  expect(read(SETTINGS)).toBe(before);
  put(join(home.path, SETTINGS), JSON.stringify({ ...parsed(SETTINGS), model: "opus" }));
  release();
  await done;
  expect([parsed(SETTINGS).model, "hooks" in parsed(SETTINGS)]).toEqual(["opus", direction === "install"]);
});

test("uninstall does not bring back a data folder that was deleted", async () => {
  const { home, parsed } = homeWith({ [SETTINGS]: "{}" });
  await home.setUp("install", "claude");
  rmSync(home.data, { recursive: true });
  await home.setUp("uninstall", "claude");
  expect([parsed(SETTINGS), existsSync(home.data)]).toEqual([{}, false]);
});
