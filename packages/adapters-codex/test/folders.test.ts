import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { put, putAll, scratch } from "../../../test/support/scratch.ts";
import { codex } from "../src/adapter.ts";
import { read } from "./rollout.ts";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const NAME = "rollout-2026-12-25T06-22-57-01a2abdd-ed1a-70e3-aa27-565a74816151.jsonl";
const ROOT = here(`fixtures/shop/home/.codex/sessions/2026/12/25/${NAME}`);
const ARCHIVE = readFileSync(here("fixtures/shop-root.jsonl.zst"));

test("history is found under CODEX_HOME, with a plain file in place of its compressed twin", () => {
  const names = [
    "sessions/1/rollout-a.jsonl",
    "sessions/1/rollout-a.jsonl.zst",
    "archived_sessions/rollout-b.jsonl.zst",
  ];
  const others = ["sessions/rollout-c.json", "sessions/rollout-d.json", "sessions/notes.jsonl", "history.jsonl"];
  const folder = putAll(scratch(), Object.fromEntries([...names, ...others].map((name) => [name, ""])));
  const { sources, problems } = codex.findHistory({ home: scratch(), env: { CODEX_HOME: folder } });
  expect(sources.map(({ path }) => basename(path))).toEqual(["rollout-a.jsonl", "rollout-b.jsonl.zst"]);
  expect(problems).toMatchObject([{ reason: expect.stringMatching(/1 more .* April 2025/) }]);
});

test("a compressed rollout has the facts of the plain one", async () => {
  expect(await read(put(join(scratch(), `${NAME}.zst`), ARCHIVE))).toEqual(await read(ROOT));
});

test.each([0, 3, 12, 500, ARCHIVE.length - 5, ARCHIVE.length - 1])(
  "an archive cut at %i is an error",
  async (length) => {
    await expect(read(put(join(scratch(), `${NAME}.zst`), ARCHIVE.subarray(0, length)))).rejects.toThrow(
      "cut or broken",
    );
  },
);

test("a file that is no archive is an error", async () => {
  await expect(read(put(join(scratch(), `${NAME}.zst`), "x".repeat(100)))).rejects.toThrow("cut or broken");
});

test("a named rollout brings its sub-agents, and any other file is not Codex's", () => {
  const sources = codex.findTranscript(ROOT);
  expect([sources[0].path, sources.length]).toEqual([ROOT, 4]);
  for (const text of ["", "words", '{"type":"user","sessionId":"s"}\n'])
    expect(codex.findTranscript(put(join(scratch(), NAME), text))).toEqual([]);
});
