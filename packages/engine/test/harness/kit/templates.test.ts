import { expect, test } from "vitest";
import { putAll, scratch } from "../../../../../test/support/scratch.ts";
import { expansionMatcher } from "../../../src/harness/kit/templates.ts";

const COMMANDS = {
  "scope.md": "---\r\ndescription: x\r\n---\r\nThe change: $ARGUMENTS\r\n\r\nWrite the scope.\r\n",
  "team/plan.md": "Write the plan for the team.",
  "plan-more.md": "Write the plan for the team. Then estimate it.",
  "move.md": "$1 is to be renamed as $2, given !`git status` here.",
  "any.md": "Do: $ARGUMENTS",
};

test.each([
  ["The change: add a code\n\nWrite the scope.", { name: "scope", args: "add a code" }],
  ["The change:\nWrite   the scope.", { name: "scope", args: undefined }],
  ["Write the plan for the team.\n\nphase 2", { name: "team/plan", args: "phase 2" }],
  ["Write the plan for the team. Then estimate it.", { name: "plan-more", args: undefined }],
  ["a.js is to be renamed as b.js, given On branch main here.", { name: "move", args: "a.js b.js" }],
  ["The change: is it big?", undefined],
  ["Do: whatever you like", undefined],
])("%j is %j", (prompt, expansion) => {
  const match = expansionMatcher([
    { path: putAll(scratch(), COMMANDS), kind: "command", scope: "project", separator: "/" },
  ]);
  expect(match(prompt)).toEqual(expansion);
});
