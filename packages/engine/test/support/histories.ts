// Histories made at random, for the property tests.
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { START } from "../../../adapters-claude/test/transcript.ts";
import { DAY, HOUR, Home } from "./home.ts";

export const BUCKETS = ["input", "output", "cacheRead", "cacheWrite"];
const tokens = fc.record(Object.fromEntries(BUCKETS.map((bucket) => [bucket, fc.integer({ min: 1, max: 5000 })])));
const door = fc.constantFrom("scope", "design", "build", "check", "commit");
const file = fc.constantFrom("a.js", "é.js", ".planning/PLAN.md", ".planning/CHECK.md");

const act = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      type: fc
        .tuple(door, fc.constantFrom("", " 1", " 2", " gift wrapping", " export orders"))
        .map(([name, args]) => `/${name}${args}`),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      type: fc.constantFrom("a question, déjà", "yes", "it is still broken", "review it", "work on SHOP-12"),
    }),
  },
  fc.record({ shell: fc.constantFrom("git commit -am work", "gh pr view 7 --comments", "gh run view") }),
  {
    weight: 3,
    arbitrary: fc.record({
      reply: fc.constantFrom("Done.", "Which?"),
      tokens,
      model: fc.constantFrom(undefined, "claude-nova-9", "house-model"),
    }),
  },
  fc.record({ skill: door }),
  { weight: 2, arbitrary: fc.record({ write: file }) },
  fc.record({ agent: fc.constantFrom("scout", "reviewer"), file, nested: fc.boolean(), background: fc.boolean() }),
  fc.record({ wait: fc.constantFrom(-3000, HOUR, 3 * DAY) }),
  fc.record({ plain: fc.constantFrom("interrupt", "fail", "notice", "total") }),
);

export const script = fc.record({
  acts: fc.array(act, { minLength: 1, maxLength: 16, size: "max" }),
  start: fc.nat(200),
  branch: fc.constantFrom("main", "fix"),
  fork: fc.option(fc.record({ of: fc.nat(), marked: fc.boolean() }), { freq: 2 }),
});

export const history = fc.array(script, { minLength: 1, maxLength: 4 });

function perform(session, step) {
  if (step.type) session.type(step.type);
  else if (step.shell) session.ask("Bash", { command: step.shell }).result();
  else if (step.skill) session.skill(step.skill);
  else if (step.write) session.write(step.write);
  else if (step.wait) session.wait(step.wait);
  else if (step.agent)
    session.agent(step.agent, (child) => (step.nested ? child.agent("worker") : child).write(step.file).reply(), step);
  else if (step.plain === "total") session.total(session.records.length, undefined, "claude-nova-9");
  else if (step.plain === "notice") session.notice(session.launched ?? { call: "none", agentId: "none" });
  else if (step.plain) session[step.plain]();
  else {
    // As in older versions, only the last line of a reply has its whole output count.
    const id = `msg_${session.id}_${session.records.length}`;
    session.request([{ type: "thinking" }], {
      id,
      model: step.model,
      tokens: { ...step.tokens, output: 1 },
      stop: null,
    });
    session.reply(step.reply, { id, model: step.model, tokens: step.tokens });
  }
}

/** Gives the history's files, and what the server billed, worked out from the script and not from the files. */
export function scripted(home, sessions, options = {}) {
  const written = [];
  const billed = new Map();
  for (const { acts, start, branch, fork } of sessions) {
    const session =
      (fork && written[fork.of % written.length]?.fork(fork)) ||
      home.session({ at: START + start * HOUR, branch, ...options });
    const copied = session.records.length;
    for (const step of acts) perform(session, step);
    for (const { message } of [
      ...session.records.slice(copied),
      ...session.children.flatMap(({ records }) => records),
    ]) {
      if (message?.usage && message.model !== "<synthetic>") billed.set(message.id, message.usage);
    }
    written.push(session);
  }
  const sum = (field) => [...billed.values()].reduce((total, usage) => total + usage[field], 0);
  const total = {
    input: sum("input_tokens"),
    output: sum("output_tokens"),
    cacheRead: sum("cache_read_input_tokens"),
    cacheWrite: sum("cache_creation_input_tokens"),
  };
  return {
    files: written
      .flatMap((session) => session.files())
      .map(([path, text]) => ({ path, bytes: Buffer.from(text), at: 0 })),
    sessions: written,
    requests: billed.size,
    total,
  };
}

export function grow(entry, length = entry.bytes.length) {
  mkdirSync(dirname(entry.path), { recursive: true });
  appendFileSync(entry.path, entry.bytes.subarray(entry.at, entry.at + length));
  entry.at = Math.min(entry.bytes.length, entry.at + length);
}

export function laidOut(sessions) {
  const home = new Home();
  const written = scripted(home, sessions);
  for (const entry of written.files) grow(entry);
  return { home, ...written };
}

export const holds = (...args) => fc.assert(fc.asyncProperty(...args));
