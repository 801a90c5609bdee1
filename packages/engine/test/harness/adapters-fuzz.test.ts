// Spoilt transcripts, hook payloads and ACP frames, through to the post-mortem.
import { rmSync } from "node:fs";
import { parseObject } from "@escouade/engine/adapter";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cases, recordEdit, spoilRecord, TIME_LIMIT } from "../../../../test/support/mutations.ts";
import { commandText } from "../../../adapters-codex/src/tools.ts";
import { adapters } from "../../../cli/src/shell/adapters.ts";
import { SampleReader } from "../../src/admin/conformance/sample-reader.ts";
import { Normaliser } from "../../src/control/acp/normaliser.ts";
import { flawOf } from "../../src/harness/validate.ts";
import { appendToSpool, factsOfHook } from "../../src/store/ingest/spool.ts";
import { Recording } from "../support/recordings.ts";

/** Spoils one record in so many, each in its own way. */
function spoiler(seed, every) {
  const edits = fc.sample(recordEdit, { seed, numRuns: 499 });
  let count = Math.abs(seed);
  return (line) => (++count % every === 0 ? spoilRecord(JSON.parse(line), edits[count % edits.length]) : line);
}

test.for(adapters)(
  "$harness: spoilt records give valid facts and a post-mortem",
  { timeout: TIME_LIMIT },
  async (adapter) => {
    const home = new Recording({});
    const { hooks, frames, rewrite } = await home.add(adapter);
    const { host } = home.installation();
    const spoilt = fc.asyncProperty(fc.noBias(fc.integer()), fc.constantFrom(2, 3, 7), async (seed, every) => {
      const spoil = spoiler(seed, every);
      const spoilObject = (object) => parseObject(spoil(JSON.stringify(object))) ?? {};
      rmSync(home.data, { recursive: true, force: true });
      rewrite(spoil);
      const reader = await new SampleReader(adapter, host).readAll();
      const hooked = hooks.flatMap((hook) => {
        const call = { ...hook, payload: spoilObject(hook.payload) };
        adapter.braking.gateOf(call, host);
        return factsOfHook(adapter, call, host);
      });
      const normaliser = new Normaliser(adapter.dialect);
      const streamed = frames.flatMap((frame) => normaliser.read({ ...frame, frame: spoilObject(frame.frame) }).facts);

      const facts = [...reader.reported(), ...[...hooked, ...streamed].map((one) => [one.session, one.observation])];
      expect(facts.flatMap((fact) => flawOf(...fact) ?? [])).toEqual([]);
      expect(reader.losses.filter(({ reason }) => reason === "failed")).toEqual([]);
      appendToSpool(home.data, adapter.harness, 0, hooked);
      appendToSpool(home.data, adapter.harness, 0, streamed, "acp");
      expect((await home.replay({ fresh: true, all: true })).sessions.length).toBeGreaterThan(0);
    });
    await fc.assert(spoilt, cases(3));
  },
);

test("values that are too deep to be written out again still give their facts", () => {
  const deep = JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`);
  const typesOf = (name, event, payload) => {
    const adapter = adapters.find(({ harness }) => harness === name);
    const call = { event, at: 1, payload: { hook_event_name: event, ...payload } };
    return factsOfHook(adapter, call, { home: "/nonexistent", env: {} }).map(({ observation }) => observation.type);
  };
  expect(typesOf("copilot", "preToolUse", { sessionId: "s", toolName: "view", toolArgs: { deep } })).toContain(
    "tool-called",
  );
  const edit = { conversation_id: "s", generation_id: "g", file_path: "/shop/a.js", edits: deep };
  expect(typesOf("cursor", "afterFileEdit", edit)).toContain("file-written");
  expect(commandText(["npm", deep, "test"])).toBe("npm test");
});

test("a number that is something else is taken as missing", () => {
  const codex = adapters.find(({ harness }) => harness === "codex");
  const host = { home: "/nonexistent", env: {} };
  const payload = {
    hook_event_name: "PostModelRequest",
    session_id: "s",
    turn_id: "t",
    request_id: "r",
    token_usage: { input_tokens: 5, output_tokens: 1 },
  };
  const [{ observation }] = factsOfHook(
    codex,
    { at: 1, payload: { ...payload, attempt_number: { toString: 1 } } },
    host,
  );
  expect(observation.key).toBe("r:1");
});
