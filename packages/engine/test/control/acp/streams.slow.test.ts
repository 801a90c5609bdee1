// ACP streams, from the frames to the post-mortem.

import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { hookCallsOf, layOut } from "@escouade/engine/adapter";
import { onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recordHook } from "../../../../../test/support/record-hook.ts";
import { adapters } from "../../../../cli/src/shell/adapters.ts";
import { streamOf } from "../../../src/admin/conformance/sample.ts";
import { SampleReader } from "../../../src/admin/conformance/sample-reader.ts";
import { Normaliser } from "../../../src/control/acp/normaliser.ts";
import { flawOf } from "../../../src/harness/validate.ts";
import { pruneStreams } from "../../../src/store/ingest/prune-spool.ts";
import { appendToSpool, spoolFolder } from "../../../src/store/ingest/spool.ts";
import { withHarnesses } from "../../../src/store/installation/configured-harnesses.ts";
import { Wire } from "../../support/acp-wire.ts";
import { BIN, DAY, Home, staysOf, way } from "../../support/home.ts";

const adapterOf = (name) => adapters.find(({ harness }) => harness === name);
const fixturesOf = (harness, name = "shop") => join(BIN, `../../packages/adapters-${harness}/test/fixtures`, name);
const historyOf = (harness) => (harness === "claude" ? join(BIN, "../../demo") : fixturesOf(harness));
const recordingOf = (harness, home = "/home/dev") => streamOf(fixturesOf(harness), home);
const isPrompt = ({ frame }) => frame.method === "session/prompt";

function hear(harness, frames) {
  const normaliser = new Normaliser(adapterOf(harness).dialect);
  return frames.map((frame) => normaliser.read(frame));
}

function spool(home, harness, heard) {
  for (const { facts } of heard) appendToSpool(home.data, harness, facts[0]?.observation.at, facts, "acp");
  return home;
}

describe("a recorded stream alone gives its story", () => {
  const roles = ["scout", "reviewer"];
  test.each([
    ["claude", "scope design build check build^ - check -", [...roles, "reviewer"], 0.79959931, ["cost"]],
    ["codex", "scope design build check build^ -", ["sub-agent", "sub-agent"], 0.1662182, ["cost"]],
    ["copilot", "scope design build check build^", roles, null, ["cost"]],
    ["cursor", "scope design build check build^", roles, null, ["cost"]],
    ["opencode", "scope design build check build^ -", roles, 0.0970581, ["cost", "tokens"]],
  ])("%s", async (harness, steps, subagents, costUsd, missing) => {
    const home = new Home();
    const frames = recordingOf(harness, home.path);
    const { sessions } = await spool(home, harness, hear(harness, frames)).replay({ fresh: true });
    expect(sessions).toMatchObject([{ harness, missing, costUsd, turns: frames.filter(isPrompt).length }]);
    const [{ stays }] = sessions;
    expect([way({ stays }), stays.flatMap((stay) => stay.subagents)]).toEqual([steps, subagents]);
    expect(stays[0].did).toContain("file:.planning/SCOPE.md");
    expect(stays[2].did).toContain("file:src/cart.js");
    // It was left in mid-turn, or the stream has no usage.
    expect(stays[1]).toMatchObject({ tokens: null, costUsd: null });
  });

  const spent = (harness) =>
    hear(harness, recordingOf(harness))
      .flatMap(({ facts }) => facts)
      .flatMap(({ observation: { type, model, tokens } }) =>
        type === "request-made" ? [[model, ...Object.values(tokens)]] : [],
      );

  test("with its tokens in buckets that do not overlap", () => {
    expect(spent("claude").slice(0, 2)).toEqual([
      ["claude-opus-5-5", 1012, 1432, 78_301, 4165],
      ["claude-haiku-5-5", 187, 1718, 33_276, 3170],
    ]);
    expect(spent("codex")[0]).toEqual(["gpt-6.2-sol", 1620, 1832, 14_884, 2592]);
    // Three turns of one total, a cancelled one that adds nothing, and one in a new process.
    expect(spent("copilot")).toEqual([
      [null, 4042, 1186, 32_817, 2685],
      [null, 4757, 1321, 57_351, 3080],
      [null, 3402, 892, 53_535, 1955],
      [null, 1332, 639, 25_185, 435],
    ]);
  });

  test.each([
    ["claude", "The scope is written.", /should look first/],
    ["codex", "The scope is in", /Warning/],
    ["copilot", "The scope is written.", /sums the lines|Reading the cart|Info:/],
    ["cursor", "The scope is written.", /sums the lines|Reading the cart/],
    ["opencode", "The scope is written.", /goes first/],
  ])("with only the agent's own words as the reply of %s, once", (harness, words, aside) => {
    const frames = recordingOf(harness);
    const reply = hear(harness, frames)
      .map(({ said = "" }) => said)
      .join("");
    expect(JSON.stringify(frames)).toMatch(aside);
    expect([reply.split(words).length - 1, aside.test(reply)]).toEqual([1, false]);
  });

  test("with a sub-agent that has a session of its own", async () => {
    const home = new Home();
    const frames = streamOf(fixturesOf("codex", "child-sessions"), home.path);
    const { sessions } = await spool(home, "codex", hear("codex", frames)).replay({ fresh: true });
    expect(sessions).toMatchObject([{ stays: [{ step: "scope", subagents: ["sub-agent"] }] }]);
  });
});

describe("a stream beside a transcript", () => {
  /** The recordings are of different runs, so the stream's first turns are given the stored session's id and times. */
  async function alongside(harness, home) {
    const [{ id, facts }] = (
      await new SampleReader(adapterOf(harness), { home: home.path, env: {} }).readAll()
    ).sessions();
    const own = facts.filter(({ agent }) => agent === undefined);
    const starts = own.filter(({ type }) => type === "turn-started").map(({ at }) => at - 1);
    const recorded = recordingOf(harness, home.path);
    const { sessionId } = recorded.find(isPrompt).frame.params;
    const frames = JSON.parse(JSON.stringify(recorded).replaceAll(sessionId, id));
    let turn = -1;
    return frames.flatMap((one) => {
      if (isPrompt(one)) {
        turn++;
        one.frame.params.prompt.push({ type: "text", text: "A briefing, which the transcript words in its own way." });
      }
      const end = own.find(({ type, at }) => type === "turn-ended" && at > starts[turn])?.at;
      return turn < 3 ? { ...one, at: isPrompt(one) || turn < 0 ? starts[Math.max(turn, 0)] : end } : [];
    });
  }

  test.each(["claude", "codex", "copilot", "opencode"])(
    "adds nothing to that of %s, nor do its hooks",
    async (harness) => {
      const home = new Home({});
      await layOut(historyOf(harness), home.path);
      const alone = await home.replay();
      const heard = hear(harness, await alongside(harness, home));
      expect(new Set(heard.flatMap(({ facts }) => facts.map(({ session }) => session)))).toEqual(
        new Set([alone.sessions[0].id]),
      );
      expect(await spool(home, harness, heard).replay()).toEqual(alone);
      for (const call of hookCallsOf(historyOf(harness), home.path))
        recordHook(adapterOf(harness), call, { home: home.path, env: {} }, home.data);
      expect(staysOf(await home.replay())).toEqual(staysOf(alone));
    },
  );

  test("is one turn while both have only just begun it, however it is worded", async () => {
    const home = new Home();
    const wire = new Wire();
    const transcript = home.session({ at: wire.at + 5000 });
    wire.session = transcript.id;
    transcript.type("Fix the cart.").save();
    spool(home, "claude", wire.open(home.project).prompt("Fix the cart.", "A briefing.").heard);
    expect((await home.replay()).totals.turns).toBe(1);
  });

  test("is one turn with a hook's, before the transcript is written", async () => {
    const home = new Home();
    const wire = new Wire().open(home.project).prompt("Fix the cart.", "A briefing.");
    const payload = {
      hook_event_name: "UserPromptSubmit",
      session_id: "s",
      prompt_id: "p",
      cwd: home.project,
      prompt: "Fix the cart.",
    };
    recordHook(adapterOf("claude"), { payload, at: wire.at + 50 }, home.installation().host, home.data);
    expect((await home.replay()).totals.turns).toBe(1);
    expect((await spool(home, "claude", wire.heard).replay()).totals.turns).toBe(1);
  });

  test("counts a steered prompt's tokens once, though the transcript makes two turns of it", async () => {
    const home = new Home();
    const wire = new Wire();
    const transcript = home.session({ at: wire.at + 4000 });
    wire.session = transcript.id;
    transcript.type("Fix the cart.").type("The till too.").reply().save();
    const alone = await home.replay();
    const prompt = [{ type: "text", text: "The till too." }];
    const answer = wire.open(home.project).prompt("Fix the cart.").request("to-agent", "_session/steering", { prompt });
    answer({ result: { outcome: "injected" } }).at += 60_000;
    spool(home, "claude", wire.end({ usage: { inputTokens: 500, outputTokens: 70 } }).heard);
    expect((await home.replay()).totals.tokens).toEqual(alone.totals.tokens);
  });

  test("tells the turn that the transcript does not have yet", async () => {
    const home = new Home();
    const wire = new Wire();
    const transcript = home.session({ at: wire.at + 4000 });
    wire.session = transcript.id;
    transcript.play("/scope").save();
    wire.open(home.project).prompt("/scope").at += 600_000;
    spool(home, "claude", wire.total(9).end().prompt("/design").total(9.5).end().heard);
    const { sessions } = await home.replay();
    expect([way(sessions[0]), sessions[0].stays.map(({ costUsd }) => costUsd)]).toEqual([
      "scope design",
      [expect.toSatisfy((usd) => usd < 1), 0.5],
    ]);
  });
});

describe("an agent with no adapter", () => {
  async function replayed(...scripts) {
    const home = new Home();
    home.configure("harnesses:\n  quill:\n    command: [quill, acp]\n");
    home.adapters = withHarnesses(adapters, { quill: { command: ["quill", "acp"] } }, home.installation().host);
    // Each script is a process of its own, an hour after the last.
    scripts.forEach((script, hour) => {
      const wire = new Wire({ at: Date.UTC(2026, 2, 2, 9 + hour) });
      const models = { currentModelId: "claude-sonnet-4-5" };
      spool(home, "quill", script(hour === 0 ? wire.open(home.project, { models }) : wire.load(home.project)).heard);
    });
    const postmortem = await home.replay({ fresh: true });
    return { home, ...postmortem.sessions[0], costs: staysOf(postmortem).map(({ costUsd }) => costUsd) };
  }
  const usage = { inputTokens: 0, outputTokens: 10_000 };

  test("that states only a total has that cost, and no tokens", async () => {
    const { home, ...session } = await replayed((wire) =>
      wire.prompt("/scope").total(0.1).total(0.25).end().prompt("/design").end().total(1),
    );
    expect(session).toMatchObject({ costUsd: 1, costs: [0.25, 0.75], tokens: null, missing: ["subagent", "tokens"] });
    expect(session.stays.map(({ outcome }) => outcome)).toEqual(["done", "done"]);
    expect(home.escouade(["replay"]).stdout).toContain("Partial tracking: quill shows no sub-agents and no tokens");
  });

  test.each([
    ["goes on", 1.5],
    ["restarts", 0.5],
  ])("whose total %s in a new process is not charged twice", async (_, total) => {
    const { costs } = await replayed(
      (wire) => wire.prompt("/scope").total(1).total(0.9).total(1),
      (wire) => wire.prompt("/design").total(total).end(),
    );
    expect(costs).toEqual([1, 0.5]);
  });

  test("whose total starts again within a process loses nothing, and a passing zero adds nothing", async () => {
    const { costs } = await replayed((wire) =>
      wire.prompt("/scope").total(1).total(0).total(2).end().prompt("/design").total(0.25).total(0.5).end(),
    );
    expect(costs).toEqual([2, 0.5]);
  });

  test("that states tokens is priced by its model, unless a total covers them", async () => {
    const turns = (wire) => wire.prompt("/scope").end({ usage }).prompt("/design").end({ usage });
    expect(await replayed(turns)).toMatchObject({ costs: [0.15, 0.15], tokens: { output: 20_000 } });
    expect((await replayed((wire) => turns(wire).total(1))).costs).toEqual([0.5, 0.5]);
  });

  test("that states nothing has no cost, and not one of zero", async () => {
    expect(await replayed((wire) => wire.prompt("/scope").end())).toMatchObject({
      costs: [null],
      missing: ["subagent", "cost"],
    });
  });
});

describe("the spool of streams", () => {
  test("holds no conversation", () => {
    const home = new Home();
    const text = "the plan for the takeover";
    const wire = new Wire().open(home.project).prompt(`/nothing ${text}`, text).say(text);
    wire.call({ title: text, kind: "execute", rawInput: { command: `echo ${text}` } }).ask("yes");
    wire.finish({ rawOutput: text }).call({ title: text }).ask("yes").finish().end();
    const folder = spoolFolder(spool(home, "cursor", wire.heard).data, "cursor", "acp");
    expect(readFileSync(join(folder, readdirSync(folder)[0]), "utf8")).toMatch(/^(?![^]*takeover)[^]*turn-ended/);
  });

  test("is pruned once it is in the journal", async () => {
    const home = new Home();
    const wire = new Wire().open(home.project).prompt("/scope").end();
    wire.at += DAY;
    const folder = spoolFolder(spool(home, "cursor", wire.prompt("/design").end().heard).data, "cursor", "acp");
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), 1, 1);
    const prune = () => home.run(Effect.provide(pruneStreams, onDisk));
    await prune();
    expect(readdirSync(folder)).toHaveLength(2);
    await home.replay();
    await prune();
    expect([readdirSync(folder), way((await home.replay()).sessions[0])]).toEqual([
      ["2026-03-03.jsonl"],
      "scope design",
    ]);
  });

  test("is no sign that hooks fire", () => {
    const home = new Home();
    home.session().play("/scope").save();
    const run = (...args) => home.escouade([...args, "--json"], { env: { PATH: "/nonexistent" } });
    const hooks = () => JSON.parse(run("doctor").stdout).findings.filter(({ check }) => check === "hooks");
    expect(run("install", "claude", "--yes").status).toBe(0);
    const before = hooks();
    spool(home, "claude", new Wire().open(home.project).prompt("go").end().heard);
    expect([before.length, hooks()]).toEqual([1, before]);
  });
});

test.each(adapters.map(({ harness }) => harness))("no junk in the frames of %s gives an invalid fact", (harness) => {
  const recorded = recordingOf(harness).slice(0, 60);
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom("", " ", "\n", "x".repeat(9000), -1, 2 ** 53, [[]]),
  );
  const turns = fc.array(fc.nat(), { minLength: 1, maxLength: 7, size: "max" });
  const damage = fc.tuple(fc.nat(recorded.length - 1), fc.constantFrom(0, 1), turns, junk);
  /** Follows the numbers down through the keys, and puts the junk where they end. */
  const damaged = (value, [turn, ...rest], replacement) => {
    const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
    if (turn === undefined || keys.length === 0) return replacement;
    const key = keys[turn % keys.length];
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
      [key]: damaged(value[key], rest, replacement),
    });
  };
  fc.assert(
    fc.property(fc.array(damage, { maxLength: 60, size: "max" }), fc.boolean(), (damages, isGeneric) => {
      const frames = [...recorded];
      for (const [index, replaced, path, replacement] of damages) {
        const { jsonrpc: _, ...frame } = recorded[index].frame;
        frames.splice(index, replaced, { ...recorded[index], frame: damaged(frame, path, replacement) });
      }
      const normaliser = new Normaliser(isGeneric ? undefined : adapterOf(harness).dialect);
      const flaws = frames.flatMap((one) => {
        normaliser.actionOf(Object(one.frame.params?.toolCall));
        return normaliser.read(one).facts.flatMap(({ session, observation }) => flawOf(session, observation) ?? []);
      });
      expect(flaws).toEqual([]);
    }),
  );
});
