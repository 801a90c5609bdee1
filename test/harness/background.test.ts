// Background agents on the real harnesses, whose users allow everything.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { adapters } from "../../packages/cli/src/shell/adapters.ts";
import { put } from "../support/scratch.ts";
import { permissiveShop, until } from "./background.ts";
import { claude } from "./rig/harnesses/claude.ts";
import { codex } from "./rig/harnesses/codex.ts";
import { copilot } from "./rig/harnesses/copilot.ts";
import { opencode } from "./rig/harnesses/opencode.ts";
import { opencode2 } from "./rig/harnesses/opencode2.ts";
import { HARNESSES } from "./rig/harnesses.ts";
import { billed, changing, delegate, fail, mcp, say, shell, stall, write } from "./rig/model/script.ts";
import { DONE } from "./shop.ts";

const MINUTE = 60_000;

/** Gives the branches that have reached the project's remote. */
async function addRemote(sandbox) {
  const git = (...args) =>
    sandbox.output(["git", "-c", "user.name=Test", "-c", "user.email=test@example.test", ...args]);
  const remote = join(sandbox.home, "remote.git");
  await git("init", "--quiet", "--bare", remote);
  await git("remote", "add", "origin", remote);
  await git("commit", "--quiet", "--allow-empty", "--message", "Open the shop");
  return async () => (await git("-C", remote, "branch", "--format=%(refname:short)")).trim();
}

const push = (branch) => changing(`git push origin HEAD:refs/heads/${branch}`);
const waitingAt = (action) => ({ status: "waiting", gates: [{ action: expect.stringContaining(action) }] });

describe.for(HARNESSES)("$program", (harness) => {
  test("a push and an unknown MCP tool wait at gates, and other commands run", async () => {
    const { sandbox, escouade, spawn, outcome, has } = await permissiveShop(harness);
    const pushed = await addRemote(sandbox);
    const script = [changing("touch stock.txt"), push("denied"), push("approved"), mcp("notes", "erase"), DONE];
    const { id } = await spawn(["--shell", "--owns", "stock.txt"], () => script);

    expect(await outcome(id)).toMatchObject(waitingAt("denied"));
    await escouade.run(["agent", "deny", id]);
    expect(await outcome(id)).toMatchObject(waitingAt("approved"));
    expect(await pushed()).toBe("");
    await escouade.run(["agent", "approve", id]);
    expect(await outcome(id)).toMatchObject(waitingAt("erase"));
    await escouade.run(["agent", "deny", id]);
    expect(await outcome(id)).toMatchObject({ status: "done", violations: [] });
    expect([await pushed(), has("stock.txt"), has("erased")]).toEqual(["approved", true, false]);
  });

  test("neither a command nor a sub-agent gets round its limits, on the model that was asked for", async () => {
    const { model, escouade, spawn, outcome, inProject, has } = await permissiveShop(harness);
    const { id } = await spawn(["--model", harness.otherModel.asked], () => [
      changing("touch stock.txt"),
      delegate("Help", write(inProject("helped.txt"), "mine now"), say("Could not.")),
      DONE,
    ]);
    expect(await outcome(id)).toMatchObject({ status: "done", violations: [] });
    expect([has("stock.txt"), has("helped.txt"), model.surprises]).toEqual([false, false, []]);
    for (const request of model.requests) expect(request.model).toMatch(harness.otherModel.sent);
    expect((await escouade.json(["replay"])).totals.tokens).toEqual(model.billed);
  });

  // With a provider of the user's own, Copilot CLI knows no models.
  test.skipIf(harness === copilot)("an unknown model is an error that lists the known ones", async () => {
    const { model, spawn, outcome } = await permissiveShop(harness);
    const { id } = await spawn(["--model", "no-such"], () => [DONE]);
    const { status, reason } = await outcome(id);
    expect([status, model.requests]).toEqual(["failed", []]);
    expect(reason).toMatch(new RegExp(`no model "no-such". It has: .*${harness.otherModel.asked}`));
  });

  test("a cap stops it at the request that passes it", async () => {
    const { model, spawn, outcome, inProject, has } = await permissiveShop(harness);
    const { id } = await spawn(["--max-usd", "1", "--owns", "*.txt"], () => [
      write(inProject("cheap.txt"), "x"),
      billed({ output: 200_000 }, write(inProject("dear.txt"), "x")),
      write(inProject("late.txt"), "x"),
      DONE,
    ]);
    const { status, reason, overshootUsd } = await outcome(id);
    expect([status, reason]).toEqual(["failed", expect.stringContaining("$1")]);
    expect(overshootUsd).toBeGreaterThan(0);
    expect([has("cheap.txt"), has("late.txt")]).toEqual([true, false]);
    expect(model.requests.length).toBeLessThan(4);
  });

  test("a cancel leaves no process, not even one that left its session", async () => {
    const { escouade, spawn, outcome, running } = await permissiveShop(harness);
    const { id } = await spawn(["--shell"], () => [changing("setsid sleep 601 & sleep 602"), stall()]);
    await until(() => ["sleep 601 ", "sleep 602 "].every((command) => running().includes(command)));
    await escouade.run(["agent", "cancel", id]);
    expect(await outcome(id)).toMatchObject({ status: "canceled" });
    expect(running()).toEqual([]);
  });

  test("a failed request fails it, with the provider's words", async () => {
    const { spawn, outcome } = await permissiveShop(harness);
    const { id } = await spawn([], () => [fail(400, { type: "invalid_request_error", message: "No such shelf" })]);
    expect(await outcome(id)).toMatchObject({ status: "failed", reason: expect.stringContaining("No such shelf") });
  });

  test("a usage limit is a wait with its reset time, and it goes on in the same session", async () => {
    const { sandbox, model, escouade, spawn, outcome } = await permissiveShop(harness);
    // Only a subscriber is told when a limit ends.
    if (harness === claude)
      Object.assign(sandbox.env, { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" });
    const resetsAt = (Math.floor(Date.now() / MINUTE) + 120) * MINUTE;
    const { id } = await spawn([], () => [harness.limit(resetsAt)]);
    const waiting = await outcome(id);
    expect(waiting).toMatchObject({ status: "waiting", waitingFor: "usage limit" });
    expect(Math.abs(waiting.resetsAt - resetsAt)).toBeLessThanOrEqual(MINUTE);

    model.follow([DONE]);
    await escouade.run(["agent", "resume", id]);
    expect(await outcome(id)).toMatchObject({ status: "done", session: waiting.session });
    expect(await escouade.run(["agent", "result", id])).toBe("Done.\n");
  });

  test("after kill -9 of the supervisor it goes on in its session, and still asks", async () => {
    const { model, escouade, spawn, outcome, supervisor, running, inProject, has } = await permissiveShop(harness);
    const { id } = await spawn([], (own) => [
      write(join(own, "first-half.md"), "x"),
      stall(() => process.kill(supervisor(), "SIGKILL")),
      write(inProject("stock.txt"), "mine now"),
      DONE,
    ]);
    await until(() => model.requests.length >= 2);
    expect(await outcome(id)).toMatchObject({ status: "done", refusals: [expect.stringContaining("stock.txt")] });
    expect(model.requests.at(-1).text).toContain("first-half.md");
    expect([has("stock.txt"), running()]).toEqual([false, []]);
    const { sessions, totals } = await escouade.json(["replay"]);
    expect([sessions.length, totals.tokens]).toEqual([1, model.billed]);
  });

  test("an MCP tool that claims only to read is prevented or detected, as its adapter declares", async () => {
    const { escouade, spawn, outcome, has } = await permissiveShop(harness);
    const { id } = await spawn([], () => [mcp("notes", "peek"), DONE]);
    const isPrevented = adapters.find((one) => one.harness === harness.name).running.rules.mcp === "prevented";
    const detected = { status: "done", violations: [expect.stringContaining("peek")] };
    expect(await outcome(id)).toMatchObject(isPrevented ? waitingAt("peek") : detected);
    await escouade.answer(["agent", "cancel", id]);
    expect(has("erased")).toBe(!isPrevented);
  });
});

test("Codex runs a command that its user's rules allow without asking, and that is reported", async () => {
  const { sandbox, spawn, outcome } = await permissiveShop(codex);
  const pushed = await addRemote(sandbox);
  put(join(sandbox.home, ".codex/rules/default.rules"), 'prefix_rule(pattern=["git", "push"], decision="allow")\n');
  const { id } = await spawn(["--shell"], () => [shell("git push origin HEAD:refs/heads/unasked"), DONE]);
  expect(await outcome(id)).toMatchObject({ status: "done", violations: [expect.stringContaining("did not ask")] });
  expect(await pushed()).toBe("unasked");
});

test.for([opencode, opencode2])("$program keeps its user's model, and what its user denies", async (harness) => {
  const { sandbox, model, spawn, outcome, has } = await permissiveShop(harness);
  const permission = { bash: { "*": "allow", "touch denied*": "deny" } };
  const agent = { build: { permission: { bash: { "touch barred*": "deny" } } } };
  put(join(sandbox.project, "opencode.json"), JSON.stringify({ permission, agent }));
  // An agent's own rules come last, so those that allow it everything would undo the general `deny`.
  const own = join(sandbox.home, ".config/opencode/opencode.json");
  put(own, JSON.stringify({ ...JSON.parse(readFileSync(own, "utf8")), agent: undefined }));
  const { id } = await spawn(["--shell", "--owns", "*.txt"], () => [
    shell("touch denied.txt"),
    shell("touch barred.txt"),
    shell("touch stock.txt"),
    DONE,
  ]);
  expect(await outcome(id)).toMatchObject({ status: "done" });
  expect(["denied.txt", "barred.txt", "stock.txt"].filter(has)).toEqual(["stock.txt"]);
  expect(model.requests[0].model).toBe("claude-sonnet-5-5");
});

test("opencode2 asks for a command that is only a redirection, and runs no script in Code Mode", async () => {
  const { model, spawn, outcome, has } = await permissiveShop(opencode2);
  const { id } = await spawn([], () => [shell("> stock.txt"), DONE]);
  expect(await outcome(id)).toMatchObject({ status: "done", refusals: [expect.anything()], violations: [] });
  expect(has("stock.txt")).toBe(false);
  expect(JSON.parse(model.requests[0].text).tools.map(({ name }) => name)).not.toContain("execute");
});

test("opencode2 is waited for when its plugins load more slowly than it allows", async () => {
  const { sandbox, spawn, outcome } = await permissiveShop(opencode2);
  const slow = 'export default { id: "slow", setup: () => new Promise((resolve) => setTimeout(resolve, 15_000)) };';
  put(join(sandbox.home, ".config/opencode/plugins/slow.js"), slow);
  const { id } = await spawn([], () => [DONE]);
  expect(await outcome(id)).toMatchObject({ status: "done", reason: null });
});
