import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { followJsonl } from "@escouade/engine/adapter";
import fc from "fast-check";
import { expect, test } from "vitest";
import { put, scratch } from "../../../test/support/scratch.ts";
import { spelling } from "../../../test/support/spellings.ts";
import { transcriptFormat } from "../src/transcript/format.ts";
import { Transcript } from "./transcript.ts";

/** Reads a file with the short cut and without. Also gives how many lines took it. */
function bothWays(path) {
  const format = transcriptFormat(path, () => false);
  let skimmed = 0;
  const counting = (...args) => {
    const record = format.skim(...args);
    if (record !== undefined) skimmed++;
    return record;
  };
  const [fast, plain] = [counting, undefined].map((skim) => [...followJsonl(path, null, { ...format, skim })]);
  return { fast, plain, skimmed };
}

test("the recording reads the same with most of its lines skimmed", () => {
  const folder = fileURLToPath(new URL("../../../demo/home/.claude/projects", import.meta.url));
  const results = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".jsonl"))
    .map((file) => bothWays(join(folder, file)));
  expect(results.map(({ fast }) => fast)).toEqual(results.map(({ plain }) => plain));
  expect(results.reduce((sum, { skimmed }) => sum + skimmed, 0)).toBeGreaterThan(120);
});

const sample = new Transcript().play("/scope").write("a.js").ask("Bash", { command: "x" }).error("Exit code 1");
const imitation = fc.constantFrom(
  ...sample.text().split("\n"),
  '"}]},"uuid":"u","timestamp":"2020-01-01T00:00:00Z","toolUseResult":',
  "\\",
  '\\"',
  "é日📦",
);
const text = fc.array(fc.oneof(imitation, fc.string()), { maxLength: 4 }).map((parts) => parts.join(""));
const nested = fc.oneof(text, fc.constantFrom(...sample.records));

const act = fc.oneof(
  text.map((words) => (t) => t.reply(words)),
  fc.tuple(text, nested).map(
    ([content, inner]) =>
      (t) =>
        t.ask("mcp__x", { list: [inner], stop_reason: inner }).result({ inner }, { content }),
  ),
  fc.tuple(text, fc.constantFrom("a.js", "é.js", 'q".js', "STATE.md")).map(
    ([content, file]) =>
      (t) =>
        t.write(file, `Phase: 2\n${content}`),
  ),
  text.map(
    (content) => (t) =>
      t.ask("Bash", { command: content, run_in_background: content.length % 2 === 0 }).result({}, { content }),
  ),
  text.map(
    (content) => (t) =>
      t.ask("Bash", {}).user([{ tool_use_id: t.call, type: "tool_result", content, is_error: true }], {
        toolUseResult: {},
        sourceToolAssistantUUID: "a",
      }),
  ),
  fc.constant((t) =>
    t.ask("Read", {}).result({}, { permissionDecision: { decision: "accept", source: "user_permanent" } }),
  ),
  fc.constant((t) => t.ask("AskUserQuestion", {}).result()),
  text.map(
    (thinking) => (t) =>
      t
        .request([{ type: "thinking", thinking }])
        .records.at(-1)
        .message.content.push(...(thinking.length % 2 ? [{ type: "tool_use", id: "second", name: "Read" }] : [])),
  ),
  fc.constant((t) => t.reply("copied", { requestSessionId: "another" })),
  nested.map((inner) => (t) => t.row({ attachment: { type: "file", inner }, type: "attachment" })),
  nested.map((inner) => (t) => t.raw({ type: "progress", inner })),
);

const reorder = (record) => Object.fromEntries(Object.entries(record).reverse());
const style = fc.constantFrom(
  JSON.stringify,
  JSON.stringify,
  JSON.stringify,
  (r) => JSON.stringify(reorder(r)),
  (r) => JSON.stringify(r, null, 1).replaceAll("\n", ""),
);

test("skimming gives what parsing does, whatever the key order, spacing, escapes, repeated keys, or text that imitates a record", () => {
  const path = join(scratch(), "session.jsonl");
  let total = 0;
  fc.assert(
    fc.property(
      fc.array(act, { maxLength: 12 }),
      fc.array(fc.oneof(style, spelling), { minLength: 1 }),
      (acts, styles) => {
        const transcript = new Transcript().type("go");
        for (const next of acts) next(transcript);
        put(path, transcript.records.map((record, index) => `${styles[index % styles.length](record)}\n`).join(""));
        const { fast, plain, skimmed } = bothWays(path);
        expect(fast).toEqual(plain);
        total += skimmed;
      },
    ),
    { numRuns: 300 },
  );
  expect(total).toBeGreaterThan(300);
});

test("a line that a crash cut short never hides the reply written after it", () => {
  const path = join(scratch(), "session.jsonl");
  const transcript = new Transcript().type("go").ask("Read", {}).result({ text: "x" });
  transcript
    .row({ attachment: { type: "file", text: "x" }, type: "attachment" })
    .reply("a")
    .reply("b", { model: "wanted" });
  const [prompt, call, ...rest] = transcript.text().split("\n");
  for (const line of rest.slice(0, 3)) {
    for (let cut = 1; cut < line.length; cut += 3) {
      put(path, `${prompt}\n${call}\n${line.slice(0, cut)}${rest[3]}\n`);
      const [{ observations, losses }] = bothWays(path).fast;
      expect([cut, observations.get(transcript.id).some(({ model }) => model === "wanted"), losses[0]?.reason]).toEqual(
        [cut, true, "damaged"],
      );
    }
  }
});
