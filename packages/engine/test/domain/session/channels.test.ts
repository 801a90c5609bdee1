// Sessions of which a channel, or a format, covers only a part.

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hookCallsOf, layOut } from "@escouade/engine/adapter";
import { describe, expect, test } from "vitest";
import { recordHook } from "../../../../../test/support/record-hook.ts";
import { put } from "../../../../../test/support/scratch.ts";
import { Events } from "../../../../adapters-copilot/test/events.ts";
import { cursor } from "../../../../adapters-cursor/src/adapter.ts";
import { ENDED, jsonl, prompt, reply, transcriptsOf, user } from "../../../../adapters-cursor/test/chat.ts";
import { opencode } from "../../../../adapters-opencode/src/adapter.ts";
import { Home, staysOf, way } from "../../support/home.ts";

const outputs = (postmortem) => staysOf(postmortem).map(({ tokens }) => tokens?.output ?? null);

describe("hooks for a part of a Cursor chat", () => {
  /** Each turn is a prompt and, if the transcript has one, its minute. */
  function chat(turns) {
    const home = new Home();
    const records = turns.flatMap(([text, minute]) => [
      minute ? prompt(text, "", `Tuesday, Oct 27, 2026, ${minute} AM (UTC)`) : user(`<user_query>${text}</user_query>`),
      reply("Done."),
    ]);
    put(join(transcriptsOf(home.path, home.project), "a.jsonl"), jsonl([...records, ENDED]));
    return home;
  }

  /** A turn of 8 seconds that costs $0.15. */
  function hook(home, text, time, usage = { input_tokens: 0, output_tokens: 10_000 }) {
    const at = Date.parse(time.includes("T") ? time : `2026-10-27T${time}Z`);
    const turn = {
      conversation_id: "a",
      generation_id: time,
      model: "claude-sonnet-4-5",
      workspace_roots: [home.project],
    };
    for (const call of [
      { at, event: "beforeSubmitPrompt", payload: { ...turn, prompt: text } },
      { at: at + 8000, event: "stop", payload: { ...turn, status: "completed", ...usage } },
    ])
      recordHook(cursor, call, { home: home.path, env: {} }, home.data);
    return home;
  }

  test("the stays that they missed are unknown, and the totals a lower bound", async () => {
    const home = chat([
      ["/build", "10:00"],
      ["/check", "10:10"],
      ["/build", "10:20"],
    ]);
    const { sessions, totals } = await hook(home, "/build", "10:20:30").replay();
    const unknown = { tokens: null, costUsd: null, activeMs: null, elapsedMs: null };
    const known = { costUsd: 0.15, activeMs: 8000 };
    expect(sessions).toMatchObject([{ missing: ["cost", "time"], ...known, stays: [unknown, unknown, known] }]);
    expect(totals).toMatchObject({ ...known, unmeteredStays: 2 });
    const { stdout } = home.escouade(["replay"]);
    expect(stdout).toContain("At least $0.15 and 8 s of agent time. At least $0.15 was rework.");
    expect(stdout).toContain("Partial tracking: Cursor shows no cost per step and no times");
    expect(stdout).not.toContain("$0.00");
  });

  test("a turn that they saw without tokens has a time and no cost", async () => {
    const home = chat([
      ["/build", "10:00"],
      ["/check", "10:10"],
    ]);
    const { sessions } = await hook(hook(home, "/build", "10:00:30", {}), "/check", "10:10:30").replay();
    expect(sessions).toMatchObject([
      { missing: ["cost"], stays: [{ costUsd: null, activeMs: 8000 }, { costUsd: 0.15 }] },
    ]);
  });

  test("nothing is missing when they saw every turn", async () => {
    const { sessions, totals } = await hook(chat([["/build", "10:00"]]), "/build", "10:00:30").replay();
    expect([sessions[0].missing, totals.unmeteredStays]).toEqual([[], 0]);
  });

  test.each([
    ["the second of two a minute apart", ["10:00", "10:01"], "10:01:05", [null, 10_000]],
    ["the first, typed late in its minute", ["10:00", "10:01"], "10:00:50", [10_000, null]],
    ["a turn of its own when none is near", ["10:00"], "2026-12-25T10:00:30Z", [null, 10_000]],
    ["the first when the transcript has no times", [undefined, undefined], "10:01:05", [10_000, null]],
  ])("among equal prompts, the cost goes to %s", async (_, minutes, time, expected) => {
    const home = chat(minutes.map((minute) => ["/check", minute]));
    expect(outputs(await hook(home, "/check", time).replay())).toEqual(expected);
  });
});

test.each([
  ["at its prompt", "shop"],
  ["at its end", "."],
])("an OpenCode command whose template has changed is taken from the hook that named it %s", async (_, folder) => {
  const sample = fileURLToPath(new URL("../../../../adapters-opencode/test/fixtures/shop", import.meta.url));
  const home = new Home({});
  await layOut(sample, home.path);
  const original = staysOf(await home.replay({ fresh: true }));
  for (const call of hookCallsOf(sample, home.path)) {
    const payload = { ...call.payload, directory: join(home.path, folder) };
    recordHook(opencode, { ...call, payload }, { home: home.path, env: {} }, home.data);
  }
  appendFileSync(join(home.project, ".opencode", "commands", "check.md"), "\nBe brief.\n");
  const { sessions } = await home.replay();
  expect(sessions.map(way)).toEqual(["scope design build check build^ - check"]);
  expect(sessions[0].stays).toMatchObject(original.map(({ id, startedAt, tokens }) => ({ id, startedAt, tokens })));
});

test("an older Copilot session that is resumed with usage records is unknown only up to its last total", async () => {
  const home = new Home();
  const events = new Events(home.project).type("scope").reply("Done.").shutdown(1, 100, 5);
  events.add("session.resume").type("design");
  events.add("session.compaction_complete", { success: true, compactionTokensUsed: { outputTokens: 1 } });
  events.reply("Done.").shutdown(2, 300, 12);
  events.add("session.resume").type("build").reply("Done.", { outputTokens: 20 });
  events.type("check").reply("Done.", { outputTokens: 40 }).save(home.path);
  const postmortem = await home.replay();
  expect(outputs(postmortem)).toEqual([null, null, 20, 40]);
  expect(postmortem.sessions[0].missing).toEqual(["cost"]);
  expect(postmortem.totals).toMatchObject({ tokens: { output: 73 }, unmeteredStays: 0 });
});
