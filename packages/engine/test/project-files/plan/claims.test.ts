import { expect, test } from "vitest";
import { claimFrom, claimIn } from "../../../src/project-files/plan/claims.ts";

const fenced = (body, info = "yaml") => `\`\`\`${info}\n${body}\n\`\`\`\n`;
const CLAIM = {
  status: "complete",
  failureType: null,
  deviations: [],
  outOfScope: [],
  testsAdded: [],
  verification: null,
  notes: null,
};

test.each([
  fenced("status: complete", "yaml type=impl-completion-report"),
  fenced("status: Completed\nfailure_type: none\nout_of_scope_deps: [none]\ninterface_deviations: None", ""),
  fenced('{"status": "complete"}', "json"),
  fenced("A:\n  status: complete"),
  fenced("completion_reports:\n  B: { status: blocked }\n  A: { status: complete }"),
  fenced("- agent: A\n  status: complete"),
  fenced("status: complete").replaceAll("\n", "\r\n"),
  `1. My report:\n${fenced("status: complete").replace(/^/gm, "   ")}`,
  `${fenced("status: partial")}Then I finished.\n${fenced("status: complete")}${fenced("status: 200")}`,
  "Done.\n```yaml\nstatus: complete",
])("finds the report in %j", (message) => {
  expect(claimIn(message, "A")).toEqual(CLAIM);
});

test.each([
  "Done. status: complete",
  fenced("status: 404\nbody: gone"),
  fenced('const job = { status: "complete" };', "js"),
  fenced("completion_reports:\n  B:\n    status: complete"),
])("finds none in %j", (message) => {
  expect(claimIn(message, "A")).toBeUndefined();
});

test.each([
  [fenced("status: done\nverification: PASS"), "`status` must be one of complete, partial, blocked"],
  [fenced("status: complete | partial | blocked"), "`status` must be one of"],
  [fenced("notes: all well", "yaml type=impl-completion-report"), "`status` must be one of"],
  [fenced("status: blocked\nfailure_type: stuck"), "`failure_type` must be one of transient"],
  [fenced("status: complete\ntests_added: [a"), "The report, line"],
  [fenced(`status: complete\nnotes: ${"x".repeat(100_000)}`), "Shorten it"],
])("says what to mend, %#", (message, words) => {
  expect(claimIn(fenced("status: complete") + message, "A")).toEqual({ flaw: expect.stringContaining(words) });
});

test("takes a report as models write it", () => {
  const body = `status: partial
interface_deviations:
  - rateOf is async
  - { description: Renamed, downstream_action_required: yes, affects: "Agent B, C" }
out_of_scope_deps:
  - index.js: export it
verification: FAIL (npm test: 2 failed)
notes: \`rateOf\` is slow`;
  expect(claimIn(fenced(body), "A")).toEqual({
    status: "partial",
    failureType: "escalate",
    deviations: [
      { description: "rateOf is async", needsAction: false, affects: [] },
      { description: "Renamed", needsAction: true, affects: ["B", "C"] },
    ],
    outOfScope: ["index.js: export it"],
    testsAdded: [],
    verification: "FAIL (npm test: 2 failed)",
    notes: "`rateOf` is slow",
  });
});

test("masks secrets and bounds the texts", () => {
  const key = `ghp_${"aB3d".repeat(9)}`;
  const claim = claimFrom({
    status: "complete",
    notes: `${key} ${"word ".repeat(5000)}`,
    tests_added: Array(500).fill(key),
  });
  expect(JSON.stringify(claim)).not.toContain(key);
  expect([claim.notes.length, claim.testsAdded.length]).toEqual([4000, 100]);
  expect(claimFrom("complete")).toEqual({ flaw: expect.stringContaining("`key: value`") });
});
