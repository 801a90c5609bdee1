import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ownedGlob } from "../../../src/base/globs/ownership.ts";
import { judge } from "../../../src/control/policy/policy.ts";
import { estate, write } from "../../support/policy-project.ts";

const writable = (policy, paths) => paths.filter((path) => judge(write(path), policy).kind === "allow");

describe("a write", () => {
  test("is allowed in the agent's folders and in what its globs match, whether or not the file exists", () => {
    const { policy, folder, checkout } = estate();
    const owned = [
      join(folder, "result.md"),
      join(checkout, "src/cart/total.ts"),
      "src/cart/new/.env",
      "./docs/x/../new.md",
    ];
    const others = [
      "README.md",
      "src/cart-old/a",
      "src/cart/../pay/a",
      "docs/deep/a.md",
      "docs/a.md/b",
      `${folder}2/a`,
      "../a",
      "",
      "a\0",
    ];
    expect(writable(policy, [...owned, ...others])).toEqual(owned);
  });

  test("is refused whole if one of its paths is not owned", () => {
    expect(judge(write("src/cart/a.ts", "src/pay/card.ts"), estate().policy)).toEqual({
      kind: "refuse",
      action: "write src/cart/a.ts, write src/pay/card.ts",
      reason: "It writes src/pay/card.ts, which this agent does not own.",
    });
  });

  test("never enters .git, or the home folder by its short name", () => {
    const paths = [
      ".git",
      ".git/config",
      ".GIT/hooks/x",
      "src/lib/.git/HEAD",
      "../agent/.git/x",
      "~/.bashrc",
      ".github/ci.yml",
    ];
    expect(writable(estate({ owns: ["**"] }).policy, paths)).toEqual([".github/ci.yml"]);
  });

  test("goes where its links lead", () => {
    const { policy, checkout, root } = estate();
    const links = {
      "src/cart/out": "../pay",
      "src/cart/dangling": join(root, "none"),
      "src/cart/loop": "loop",
      in: "src/cart",
    };
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(checkout, path));
    const others = ["src/cart/out/a", "src/cart/out/../a", "src/cart/dangling", "src/cart/loop", "in/../cart/a"];
    expect(writable(policy, ["in/a", ...others])).toEqual(["in/a"]);

    symlinkSync(checkout, join(root, "alias"));
    expect(writable({ ...policy, checkout: join(root, "alias") }, ["src/cart/a", "README.md"])).toEqual(["src/cart/a"]);
  });

  test("that is allowed lands in what the agent owns, through any links", () => {
    const path = fc
      .array(fc.constantFrom("a", "b", "..", "cart", "pay"), { minLength: 1, maxLength: 3 })
      .map((names) => names.join("/"));
    const link = fc.tuple(fc.constantFrom("cart/a", "cart/b", "pay/a", "a"), path);
    let landed = 0;
    fc.assert(
      fc.property(
        fc.uniqueArray(link, { selector: ([at]) => at }),
        fc.array(path, { minLength: 8 }),
        (links, paths) => {
          const { policy, checkout } = estate();
          for (const [at, target] of links) symlinkSync(target, join(checkout, "src", at));
          for (const allowed of writable(
            policy,
            paths.map((tail) => `${checkout}/src/cart/${tail}`),
          )) {
            try {
              writeFileSync(allowed, "");
            } catch {
              continue;
            }
            landed++;
            expect(realpathSync.native(allowed)).toContain(`${checkout}/src/cart/`);
          }
        },
      ),
    );
    expect(landed).toBeGreaterThan(0);
  });

  test("minds letter case only where the disk does", () => {
    const { policy, checkout } = estate();
    const paths = ["SRC/Cart/a", "docs/NEW.MD"];
    expect(writable(policy, paths)).toEqual(existsSync(join(checkout, "readme.MD")) ? paths : []);
  });
});

test("a deletion outside what is owned, and any call that does not say what it does, is a gate", () => {
  const { policy } = estate({ allow: ["mcp:docs/*", "tool:Lint"], gates: ["mcp:escouade/replay"] });
  const mcp = (server, tool) => ({ kind: "mcp", server, tool });
  const allowed = [
    { kind: "read" },
    { ...write("src/cart/b"), deletes: ["src/cart/a"] },
    mcp("escouade", "list_agents"),
    mcp("docs", "search"),
    { kind: "other", tool: "Lint" },
  ];
  const gates = [
    write(),
    { ...write("src/cart/b"), deletes: ["README.md"] },
    mcp("escouade", "replay"),
    mcp("mail", "send"),
    mcp(undefined, "list_agents"),
    { kind: "other", tool: "Deploy" },
  ];
  expect(allowed.filter((action) => judge(action, policy).kind !== "allow")).toEqual([]);
  expect(gates.filter((action) => judge(action, policy).kind !== "gate")).toEqual([]);
});

describe("what a user gives an agent", () => {
  test.each([
    ["cart/", "src/cart"],
    ["./cart//**/*.ts", "src/cart/**/*.ts"],
    ["../docs/{a,b}.md", "docs/{a,b}.md"],
    ["*.ts", "src/*.ts"],
    [".", "src"],
    ["..", "**"],
  ])("%s, typed in src, is %s", (text, glob) => {
    const { checkout } = estate();
    expect(ownedGlob(text, join(checkout, "src"), checkout)).toBe(glob);
  });

  test.each([
    ["", "give a path or a glob"],
    ["../other", "it is outside"],
    ["/**", "it is outside"],
    ["~/x", "it is outside"],
    ["src/*/../../..", "cannot follow a wildcard"],
    ["{..,src}/a", "cannot follow a wildcard"],
    ["!src", "cannot exclude"],
    ["src/{a,b", "braces"],
    [".git/hooks", "only git"],
  ])("%j is refused", (text, why) => {
    const { checkout } = estate();
    expect(() => ownedGlob(text, checkout, checkout)).toThrow(why);
  });

  test("may be absolute, or go through a link", () => {
    const { checkout } = estate();
    symlinkSync("src/cart", join(checkout, "in"));
    expect(ownedGlob(join(checkout, "in/*.ts"), "/", checkout)).toBe("src/cart/*.ts");
  });

  test("means the folder that it was typed in, whatever that is called", () => {
    const name = fc.string({ unit: fc.constantFrom(..."a[]()*?{},+@!|$^ é"), minLength: 1, maxLength: 6 });
    fc.assert(
      fc.property(name, (odd) => {
        const { checkout, policy } = estate();
        mkdirSync(join(checkout, odd));
        const owns = [ownedGlob(".", join(checkout, odd), checkout)];
        expect(writable({ ...policy, owns }, [`${odd}/x/y`, "b/x", `${odd}b/x`])).toEqual([`${odd}/x/y`]);
      }),
    );
  });
});
