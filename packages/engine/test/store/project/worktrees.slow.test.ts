import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { putAll } from "../../../../../test/support/scratch.ts";
import { Rollout } from "../../../../adapters-codex/test/rollout.ts";
import { locate } from "../../../src/store/project/locate.ts";
import { Home } from "../../support/home.ts";

const URL = "git@example.test:team/shop.git";
const SETTINGS = ["user.name=Test", "user.email=test@example.test", "protocol.file.allow=always"];

const git = (home, cwd, ...args) =>
  execFileSync("git", [...SETTINGS.flatMap((one) => ["-c", one]), ...args], { cwd, env: home.env(), stdio: "pipe" })
    .toString()
    .trim();

function repository(home, name, url) {
  const folder = putAll(join(home.path, name), {});
  git(home, folder, "init", "-q");
  git(home, folder, "commit", "-q", "--allow-empty", "-m", name);
  if (url) git(home, folder, "remote", "add", "origin", url);
  return folder;
}

describe("a worktree that was removed before the first reading", () => {
  function shop() {
    const home = new Home({});
    repository(home, "shop", URL);
    const ranIn = (path, clues) => new Rollout(home, { cwd: join(home.path, path), git: clues }).step("go").save();
    const count = async (request) => (await home.replay(request)).sessions.length;
    return { home, ranIn, count };
  }

  test.each([
    ["its remote, however that is spelt", "tmp/fix", { repository_url: "https://me:pass@example.test/team/shop" }, 1],
    ["its own name", ".codex/worktrees/a1b2/shop", undefined, 1],
    ["the name of the folder above", ".cursor/worktrees/shop/abc/src", undefined, 1],
    ["the name of its folder of worktrees", "shop.worktrees/fix", undefined, 1],
    ["no name that another remote belies", ".codex/worktrees/a1b2/shop", { repository_url: "git@x.test:o/shop" }, 0],
    ["no name outside a folder of worktrees", "old/shop", undefined, 0],
  ])("is known by %s", async (_, path, clues, expected) => {
    const { ranIn, count } = shop();
    ranIn(path, clues);
    expect(await count()).toBe(expected);
  });

  test("is known by its commit, after the remote was renamed", async () => {
    const { home, ranIn, count } = shop();
    const commit_hash = git(home, home.project, "rev-parse", "HEAD");
    ranIn(".codex/worktrees/a1b2/shop", { repository_url: "git@example.test:old/shop", commit_hash });
    expect(await count()).toBe(1);
  });

  test.each([
    ["a clone", URL, { repository_url: URL }],
    ["a namesake", undefined, undefined],
  ])("is taken back from a public project once %s of it is private", async (_, url, clues) => {
    const { home, ranIn, count } = shop();
    ranIn(".codex/worktrees/a1b2/shop", clues);
    expect(await count()).toBe(1);
    home.configure(`private:\n  - ${repository(home, "clients/shop", url)}\n`);
    expect([await count(), await count({ all: true })]).toEqual([0, 0]);
  });

  test("of a private project shows only there, and leaves a public one's in view", async () => {
    const { home, ranIn, count } = shop();
    const secret = repository(home, "secret", "git@example.test:team/secret");
    home.configure(`private:\n  - ${secret}\n`);
    ranIn(".codex/worktrees/a1b2/secret", { repository_url: "git@example.test:team/secret" });
    ranIn(".codex/worktrees/c3d4/shop", { repository_url: URL });
    expect([await count(), await count({ all: true }), await count({ folder: secret })]).toEqual([1, 1, 1]);
  });
});

test("a submodule is one project, in its own worktrees and in those of its holder", () => {
  const home = new Home({});
  const shop = repository(home, "shop");
  git(home, shop, "submodule", "add", "-q", repository(home, "lib"), "vendor/lib");
  git(home, shop, "commit", "-qm", "Add lib");
  const own = join(home.path, "lib-fix");
  const holder = join(home.path, "shop-fix");
  git(home, join(shop, "vendor/lib"), "worktree", "add", "-q", own);
  git(home, shop, "worktree", "add", "-q", holder);
  git(home, holder, "submodule", "update", "-q", "--init");
  const projectOf = (folder) => locate(folder, null, { home: home.path, hasDefinitions: () => false }).project;
  const lib = join(shop, "vendor/lib");
  expect([lib, own, join(holder, "vendor/lib"), holder].map(projectOf)).toEqual([lib, lib, lib, shop]);
});
