import { describe, expect, test } from "vitest";
import { operationsDone, operationsOfCall } from "../../../src/harness/kit/operations.ts";
import { shellFacts } from "../../../src/harness/kit/programs.ts";
import { commandsOf } from "../../../src/harness/kit/shell-line.ts";
import { flawOf } from "../../../src/harness/validate.ts";

const PLACE = { key: "call", at: 1, line: 1 };
const ofShell = (line) => operationsOfCall("shell", {}, line) ?? [];
const done = (line, output, failed = false) =>
  operationsDone(ofShell(line), { ...PLACE, failed, output }).map(
    ({ type: _t, key: _k, at: _a, line: _l, ...rest }) => rest,
  );

describe("a shell line", () => {
  test.each([
    ["cd shop && npm test | tail -5; git status", ["npm test", "tail", "git status"]],
    ["npm run build\ngit push", ["npm run build", "git push"]],
    ["npm run \\\n  lint 2>&1 > out.txt", ["npm run lint"]],
    [`echo "a && git push" 'b; rm x' c\\;d`, ["echo"]],
    ["cat > a.sh <<'EOF'\ngit push\nEOF marks the end\nrm x\nEOF\nnpm test", ["cat", "npm test"]],
    ["cat <<-A <<B-2\n\trm x\n\tA\nrm y\nB-2\nls", ["cat", "ls"]],
    ["cat <<EOF\nnever closed\ngit push", ["cat"]],
    ["grep a <<< word\nls", ["grep", "ls"]],
    ["ls # && git push\necho a#b && pwd", ["ls", "echo", "pwd"]],
    [`/bin/bash -lc "git add . && git commit -m 'Add it'"`, ["git add", "git commit"]],
    ["CI=1 timeout 60 pnpm --filter web test", ["pnpm test"]],
    ["if git -C shop diff --quiet; then python3 -m pytest; fi", ["git diff", "python3 pytest"]],
    ["echo $(git rev-parse HEAD)", ["echo", "git rev-parse"]],
  ])("%j runs %j", (line, all) => {
    const { program, programs } = shellFacts(line);
    expect([program, programs]).toEqual([all[0], all.length > 1 ? all : undefined]);
  });

  test("keeps a quoted word whole", () => {
    expect(commandsOf(`git commit -m "It's done"' now'`)).toEqual([["git", "commit", "-m", "It's done now"]]);
  });

  const SIZE = 2 ** 17;
  test.each([
    "a#",
    '"',
    "'",
    "\\",
    "$(",
    "<<a ",
    "<<a\n",
    "1",
    "x=1 ",
    "\n",
    '"$(cat <<a\n',
    "sh -c 'a;a' ;",
    "a",
    " ",
  ])("of %j over and over gives few and valid facts", (unit) => {
    for (const opening of ["", "cat <<", "git checkout a.", "gh api pulls/", "git commit -m "]) {
      const line = opening + unit.repeat(SIZE / unit.length);
      const called = { type: "tool-called", ...PLACE, tool: "shell", ...shellFacts(line) };
      const facts = [called, ...operationsDone(ofShell(line), { ...PLACE, failed: false, output: line })];
      expect(facts.flatMap((fact) => flawOf("s", fact) ?? [])).toEqual([]);
      expect(JSON.stringify(facts).length).toBeLessThan(1000);
    }
  });
});

describe("operations", () => {
  test.each([
    ["npm test && npx tsc && cargo clippy", [{ operation: "check" }]],
    ["npm ci && test -f a && git status && ls tests", []],
    [
      "git commit -am 'Add cards' && git push -u origin HEAD",
      [{ operation: "commit", title: "Add cards" }, { operation: "push" }],
    ],
    [
      `git commit -m "$(cat <<'EOF'\nSay "it's free"\n\nThen git push.\nEOF\n)"`,
      [{ operation: "commit", title: `Say "it's free"` }],
    ],
    ["git push --dry-run; git push origin --delete old", []],
    ["git checkout -b feat/cards origin/main", [{ operation: "switch-branch", branch: "feat/cards" }]],
    ["git switch -c v1.2", [{ operation: "switch-branch", branch: "v1.2" }]],
    ["git checkout a.js; git checkout -- b; git checkout 1a2b3c4; git checkout src/; git checkout origin/main", []],
    ["git branch -m old new", [{ operation: "rename-branch", branch: "new" }]],
    ["git merge --no-ff feat/cards", [{ operation: "merge-branch", branch: "feat/cards" }]],
    ["gh pr create --title='Gift cards' --body 'git push'", [{ operation: "open-pull-request", title: "Gift cards" }]],
    ["gh pr merge --squash 204", [{ operation: "merge-pull-request", pullRequests: [204] }]],
    ["gh pr merge 204 --auto", []],
    ["gh pr view -R a/b 204 --comments", [{ operation: "read-review", pullRequests: [204] }]],
    ["gh pr checks --interval 30", [{ operation: "read-ci" }]],
    ["gh pr diff https://example.com/a/b/pull/7", [{ operation: "view-pull-request", pullRequests: [7] }]],
    ["gh api repos/a/b/pulls/204/comments", [{ operation: "read-review", pullRequests: [204] }]],
    ["gh api -X POST repos/a/b/pulls/204/comments", []],
    ["gh run view 99 --log-failed", [{ operation: "read-ci" }]],
    ["gh issue view 12", [{ operation: "read-ticket", ticket: "#12" }]],
    ["glab mr create -t Cards", [{ operation: "open-pull-request", title: "Cards" }]],
    ["glab mr view 8 -c", [{ operation: "read-review", pullRequests: [8] }]],
    ["glab api projects/1/merge_requests/8/discussions", [{ operation: "read-review", pullRequests: [8] }]],
    ["glab ci trace", [{ operation: "read-ci" }]],
  ])("of %j", (line, operations) => {
    expect(ofShell(line)).toEqual(operations);
  });

  test.each([
    ["mcp__github__create_pull_request", { title: "Cards" }, { operation: "open-pull-request", title: "Cards" }],
    ["github-mcp-server-merge_pull_request", { pullNumber: 4 }, { operation: "merge-pull-request", pullRequests: [4] }],
    [
      "MCP:pull_request_read",
      { method: "get_review_comments", pullNumber: 4 },
      { operation: "read-review", pullRequests: [4] },
    ],
    [
      "github_pull_request_read",
      { method: "get_diff", pullNumber: 4 },
      { operation: "view-pull-request", pullRequests: [4] },
    ],
    ["gitlab_mr_discussions", { merge_request_iid: "8" }, { operation: "read-review", pullRequests: [8] }],
    ["mcp__github__get_job_logs", {}, { operation: "read-ci" }],
    ["mcp__linear__get_issue", { id: "shop-12" }, { operation: "read-ticket", ticket: "SHOP-12" }],
    ["mcp__github__create_pull_request", { title: { toString: 1 } }, { operation: "open-pull-request" }],
    ["mcp__linear__get_issue", { id: "the cart is slow" }, undefined],
    ["mcp__github__create_pull_request_review", {}, undefined],
    ["Read", {}, undefined],
  ])("of the tool %s", (tool, input, operation) => {
    expect(operationsOfCall(tool, input)).toEqual(operation && [operation]);
  });

  test("a failed line fails only what its output does not bear out", () => {
    const line = "git switch -c cards && git commit -F m && git push && npm test";
    const output =
      "Switched to a new branch 'cards'\n[cards 1a2b3c4] Add cards\n * [new branch]      cards -> cards\n1 failed";
    expect(done(line, output, true)).toEqual([
      { operation: "switch-branch", branch: "cards" },
      { operation: "commit", title: "Add cards" },
      { operation: "push" },
      { operation: "check", failed: true },
    ]);
    expect(done(line, "fatal: no", true).map(({ failed }) => failed)).toEqual([true, true, true, true]);
  });

  test.each([
    [
      "gh pr create --fill",
      "https://example.com/a/b/pull/204\n",
      [{ operation: "open-pull-request", pullRequests: [204] }],
    ],
    [
      "git log --oneline",
      "1a2b3c4 Add cards (#204)\n5d6e7f8 Merge pull request #7 from a/b",
      [{ operation: "see-merged", pullRequests: [204, 7] }],
    ],
    ["git log", "1a2b3c4 Add cards", []],
    [
      "gh pr view 4",
      "state:\tMERGED",
      [
        { operation: "view-pull-request", pullRequests: [4] },
        { operation: "see-merged", pullRequests: [4] },
      ],
    ],
    [
      "gh pr checkout 4",
      "Switched to branch 'cards'",
      [
        { operation: "view-pull-request", pullRequests: [4] },
        { operation: "switch-branch", branch: "cards" },
      ],
    ],
    ["git checkout -", "Switched to branch 'main'", [{ operation: "switch-branch", branch: "main" }]],
    ["git checkout -", undefined, []],
    ["git checkout Makefile", "Updated 1 path from the index", []],
    ["git checkout v1.2", "HEAD is now at 1a2b3c4 Release", []],
  ])("%j with the output %j", (line, output, operations) => {
    expect(done(line, output)).toEqual(operations);
  });
});
