import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put, putAll } from "../../../../../test/support/scratch.ts";
import { watchChanges } from "../../../src/control/policy/changes.ts";
import { estate, git, shell, write } from "../../support/policy-project.ts";

const textsOf = async (changes, ...args) => (await changes.violations(...args)).map(({ text }) => text);
const changed = (path) => `Changed ${path}, which it does not own.`;

function repository() {
  const shop = estate();
  git(shop.checkout, "init");
  git(shop.checkout, "add", ".");
  git(shop.checkout, "commit", "-m", "Open the shop");
  return shop;
}

/** Runs a command as the agent would, and gives the call that shows it. */
function run({ checkout }, command) {
  execFileSync("sh", ["-c", command], { cwd: checkout });
  return shell(command);
}

describe.each([
  ["a repository", repository],
  ["a plain folder", estate],
])("in %s", (_kind, make) => {
  test("what the shell changed outside the agent's property is found", async () => {
    const shop = make();
    const changes = await watchChanges(shop.policy);
    const commands = [
      "echo 3 > src/cart/total.ts; touch ../agent/notes",
      "cd src && cp cart/total.ts pay",
      "echo more | tee -a README.md 'a b.txt'",
      "rm src/pay/c*.ts",
      `node -e "require('fs').writeFileSync('made.json', '')"`,
      "cp -R src/cart copy",
      "cp README.md ../beside",
    ];
    expect(
      await textsOf(
        changes,
        commands.map((command) => run(shop, command)),
      ),
    ).toEqual([
      ...["README.md", "a b.txt", "copy/total.ts", "made.json"].map(changed),
      "Deleted src/pay/card.ts, which it does not own.",
      changed("src/pay/total.ts"),
      changed(join(shop.root, "beside")),
    ]);
  });

  test("another's change is not blamed on an agent that only read the file", async () => {
    const shop = make();
    const changes = await watchChanges(shop.policy);
    put(join(shop.checkout, "README.md"), "The user's edit\n");
    const ran = [
      "cat README.md",
      "sed -n 1p README.md",
      "cp README.md src/cart",
      "cp docs/cart.md .",
      "find . -name none -delete",
    ].map((command) => run(shop, command));
    expect(await textsOf(changes, ran)).toEqual([changed("cart.md")]);
  });

  test("the user's earlier edit is blamed only once the agent changes it again", async () => {
    const shop = make();
    put(join(shop.checkout, "README.md"), "The user's edit\n");
    const changes = await watchChanges(shop.policy);
    expect(await textsOf(changes, [write("README.md"), shell("prettier --write .")])).toEqual([]);
    expect(await textsOf(changes, [run(shop, "echo x >> README.md")])).toEqual([changed("README.md")]);
  });

  test("a flood is counted", async () => {
    const shop = make();
    const changes = await watchChanges(shop.policy);
    putAll(shop.checkout, Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`gen/${n}`, ""])));
    const violations = await textsOf(changes, [write("gen")]);
    expect([violations.length, violations[0], violations.at(-1)]).toEqual([
      21,
      changed("gen/0"),
      "Changed 5 more that it does not own.",
    ]);
  });
});

test("ignored files are left aside", async () => {
  const shop = repository();
  const changes = await watchChanges(shop.policy);
  expect(await textsOf(changes, [run(shop, "mkdir dist; touch dist/a b")])).toEqual([changed("b")]);
});

test("a change is found after it was committed, and so is the undoing of the user's", async () => {
  const shop = repository();
  put(join(shop.checkout, "README.md"), "The user's edit\n");
  put(join(shop.checkout, "draft"), "The user's draft\n");
  const changes = await watchChanges(shop.policy);
  const ran = [run(shop, "git checkout -q -- README.md; echo 3 > src/pay/card.ts"), shell("touch draft")];
  git(shop.checkout, "add", ".");
  git(shop.checkout, "commit", "-m", "All of it");
  expect(await textsOf(changes, ran)).toEqual(["README.md", "src/pay/card.ts"].map(changed));
});

test("looking leaves the index alone, and runs no monitor of the repository", async () => {
  const shop = repository();
  const trace = join(shop.root, "ran");
  const index = join(shop.checkout, ".git/index");
  const monitor = put(join(shop.root, "monitor"), `#!/bin/sh\ntouch ${trace}\n`);
  chmodSync(monitor, 0o755);
  git(shop.checkout, "config", "core.fsmonitor", monitor);
  utimesSync(join(shop.checkout, "README.md"), 1, 1);
  const before = readFileSync(index);

  const changes = await watchChanges(shop.policy);
  expect(await textsOf(changes, [run(shop, "touch x")])).toEqual([changed("x")]);
  expect([existsSync(trace), readFileSync(index).equals(before)]).toEqual([false, true]);
  git(shop.checkout, "status");
  expect([existsSync(trace), readFileSync(index).equals(before)]).toEqual([true, false]);
});

test("fifty agents in one checkout are each blamed for their own change alone", async () => {
  const shop = repository();
  const names = Array.from({ length: 50 }, (_, n) => `file-${n}`);
  const watches = await Promise.all(names.map(() => watchChanges(shop.policy)));
  for (const name of names) put(join(shop.checkout, name), "");
  const violations = await Promise.all(watches.map((changes, n) => textsOf(changes, [write(names[n])])));
  expect(violations).toEqual(names.map((name) => [changed(name)]));
});

test("a repository that git cannot read is taken as a plain folder, even once it is gone", async () => {
  const shop = estate();
  put(join(shop.checkout, ".git"), "junk");
  const changes = await watchChanges(shop.policy);
  rmSync(shop.checkout, { recursive: true });
  expect(await textsOf(changes, [shell("rm README.md")])).toEqual(["Deleted README.md, which it does not own."]);
});
