import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { layOut } from "@escouade/engine/adapter";
import { describe, expect, test } from "vitest";
import { recordHook } from "../../../test/support/record-hook.ts";
import { put, scratch } from "../../../test/support/scratch.ts";
import { bill, Home } from "../../engine/test/support/home.ts";
import { codex } from "../src/adapter.ts";
import { Rollout, usage } from "./rollout.ts";

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

async function homeWith(name, { history = true } = {}) {
  const home = new Home({});
  home.adapters = [codex];
  home.path = scratch();
  [home.data, home.project] = [join(home.path, ".escouade"), join(home.path, "shop")];
  await layOut(fixture(name), home.path);
  if (!history) rmSync(join(home.path, ".codex", "sessions"), { recursive: true });
  return home;
}

function playHooks(home) {
  const lines = readFileSync(fixture("shop/hooks.jsonl"), "utf8").replaceAll("/home/dev", home.path).trim().split("\n");
  for (const { at, event, payload } of lines.map((line) => JSON.parse(line)))
    recordHook(codex, { at: Date.parse(at), event, payload }, { home: home.path, env: {} }, home.data);
}

const truthOf = (name) => ({ ...JSON.parse(readFileSync(fixture(`${name}/truth.json`), "utf8")), warnings: [] });

function summaryOf({ sessions, totals, warnings }) {
  const shown = sessions.map(({ id, stays }) => ({
    id,
    stays: stays.map(({ step, subagents, tokens, ...stay }) => ({ step, return: !!stay.return, subagents, tokens })),
  }));
  return {
    sessions: shown.sort((a, b) => a.id.localeCompare(b.id)),
    totals: totals.tokens,
    warnings,
  };
}

test.each(["shop", "legacy-shop"])("%s, from its history", async (name) => {
  expect(summaryOf(await (await homeWith(name)).replay())).toEqual(truthOf(name));
});

test.each([false, true])("shop from its hooks, with its history: %s", async (history) => {
  const home = await homeWith("shop", { history });
  playHooks(home);
  expect(summaryOf(await home.replay())).toEqual(truthOf("shop"));
});

test("a session that is archived and compressed after it was read counts once, and keeps its title", async () => {
  const home = await homeWith("shop");
  await home.replay();
  const { path } = codex
    .findHistory({ home: home.path, env: {} })
    .sources.find((source) => source.path.endsWith("6151.jsonl"));
  rmSync(path);
  put(
    join(home.path, ".codex", "archived_sessions", `${basename(path)}.zst`),
    readFileSync(fixture("shop-root.jsonl.zst")),
  );
  const { sessions } = await home.replay({ all: true });
  expect(sessions).toMatchObject([{ title: "Add a discount code", tokens: { output: 12_895 } }]);
});

test("a broken archive is named, and hides nothing else", async () => {
  const home = await homeWith("shop");
  put(
    join(home.path, ".codex", "archived_sessions", "rollout-cut.jsonl.zst"),
    readFileSync(fixture("shop-root.jsonl.zst")).subarray(0, 99),
  );
  const { sessions, warnings } = await home.replay();
  expect(sessions).toHaveLength(1);
  expect(JSON.stringify(warnings)).toMatch(/rollout-cut\.jsonl\.zst.*cut or broken/);
});

test("the title of a deleted thread makes no session", async () => {
  const home = await homeWith("shop");
  put(
    join(home.path, ".codex", "session_index.jsonl"),
    '{"id":"gone","thread_name":"Old","updated_at":"2026-01-01T00:00:00Z"}\n',
  );
  expect((await home.replay({ all: true })).sessions).toHaveLength(1);
});

test("a hook's prompt enters its first door, whatever it names before", async () => {
  const home = await homeWith("shop", { history: false });
  put(join(home.project, ".agents", "skills", "style", "SKILL.md"), "Use short names.");
  const payload = { session_id: "s", turn_id: "t", cwd: home.project, prompt: "following $style, $design then $build" };
  recordHook(codex, { at: Date.now(), event: "UserPromptSubmit", payload }, { home: home.path, env: {} }, home.data);
  expect((await home.replay()).sessions.map(bill)).toEqual(["design:0"]);
});

test.each(["why is $user undefined? ZEBRA", "$user is undefined, ZEBRA"])("no file keeps %j", async (prompt) => {
  const home = await homeWith("shop", { history: false });
  const root = new Rollout(home).start().says(prompt).save();
  const payload = { session_id: root.id, turn_id: root.turn, cwd: home.project, prompt };
  recordHook(codex, { at: Date.now(), event: "UserPromptSubmit", payload }, { home: home.path, env: {} }, home.data);
  expect((await home.replay()).sessions).toHaveLength(1);
  const files = readdirSync(home.data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes("ZEBRA"))).toEqual([]);
});

describe.each([false, true])("stays, legacy: %s", (legacy) => {
  async function sessionsOf(script) {
    const home = await homeWith("legacy-shop", { history: false });
    const root = new Rollout(home, { legacy });
    script(root, home);
    root.save();
    return (await home.replay({ fresh: true })).sessions;
  }
  const bills = async (script) => (await sessionsOf(script)).map(bill);

  test("a prompt with several skills opens one stay, in the first that it names", async () => {
    const script = (root) => root.start().says("compare $check with $build", "build", "check").request().end();
    expect(await bills(script)).toEqual(["check:1"]);
  });

  test("a door is entered though another skill is named first", async () => {
    const [session] = await sessionsOf((root) =>
      root.start().says("following $style, $design it", "style", "design").request().end(),
    );
    expect(bill(session)).toBe("design:1");
    expect(session.stays[0].did).toEqual(["skill:style"]);
  });

  test("the request that reads a skill belongs to the step being left, though its usage comes later", async () => {
    const script = (root) => {
      root.start().says("$design", "design").call("exec_command", { cmd: "cat .agents/skills/build/SKILL.md" });
      root.output("Exit code: 0\n").request().request().request().end();
    };
    expect(await bills(script)).toEqual(["design:1 build:2"]);
  });

  test("compaction, a shell escape and steering leave the agent in its step", async () => {
    const script = (root) => {
      root.start().says("$build", "build").request().says("be quick").request().end("Which file?");
      root.start().request().add("compacted", {}).end(null);
      root.start().injected("<user_shell_command>ls</user_shell_command>").end(null);
      root.start().says("cart.js").request().end();
      root.start().says("unrelated").request().end();
    };
    expect(await bills(script)).toEqual(["build:4 -:1"]);
  });

  test("a skill typed into a running turn opens a stay", async () => {
    const script = (root) => root.start().says("$design", "design").request().says("$build", "build").request().end();
    expect(await bills(script)).toEqual(["design:1 build:1"]);
  });

  test("nested and twin sub-agents with copied history are charged for their own work only", async () => {
    const sessions = await sessionsOf((root, home) => {
      root.step("build").start().says("$check", "check");
      const first = root.spawn(home, "reviewer");
      const twin = root.spawn(home, "reviewer");
      twin.start().request().end().save();
      const nested = first.start().spawn(home, "scout");
      const deepest = nested.start().spawn(home, "worker");
      deepest.start().request(usage(7)).end().save();
      for (const thread of [nested, first]) thread.request().end().save();
      root.request().end().step("build");
    });
    expect(sessions.map(bill)).toEqual(["build:1 check:9 build:1"]);
    expect(sessions[0].stays[1].tokens.input).toBe(807);
    expect(sessions[0].stays[1].subagents.toSorted()).toEqual(["reviewer", "reviewer", "scout", "worker"]);
  });

  test("a sub-agent that is given more work is charged to the stay that gave it", async () => {
    const script = (root, home) => {
      const child = root.start().says("$scope", "scope").spawn(home, "scout");
      child.start().request().end();
      root
        .end()
        .start()
        .says("$design", "design")
        .call(legacy ? "send_input" : "followup_task", { target: child.id })
        .request();
      if (!legacy) root.item("SubAgentActivity", { id: root.callId, kind: "interacted", agent_thread_id: child.id });
      root.output("{}").end();
      child.start().request().request().end().save();
    };
    expect(await bills(script)).toEqual(["scope:2 design:3"]);
  });

  test("a custom prompt is known by its text, in the versions that had them", async () => {
    const sessions = await sessionsOf((root, home) => {
      put(join(home.path, ".codex", "prompts", "build.md"), "Carry out this part of the plan: $ARGUMENTS");
      root.start().says("Carry out this part of the plan: task 2").request().end();
    });
    expect(sessions.map(bill)).toEqual([legacy ? "build:1" : "-:1"]);
  });
});
