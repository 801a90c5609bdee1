import { join } from "node:path";
import { expect, test } from "vitest";
import { put, scratch } from "../../../test/support/scratch.ts";
import { cursor } from "../src/adapter.ts";
import { Chat, call, prompt, read, reply } from "./chat.ts";

const ACCEPTANCE =
  "Implement the plan as specified, it is attached for your reference. Do NOT edit the plan file itself.";

function hook(hook_event_name, fields) {
  const facts = [];
  const payload = { hook_event_name, conversation_id: "chat", generation_id: "turn", ...fields };
  cursor.readHook({ payload, at: 10 ** 6 }, { observe: (_, fact) => facts.push(fact) }, { home: scratch(), env: {} });
  return facts;
}

test("a command has the cues of its arguments, whether its name or its text is written", () => {
  const chat = new Chat();
  put(join(chat.folder, ".cursor", "commands", "review.md"), "Say what is still broken.");
  const prompts = [
    prompt("/review SHOP-12"),
    prompt("Say what is still broken.\n\nSHOP-12"),
    prompt("look", "<image_files>a.png</image_files>"),
  ];
  expect(
    chat
      .read(prompts)
      .of("turn-started")
      .map(({ cues, tickets }) => [cues, tickets]),
  ).toEqual([
    [["short"], ["SHOP-12"]],
    [["short"], ["SHOP-12"]],
    [["image"], undefined],
  ]);
});

test("operations are reported at the call, as far as it says", () => {
  const { of } = read([
    prompt("Ship"),
    call("Shell", { command: "git commit -m 'Add cards' && git log" }),
    call("CallMcpTool", { server: "github", toolName: "merge_pull_request", arguments: { pullNumber: 204 } }),
  ]);
  expect(of("operation-done")).toMatchObject([
    { operation: "commit", title: "Add cards", failed: undefined },
    { operation: "merge-pull-request", pullRequests: [204] },
  ]);
});

test.each([
  ["# Gift cards", "Gift cards"],
  ["can you add gift cards", undefined],
])("a plan is proposed, and accepted below %j", (above, title) => {
  const { of } = read([
    prompt("Plan"),
    call("CreatePlan", { name: "Gift cards", plan: "Add them." }),
    prompt(`${above}\n\n${ACCEPTANCE}`),
    reply("Done."),
  ]);
  expect([...of("plan-proposed"), ...of("planning-ended")]).toMatchObject([
    { title: "Gift cards" },
    { accepted: true, title },
  ]);
});

test("hooks give a prompt's cues, and a call's time and operations with their outcome", () => {
  const shell = { tool_use_id: "c", tool_name: "Shell", tool_input: { command: "gh pr create; npm test" } };
  const tool_output = JSON.stringify({ output: "https://example.com/a/b/pull/204", exitCode: 1 });
  expect(hook("beforeSubmitPrompt", { prompt: "look", attachments: [{ file_path: "/a.png" }] })[1].cues).toEqual([
    "image",
  ]);
  expect(hook("postToolUse", { ...shell, tool_output, duration: 70_000.4 })).toMatchObject([
    { type: "call-timed", ranMs: 70_000 },
    { type: "tool-ended", outcome: "failed" },
    { operation: "open-pull-request", pullRequests: [204], failed: undefined },
    { operation: "check", failed: true },
  ]);
  expect(hook("postToolUseFailure", { ...shell, failure_type: "permission_denied" })).toMatchObject([
    { outcome: "denied" },
    { operation: "open-pull-request", failed: true },
  ]);
});
