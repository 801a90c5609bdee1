import { describe, expect, test } from "vitest";
import { put } from "../../../test/support/scratch.ts";
import { skillReadBy } from "../src/skills.ts";
import { bare, factsOf, read, usage } from "./rollout.ts";

const inputs = async (rollout) => (await factsOf(rollout, "request-made")).map(({ tokens }) => tokens.input);
const PATCH =
  "*** Begin Patch\n*** Update File: STATE.md\n@@\n-Phase: 2\n+Phase: 3\n*** Delete File: old.js\n*** End Patch";

describe.each([false, true])("requests, legacy: %s", (legacy) => {
  test("buckets do not overlap", async () => {
    const last = {
      ...usage(1000, 50),
      cached_input_tokens: 600,
      cache_write_input_tokens: 300,
      reasoning_output_tokens: 20,
    };
    expect(await factsOf(bare({ legacy }).start().says("hi").request(last), "request-made")).toMatchObject([
      { model: "gpt-5.4", tokens: { input: 100, output: 50, cacheRead: 600, cacheWrite: 300 } },
    ]);
  });

  test("a repeated count adds nothing, and two requests of one size are two", async () => {
    const rollout = bare({ legacy }).start().says("hi").event("token_count", { info: null });
    expect(await inputs(rollout.request().count().request().end().start().count())).toEqual([100, 100]);
  });

  test("the count after a compaction is no request", async () => {
    const rollout = bare({ legacy }).step("scope").start().add("compacted", { message: "" });
    rollout.last = { ...usage(0, 0), total_tokens: 5000 };
    expect(await inputs(rollout.count().end())).toEqual([100]);
  });
});

test("a file may change its way of counting, in either direction", async () => {
  const rollout = bare({ legacy: true });
  for (const size of [1, 2, 3]) {
    rollout.start().says("go").count().request(usage(size)).end();
    rollout.legacy = !rollout.legacy;
  }
  expect(await inputs(rollout)).toEqual([1, 2, 3]);
});

test("a fork that copies nothing does not count the total that it inherits", async () => {
  const fork = bare({ legacy: true, forked_from_id: "parent", history_base: { thread_id: "parent" } });
  [fork.total, fork.last] = [usage(900), usage(400)];
  fork.start().says("go").count().item("AgentMessage", { content: [] }).request(usage(7));
  expect(await inputs(fork)).toEqual([7]);
  expect(await factsOf(fork, "session-seen")).toMatchObject([{ parent: "parent", cwd: "/shop" }]);
});

test("with no turn ids, a fork's copy ends at the first prompt that comes later", async () => {
  const parent = bare({ legacy: true }).says("one").request().says("two").request();
  const fork = bare({ legacy: true, forked_from_id: parent.id }).copy(parent);
  fork.wait(5000).says("three").count().request(usage(7));
  expect(await inputs(fork)).toEqual([7]);
  expect(await factsOf(fork, "turn-started")).toHaveLength(1);
});

test("a service tier goes with its requests", async () => {
  const rollout = bare()
    .start()
    .event("thread_settings_applied", { thread_settings: { service_tier: "priority" } });
  expect(await factsOf(rollout.says("go").request(), "request-made")).toMatchObject([{ tier: "priority" }]);
});

test("turns end as done, interrupted or failed", async () => {
  const rollout = bare().step("scope").start().says("a").event("turn_aborted", { reason: "interrupted" });
  rollout
    .start()
    .says("b")
    .end(null, { error: { message: "Bad request" } });
  expect((await factsOf(rollout, "turn-ended")).map(({ outcome }) => outcome)).toEqual([
    "done",
    "interrupted",
    "failed",
  ]);
  expect(await factsOf(rollout, "request-failed")).toMatchObject([{ error: "Bad request" }]);
});

test("a typed skill has its turn's key and its arguments", async () => {
  const rollout = bare().start().says("[$scope](/x/SKILL.md) add a code", "scope");
  expect(await factsOf(rollout, "command-invoked")).toMatchObject([
    { key: rollout.turn, name: "scope", args: "add a code", by: "person" },
  ]);
});

test("each injected skill is reported once, in the prompt's order", async () => {
  const rollout = bare().start().says("$style for $user, $design in $style", "design", "style").request();
  expect(await factsOf(rollout, "command-invoked")).toMatchObject([
    { key: rollout.turn, name: "style", args: "for $user, $design in $style" },
    { key: `${rollout.turn}/1`, name: "design", args: "$style for $user, in $style" },
  ]);
});

test("an older patch is a write only if it applied", async () => {
  const rollout = bare({ legacy: true }).start().says("go");
  rollout.call("apply_patch", PATCH).output("apply_patch verification failed: no such line");
  rollout.call("apply_patch", PATCH).output('{"output":"Success.","metadata":{"exit_code":0}}').end();
  expect(await factsOf(rollout, "file-written")).toMatchObject([
    { path: "/shop/STATE.md", phase: 3, previousPhase: 2 },
    { path: "/shop/old.js" },
  ]);
});

test("a call with an item of its own is reported once", async () => {
  const rollout = bare().start().says("go").call("apply_patch", PATCH).request();
  const changes = { "/shop/STATE.md": { type: "update", unified_diff: "@@\n-Phase: 2\n+Phase: 3\n" } };
  rollout.item("FileChange", { id: rollout.callId, changes, status: "completed" }).output("Exit code: 0\n");
  expect(await factsOf(rollout, "file-written")).toMatchObject([{ phase: 3, previousPhase: 2 }]);
  expect(await factsOf(rollout, "tool-called")).toHaveLength(1);
  expect(await factsOf(rollout, "tool-ended")).toHaveLength(1);
});

test("commands fail or are refused, and so do scripts", async () => {
  const rollout = bare().start().says("go");
  rollout
    .call("exec_command", { cmd: "npm test" })
    .output("Wall time: 1 seconds\nProcess exited with code 1\nOutput:\n2 failed");
  rollout.call("shell", { command: ["bash", "-lc", "git push"] }).output("exec command rejected by user");
  rollout.call("exec", "tools.apply_patch(x)").output([{ type: "input_text", text: "Script failed\n" }]);
  expect(await factsOf(rollout, "tool-called")).toMatchObject([
    { program: "npm test" },
    { program: "git push" },
    { tool: "exec" },
  ]);
  expect(await factsOf(rollout, "tool-ended")).toMatchObject([
    { outcome: "failed", error: "2 failed" },
    { outcome: "denied" },
    { outcome: "failed" },
  ]);
  expect(await factsOf(rollout, "permission-answered")).toMatchObject([{ granted: false }]);
});

test("a refused launch is no sub-agent", async () => {
  const rollout = bare().start().says("go").call("spawn_agent", {}).output("agent thread limit reached").end();
  expect(await factsOf(rollout, "subagent-launched")).toEqual([]);
});

test("a question tool is asked and answered", async () => {
  const rollout = bare().start().says("go").call("request_user_input", {}).output('{"answers":{}}');
  expect(await factsOf(rollout, "question-asked")).toMatchObject([{ call: rollout.callId }]);
  expect(await factsOf(rollout, "question-answered")).toMatchObject([{ key: rollout.callId }]);
});

test.each([
  ["cat .agents/skills/build/SKILL.md", "build"],
  ["cd x && sed -n '1,200p' '/a b/skills/build/SKILL.md' 2>/dev/null", "build"],
  ["Get-Content C:\\skills\\build\\SKILL.md", "build"],
  ["sed -i s/a/b/ skills/build/SKILL.md", undefined],
  ["cat > skills/build/SKILL.md <<EOF", undefined],
  ["git add skills/build/SKILL.md", undefined],
  ["cat skills/*/SKILL.md", undefined],
])("%s reads the skill %s", (command, name) => expect(skillReadBy(command)).toBe(name));

test("unknown and damaged records are counted, and a lost first line loses no request", async () => {
  const rollout = bare().step("scope").add("novelty", {}).event("news").item("Gadget");
  const { facts, losses } = await read(put(rollout.path, rollout.text().slice(30)));
  expect(losses.map(({ reason, detail }) => detail ?? reason)).toEqual(["damaged", "novelty", "news", "Gadget"]);
  expect(facts.filter(({ type }) => type === "request-made")).toHaveLength(1);
});
