import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { opencode } from "../src/adapter.ts";
import { TOKENS, text, tool } from "./store.ts";

// The id was made at this time.
const ID = "msg_2abddadc6001j1c3yn65pxAbBd";
const AT = 1798179761606;

function heard(event, properties) {
  const facts = [];
  const call = { event, at: AT, payload: { properties: { sessionID: "ses_a", ...properties } } };
  opencode.readHook(call, { observe: (_, fact) => facts.push(fact) }, { home: scratch(), env: {} });
  return facts;
}

const typesOf = (facts) => facts.map(({ type }) => type);
const part = (fields) => heard("message.part.updated", { part: { id: "prt_1", messageID: ID, ...fields } });
const reply = (created) =>
  heard("message.updated", {
    info: { id: ID, role: "assistant", tokens: TOKENS, finish: "stop", time: { created, completed: created + 9 } },
  });

test("a fork's copies are left out", () => {
  const skill = (start) => part(tool("skill", { name: "build" }, { time: { start } }));
  expect(typesOf(reply(AT))).toEqual(["request-made", "turn-ended"]);
  expect(typesOf(skill(AT + 50))).toEqual(["request-made", "tool-called", "tool-ended", "command-invoked"]);
  expect([...reply(AT - 3000), ...skill(AT - 3000)]).toEqual([]);
});

test("a question follows its request, and a prompt is not one", () => {
  expect(typesOf(part(text("Which?", { time: { end: AT + 9 } })))).toEqual(["request-made", "question-asked"]);
  expect(part(text("Which?"))).toEqual([]);
});

test("a typed subtask is no request", () => {
  const facts = part(tool("task", { command: "review" }, { status: "running", metadata: { sessionId: "ses_b" } }));
  expect(typesOf(facts)).toEqual(["tool-called", "subagent-launched", "work-started"]);
});

test("retries and granted permissions show, and the configuration does not", () => {
  expect(heard("session.status", { status: { type: "retry", message: "Overloaded" } })).toMatchObject([
    { type: "request-failed", error: "Overloaded" },
  ]);
  expect(heard("permission.replied", { requestID: "per_1", reply: "once" })).toMatchObject([{ granted: true }]);
  expect(heard("config", { apiKey: "dummy" })).toEqual([]);
});
