// What people and models write by hand. Commands here are only judged, never run.
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { BUG, cases, refusalBy, spoilText, TIME_LIMIT, textEdits } from "../../../test/support/mutations.ts";
import { put, putAll, scratch } from "../../../test/support/scratch.ts";
import { SHOP } from "../../../test/support/workflows.ts";
import { judge } from "../src/control/policy/policy.ts";
import { DefinitionFinder } from "../src/project-files/discovery/definitions.ts";
import { discover } from "../src/project-files/discovery/discover.ts";
import { readTasksMarkdown } from "../src/project-files/mission/markdown.ts";
import { readMission } from "../src/project-files/mission/read.ts";
import { missionToStartFrom } from "../src/project-files/mission/template.ts";
import { claimIn } from "../src/project-files/plan/claims.ts";
import { parsePlan } from "../src/project-files/plan/read.ts";
import { VERSION } from "../src/project-files/workflows/format.ts";
import { parseWorkflowFile } from "../src/project-files/workflows/parse.ts";
import { toSaved } from "../src/project-files/workflows/saved-form.ts";
import { CLEAN, heard } from "./support/kept-registry.ts";
import { estate, shell } from "./support/policy-project.ts";
import { MARKDOWN_PLAN, YAML_PLAN } from "./support/sample-plans.ts";

/** `check` is given one of the samples, spoilt, and its name. */
function fuzz(count, samples, check) {
  const spoilt = fc.property(fc.constantFrom(...Object.keys(samples)), textEdits, (name, edits) => {
    check(spoilText(samples[name], edits), name);
  });
  fc.assert(spoilt, cases(count));
}

function discovered(project) {
  const folders = ["command", "skill", "agent"].map((kind) => ({
    path: join(project, ".claude", `${kind}s`),
    kind,
    scope: "project",
  }));
  const finder = new DefinitionFinder([{ harness: "claude", findDefinitions: () => folders }], {
    home: project,
    env: {},
  });
  return discover(finder.inProject(project).definitions);
}

const squadIn = (files) => heard(Object.entries(files)).view;

const REPORT = `All done.

\`\`\`yaml
status: partial
failure_type: fixable
files_changed: [src/cart.ts]
interface_deviations:
  - description: total() takes a currency
    affects: [B]
verification: PASS (npm test)
\`\`\`
`;

const COMMANDS = [
  'cd src/cart && CI=1 npm test -- "$name" 2>&1 | tee out.log',
  'for f in src/{cart,pay}/*.ts; do sed -i "s/a/b/" "$f"; done',
  "cat > docs/cart.md <<EOF\n$(git log -1)\nEOF",
  "find . -name '*.tmp' -exec sh -c 'mv \"$1\" dist' _ {} \\; && git -C src commit -am done",
];

describe("spoilt input gives a result or a clear error", { timeout: TIME_LIMIT }, () => {
  test("discovery", () => {
    const project = putAll(scratch(), SHOP);
    fuzz(40, SHOP, (text, name) => {
      put(join(project, name), text);
      expect(JSON.stringify(discovered(project).problems)).not.toMatch(BUG);
      put(join(project, name), SHOP[name]);
    });
  });

  test("workflow files", () => {
    const [workflow] = discovered(putAll(scratch(), SHOP)).workflows;
    const saved = stringify({ version: VERSION, workflow: toSaved(workflow) });
    expect(parseWorkflowFile(saved).workflow.steps).toHaveLength(workflow.steps.length);
    fuzz(20, { saved }, (text) => expect(refusalBy(() => parseWorkflowFile(text))).not.toMatch(BUG));
  });

  test("missions", () => {
    const folder = scratch();
    const setting = { folder, checkout: folder, dataFolder: folder, harness: "claude" };
    const samples = {
      "mission.yml": missionToStartFrom("export", setting),
      "mission.md": CLEAN["mission.md"],
      "tasks.md": CLEAN["tasks.md"],
    };
    fuzz(40, samples, (text, name) => {
      putAll(folder, { ...samples, [name]: text });
      expect(refusalBy(() => readMission(name.replace("tasks", "mission"), setting))).not.toMatch(BUG);
    });
  });

  test("registries", () => {
    fuzz(80, CLEAN, (text, name) => expect(squadIn({ ...CLEAN, [name]: text }).source).toBe("registry"));
  });

  test("plans", () => {
    fuzz(40, { "plan.yml": YAML_PLAN, "plan.md": MARKDOWN_PLAN }, (text, name) => {
      const { plan, violations } = parsePlan(text, name);
      expect(plan ?? violations[0]).toBeDefined();
      expect(violations.map(({ message }) => message).join()).not.toMatch(BUG);
    });
  });

  test("reports in a message", () => {
    expect(claimIn(REPORT, "A").status).toBe("partial");
    fuzz(25, { REPORT }, (text) => expect(claimIn(text, "A")?.flaw ?? "").not.toMatch(BUG));
  });

  test("the shell policy", () => {
    const { policy } = estate();
    fuzz(100, COMMANDS, (text) => {
      const { kind, reason = "" } = judge(shell(text), policy);
      expect(["allow", "gate", "refuse"]).toContain(kind);
      expect(reason).not.toMatch(BUG);
    });
  });
});

describe("a long run of one character is read through", () => {
  const run = (unit) => unit.repeat(500_000);

  test.each(["a", " ", "( "])("in a plan's file name: %j", (unit) => {
    const plan = { waves: [{ agents: [{ id: "A", task: "Work.", files: [`(${run(unit)}x`] }] }] };
    const { violations } = parsePlan(JSON.stringify(plan), "plan.yml");
    expect(violations.map(({ message }) => message).join()).toMatch(/500/);
  });

  test("in a roster's cell", () => {
    const roster = CLEAN["roster.md"].replace("charters/tiler", `${run("a")} charters/tiler`);
    expect(squadIn({ ...CLEAN, "roster.md": roster })).toEqual(squadIn(CLEAN));
  });

  test("in a task's list of files", () => {
    const { tasks } = readTasksMarkdown(`## Open\n- [ ] T1: Work — produces: a.js, ${"`".repeat(15_000)}`);
    expect(tasks[0].produces[0]).toBe("a.js");
  });
});
