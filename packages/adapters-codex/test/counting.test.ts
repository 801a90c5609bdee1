// What is counted when ids repeat, totals start again, or a conversation came from another harness.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { recordHook } from "../../../test/support/record-hook.ts";
import { put } from "../../../test/support/scratch.ts";
import { Home } from "../../engine/test/support/home.ts";
import { codex } from "../src/adapter.ts";
import { bare, factsOf, Rollout, usage } from "./rollout.ts";

test("responses that a relay gives one id all count, and their hooks add none", async () => {
  const home = new Home({});
  for (const inputs of [
    [100, 100, 200],
    [100, 200],
  ]) {
    const rollout = new Rollout(home).start().says("go");
    const send = (payload) => {
      const at = Date.parse(rollout.records.at(-1).timestamp);
      const call = { at, payload: { session_id: rollout.id, turn_id: rollout.turn, cwd: home.project, ...payload } };
      recordHook(codex, call, { home: home.path, env: {} }, home.data);
    };
    send({ hook_event_name: "UserPromptSubmit", prompt: "go" });
    for (const input of inputs) {
      rollout.add("token_usage_record", { response_id: "relay", usage: usage(input) });
      send({ hook_event_name: "PostModelRequest", response_id: "relay", token_usage: usage(input) });
    }
    rollout.records.push(rollout.records.at(-1));
    rollout.end().save();
  }
  expect((await home.replay()).totals).toMatchObject({ requests: 5, tokens: { input: 700 } });
});

test("an id like OpenAI's is the key, until it comes again with other usage", async () => {
  const response_id = `resp_${"0123456789".repeat(5)}`;
  const rollout = bare().start().says("go");
  for (const input of [100, 100, 200, 300]) rollout.add("token_usage_record", { response_id, usage: usage(input) });
  const keys = new Set((await factsOf(rollout, "request-made")).map(({ key }) => key));
  expect([keys.size, keys.has(response_id)]).toEqual([3, true]);
});

test("a running total that starts again loses no request and repeats none", async () => {
  const rollout = bare({ legacy: true }).start().says("go").request(usage(500)).end();
  rollout.total = usage(0, 0);
  rollout.start().says("on").count().request(usage(70)).count().request(usage(90)).end();
  expect((await factsOf(rollout, "request-made")).map(({ tokens }) => tokens.input)).toEqual([500, 70, 90]);
});

test.each([true, false])("only searches that ran are billed, with their own response (legacy: %s)", async (legacy) => {
  const rollout = bare({ legacy }).start().says("go");
  for (const [type, status = "completed"] of [["search"], ["open_page"], ["find_in_page"], ["search", "failed"]])
    rollout.add("response_item", { type: "web_search_call", status, action: { type } });
  rollout.request().request().end();
  expect((await factsOf(rollout, "request-made")).map(({ searches }) => searches)).toEqual([1, undefined]);
});

describe("a conversation imported from Claude Code", () => {
  function imported() {
    const home = new Home({});
    const original = home.session().play("add a cart", "test it");
    const copy = new Rollout(home);
    for (const [index, message] of ["add a cart", "test it"].entries())
      copy
        .event("task_started", { turn_id: `external-import-turn-${index + 1}` })
        .event("user_message", { message })
        .end();
    const records = [{ source_path: original.path, imported_thread_id: copy.save().id }];
    put(join(home.path, ".codex/external_agent_session_imports.json"), JSON.stringify({ records }));
    const turns = async () => (await home.replay()).sessions.map((one) => `${one.harness} ${one.turns}`).sort();
    return { original, copy, turns };
  }

  test("counts in Codex until the original is read, and then there alone, even once that is deleted", async () => {
    const { original, turns } = imported();
    expect(await turns()).toEqual(["codex 2"]);
    original.save();
    expect(await turns()).toEqual(["claude 2"]);
    rmSync(original.path);
    expect(await turns()).toEqual(["claude 2"]);
  });

  test("leaves to Codex what is typed afterwards", async () => {
    const { original, copy, turns } = imported();
    original.save();
    copy.start().says("ship it").request().end().save();
    expect(await turns()).toEqual(["claude 2", "codex 1"]);
  });
});
