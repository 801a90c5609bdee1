import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Home } from "../../../../engine/test/support/home.ts";
import { YAML_PLAN } from "../../../../engine/test/support/sample-plans.ts";

test("a sound plan is valid, in a repository or outside any", () => {
  const home = new Home({ "docs/IMPL/IMPL-discounts.yaml": YAML_PLAN });
  const check = () => home.escouade(["wave", "check", "docs/IMPL/IMPL-discounts.yaml", "--json"]);
  const outside = check();
  expect([outside.status, JSON.parse(outside.stdout).warnings]).toEqual([0, [expect.stringContaining("git init")]]);
  home.git("init");
  expect(JSON.parse(check().stdout)).toEqual({
    valid: true,
    waves: [
      {
        number: 1,
        agents: [
          { id: "A", files: ["src/codes.js"] },
          { id: "B", files: ["src/cart.js"] },
        ],
      },
      { number: 2, agents: [{ id: "C", files: ["src/checkout"] }] },
    ],
    violations: [],
    warnings: [],
  });
});

test("violations are shown as text, and exit 1", () => {
  const plan = YAML_PLAN.replace("[src/cart.js]", "[src/]").replace("role: Checkout", 'repo: "gone\\e[2J"');
  const { status, stdout } = new Home({ "p.yaml": plan }).escouade(["wave", "check", "p.yaml"]);
  expect(status).toBe(1);
  expect(stdout).toContain("Wave 1\n  A  src/codes.js\n  B  src\n     src/cart.js\n");
  expect(stdout).toMatch(/Violations\n {2}I1 +p\.yaml, line 34: In wave 1, agents A and B both own/);
  expect(stdout).toContain("The plan cannot be run: 2 violations.");
  expect(stdout).not.toContain("\u001b");
});

test.each([
  ["IMPL-discounts.yaml", /```yaml\n(title[^]*?)```/],
  ["IMPL-discounts.md", /````markdown\n([^]*?)````/],
])("the manual's %s gives what the manual shows", (name, pattern) => {
  const page = readFileSync(new URL("../../../../../docs/reference/plans.md", import.meta.url), "utf8");
  const home = new Home({ [name]: pattern.exec(page)[1] });
  home.git("init");
  expect(home.escouade(["wave", "check", name]).stdout).toBe(/```text\n([^]*?)```/.exec(page)[1]);
});
