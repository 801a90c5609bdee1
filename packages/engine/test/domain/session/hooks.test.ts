// A fact that is seen through a hook and in a transcript counts once.

import { readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { hookCallsOf, layOut } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { recordHook } from "../../../../../test/support/record-hook.ts";
import { put } from "../../../../../test/support/scratch.ts";
import { BIN, Home, way } from "../../support/home.ts";

const DEMO = join(BIN, "../../demo");
const STORY = "scope design build check build^ - check";

async function recorded() {
  const home = new Home({});
  await layOut(DEMO, home.path);
  const calls = hookCallsOf(DEMO, home.path);
  const hear = (some) =>
    some.forEach((call) => recordHook(home.adapters[0], call, { home: home.path, env: {} }, home.data));
  const folder = join(home.path, ".claude/projects");
  const transcript = join(
    folder,
    readdirSync(folder, { recursive: true }).find((file) => file.endsWith("a19.jsonl")),
  );
  return { home, calls, hear, folder, transcript };
}

test("hooks alone give the stays, and say that the cost is missing until the transcript is read", async () => {
  const { home, calls, hear, folder } = await recorded();
  const alone = await home.replay({ fresh: true });
  renameSync(folder, `${folder}-away`);
  hear(calls);
  const [session] = (await home.replay()).sessions;
  expect([way(session), session.missing, session.tokens, session.turns]).toEqual([STORY, ["cost"], null, 6]);
  expect(session.stays.map(({ did }) => did)).toEqual(alone.sessions[0].stays.map(({ did }) => did));

  renameSync(`${folder}-away`, folder);
  const both = await home.replay();
  expect(both.sessions[0].stays).toEqual(alone.sessions[0].stays);
  expect([both.totals, both.sessions[0].missing]).toEqual([alone.totals, []]);
});

test("wherever the transcript has got to, the hooks supply the turns after it and double none", async () => {
  const { home, calls, hear, transcript } = await recorded();
  hear(calls);
  const lines = readFileSync(transcript, "utf8").split("\n");
  for (const cut of [10, 46, 60, 111, 140, 170, 200]) {
    put(transcript, `${lines.slice(0, cut).join("\n")}\n`);
    const { sessions, totals } = await home.replay({ fresh: true });
    expect([cut, sessions.map(way), totals.turns]).toEqual([cut, [STORY], 6]);
  }
});

test("hooks that were installed in mid-session, or that carry no ids, add nothing", async () => {
  const { home, calls, hear } = await recorded();
  const alone = await home.replay({ fresh: true });
  hear(calls.slice(40).map((call) => ({ ...call, payload: { ...call.payload, prompt_id: undefined } })));
  expect((await home.replay()).sessions[0].stays).toEqual(alone.sessions[0].stays);
});
