import { readdirSync } from "node:fs";
import { lookOnce, onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { afterEach, describe, expect, test, vi } from "vitest";
import { recordHook } from "../../../../../test/support/record-hook.ts";
import { put, putAll } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { HOUR, Home, MINUTE } from "../../../../engine/test/support/home.ts";

afterEach(() => vi.useRealTimers());

/** The scripted agent, some time after its last line. */
async function agentAfter(pause, script) {
  const home = new Home();
  const session = home.session();
  session.hook = (hook_event_name, more) => {
    const payload = { hook_event_name, session_id: session.id, cwd: session.cwd, ...more };
    recordHook(home.adapters[0], { payload, at: session.wait(500).at }, { home: home.path, env: {} }, home.data);
    return session;
  };
  script(session).save();
  vi.setSystemTime(session.at + pause);
  const look = lookOnce({ folder: home.project, all: false, audience: "person" });
  return (await home.run(Effect.provide(look, onDisk))).board.agents[0];
}

const said = ({ status, waitingFor, needsPerson }) =>
  [status, waitingFor, needsPerson && "!"].filter(Boolean).join(" ");

const typed = (session) => session.type("/scope");
const inTool = (session) => typed(session).ask("Bash", { command: "npm test" });
const asked = (session) => inTool(session).hook("PermissionRequest", { tool_name: "Bash" });
const hookCalls = (session, tool_name, event = "PreToolUse") =>
  session.hook(event, { tool_name, tool_use_id: "toolu_late", tool_input: {} });
const hookPrompted = (session) => typed(session).hook("UserPromptSubmit", { prompt: "/scope" });
const hookAsks = (session) => hookCalls(hookPrompted(session), "AskUserQuestion");
const limited = (session) => {
  Object.assign(typed(session).fail().records.at(-1), { apiErrorStatus: 429 });
  return session;
};

describe("status", () => {
  test.each([
    ["a prompt", "working", MINUTE, typed],
    ["a reply", "idle", MINUTE, (session) => typed(session).reply()],
    ["an interruption", "idle", MINUTE, (session) => inTool(session).interrupt()],
    ["a question in the reply", "waiting question !", HOUR, (session) => typed(session).reply("Which?")],
    ["a question tool", "waiting question !", HOUR, (session) => typed(session).ask("AskUserQuestion", {})],
    ["its answer", "working", MINUTE, (session) => typed(session).ask("AskUserQuestion", {}).result()],
    ["a request for permission", "waiting permission !", HOUR, asked],
    ["the tool that was allowed", "working", MINUTE, (session) => asked(session).result()],
    ["a refusal to allow it", "idle", MINUTE, (session) => asked(session).interrupt()],
    ["a question that only a hook has seen", "waiting question !", HOUR, hookAsks],
    [
      "that question, put as a request for permission",
      "waiting question !",
      HOUR,
      (session) => hookAsks(session).hook("PermissionRequest", { tool_name: "AskUserQuestion" }),
    ],
    [
      "its answer, by a hook",
      "working",
      MINUTE,
      (session) => hookCalls(hookAsks(session), "AskUserQuestion", "PostToolUse"),
    ],
    ["its interruption", "idle", MINUTE, (session) => hookAsks(session).interrupt()],
    [
      "a question in a reply that only a hook has seen",
      "waiting question !",
      HOUR,
      (session) => hookPrompted(session).hook("Stop", { last_assistant_message: "Which?" }),
    ],
    [
      "a request for permission after the transcript's last reply",
      "waiting permission !",
      HOUR,
      (session) => hookCalls(typed(session).reply(), "Bash").hook("PermissionRequest", { tool_name: "Bash" }),
    ],
    ["a failed turn", "failed !", HOUR, (session) => typed(session).fail()],
    ["a usage limit", "waiting usage limit", HOUR, limited],
    ["the harness's start", "starting", MINUTE, (session) => session.hook("SessionStart")],
    ["the harness's exit", "done", MINUTE, (session) => typed(session).reply("Which?").hook("SessionEnd")],
    ["a resumption", "working", MINUTE, (session) => typed(session).reply().hook("SessionEnd").type("more")],
  ])("after %s it is %s", async (_, status, pause, script) => {
    expect(said(await agentAfter(pause, script))).toBe(status);
  });

  test.each([
    ["a model", 6 * MINUTE, "stalled !", typed],
    ["a tool", 6 * MINUTE, "working", inTool],
    ["a tool", 16 * MINUTE, "stalled !", inTool],
    ["a harness that was killed", 61 * MINUTE, "idle", inTool],
    ["a request for permission", 13 * HOUR, "idle", asked],
    ["a failure", 13 * HOUR, "failed", (session) => typed(session).fail()],
    ["a start", 6 * MINUTE, "idle", (session) => session.hook("SessionStart")],
  ])("silence from %s for %i ms makes it %s", async (_, pause, status, script) => {
    expect(said(await agentAfter(pause, script))).toBe(status);
  });
});

describe("what it is doing", () => {
  const reading = (child) => child.ask("Read", {});
  const unheard = (session) => typed(session).agent("scout", () => {}, { background: true });
  const unwritten = (session) =>
    typed(session).ask("Agent", { subagent_type: "scout" }).result({ status: "async_launched", agentId: "a1234567" });
  const busy = (session) => typed(session).agent("scout", reading, { background: true }).reply().wait(MINUTE);

  test("the tool that is running", async () => {
    expect((await agentAfter(0, inTool)).tool).toBe("Bash: npm test");
    expect((await agentAfter(0, (session) => inTool(session).result())).tool).toBeNull();
  });

  test.each([
    ["that was only asked for", ["scout"], "working", (s) => typed(s).ask("Agent", { subagent_type: "scout" })],
    ["that has come back", [], "working", (s) => typed(s).agent("scout")],
    ["that came back with no end of its own", [], "working", (s) => typed(s).agent("scout", reading)],
    ["that was interrupted", [], "idle", (s) => typed(s).ask("Agent", { subagent_type: "scout" }).interrupt()],
    ["in the background", ["scout"], "working", (s) => typed(s).agent("scout", reading, { background: true }).reply()],
    ["in the background, before its first reply", ["scout"], "working", (s) => unheard(s).reply()],
    ["in the background, before its first line", ["scout"], "working", (s) => unwritten(s).reply()],
    ["whose harness was closed", [], "idle", (s) => busy(s).hook("SessionEnd").type("more").reply()],
    ["whose harness was killed", [], "idle", (s) => busy(s).wait(HOUR).type("more").reply()],
    [
      "in the background, once it has ended",
      [],
      "idle",
      (s) => typed(s).agent("scout", reading, { background: true }).reply().notice().reply(),
    ],
  ])("a sub-agent %s", async (_, subagents, status, script) => {
    expect(await agentAfter(MINUTE, script)).toMatchObject({ subagents, status });
  });
});

test("those who need a person come first, with the step, the stay, the progress and the cost", () => {
  const home = new Home({
    ...SHOP,
    ".planning/STATE.md": "Phase: 3 of 6\n",
    ".planning/PLAN.md": "- [x] a\n- [ ] b\n",
  });
  const session = (aiTitle, minutes, options) => {
    const one = home.session({ at: Date.now() - minutes * MINUTE, branch: aiTitle, ...options });
    return one.raw({ type: "ai-title", aiTitle, sessionId: one.id });
  };
  session("Tidy up", 300).play("hello").save();
  const looping = session("Gift wrap", 3).play("/scope gift wrap", "/build", "/check", "/build").type("/check");
  looping.ask("Agent", { subagent_type: "reviewer" }).save();
  session("Export \u001b[2Jorders", 30).type("/scope export orders").reply("Which format?").save();
  session("Blog", 1, { cwd: putAll(`${home.path}/blog`, {}) })
    .type("hello")
    .fail()
    .save();

  const { stdout, status } = home.escouade(["agents"]);
  expect(status).toBe(0);
  expect(
    stdout
      .replace(/ +\d+[mh]\d\d/g, " AGE")
      .replace(/ {2,}/g, "  ")
      .split("\n"),
  ).toEqual([
    "~/shop: 1 agent needs you, 1 working",
    "",
    "  status  since  agent  step  progress  cost",
    expect.stringMatching(/^! waiting AGE {2}Export \S*orders {2}scope {2}phase 3\/6, 1\/2 done {2}<\$0\.01$/),
    "  has asked a question",
    "  working AGE  Gift wrap  check, 2nd  phase 3/6, 1/2 done  $0.01",
    "  sub-agent reviewer",
    "  idle AGE  Tidy up  <$0.01",
    "",
    "In other projects: 1 needs you. Add --all to see them.",
    "",
  ]);
  expect(stdout).not.toContain("\u001b");
  expect(home.json(["agents", "--all"]).agents.map(({ status: own }) => own)).toEqual([
    "waiting",
    "failed",
    "working",
    "idle",
  ]);
});

test("with no agent it says what to do, and it writes nothing in the project", () => {
  const home = new Home();
  put(`${home.project}/.escouade/workflows/.keep`, "");
  expect(home.escouade(["agents"]).stdout).toMatch(/no agent yet[^]*escouade doctor/);
  expect(readdirSync(`${home.project}/.escouade/workflows`)).toEqual([".keep"]);
});
