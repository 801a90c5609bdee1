import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../../test/support/scratch.ts";
import { bill } from "../../engine/test/support/home.ts";
import { Store, T } from "./store.ts";

const AT = T + 10_000;
const EDITED = "Check the change, as the template once said.";

const line = (lead, name = "check", session = "ses_a") =>
  `timestamp=${new Date(AT - lead).toISOString()} level=INFO run=1a message=command session.id=${session} command=${name} agent=build\n`;

function logged(log, prompt = EDITED) {
  const store = new Store().session("ses_a").user(prompt, { time: { created: AT } });
  store.now = AT;
  put(join(store.folder, "log", "opencode.log"), log);
  return store;
}

test.each([
  ["a line just before the prompt", line(3), ["check"]],
  ["a quoted name", line(3, '"my check"'), ["my check"]],
  ["a refused command, then another", line(900, "scope") + line(3), ["check"]],
  ["a line across two chunks", `${"x".repeat(2 ** 20 - 60)}\n${line(3)}`, ["check"]],
  ["a line after a huge one", `${"\0".repeat(3 * 2 ** 20)}\n${line(3)}`, ["check"]],
  ["a line that is too early", line(2001), []],
  ["a line after the prompt", line(-1), []],
  ["another session's line", line(3, "check", "ses_b"), []],
  ["a line cut short", line(3).slice(0, -15), []],
  ["a line quoted in another", line(3).replace(/message=.*/, 'message=failed error="in $&"'), []],
])("the command from %s", async (_, log, names) => {
  expect((await logged(log).read()).of("command-invoked").map(({ name }) => name)).toEqual(names);
});

test("an edited command is a step, and its line names one prompt only", async () => {
  const store = logged(line(3))
    .reply()
    .user("And quickly", { time: { created: AT + 1800 } })
    .reply();
  expect((await store.read()).of("command-invoked")).toMatchObject([{ name: "check", at: AT }]);
  expect((await store.home.replay()).sessions.map(bill)).toEqual(["check:1 -:1"]);
});

test.each([
  ["git/ship", "now"],
  ["release", undefined],
])("the log's %s wins, with arguments only from its own template", async (name, args) => {
  const { of } = await logged(line(3, name), "Ship what is on the branch.\n\nnow").read();
  expect(of("command-invoked")).toMatchObject([{ name, args }]);
});
