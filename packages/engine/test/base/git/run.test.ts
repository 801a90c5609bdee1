import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../../../test/support/scratch.ts";
import { runGit, runGitSync } from "../../../src/base/git/run.ts";

describe.each([runGit, runGitSync])("%o", (run) => {
  const git = async (folder, args, env = {}) => run(folder, args, { env: { PATH: process.env.PATH, ...env } });

  test("works in the folder, whatever repository a git hook has named", async () => {
    const folder = scratch();
    const env = { GIT_DIR: join(folder, "other") };
    await git(folder, ["init", "--quiet"], env);
    expect(await git(folder, ["rev-parse", "--git-dir"], env)).toBe(".git\n");
  });

  test("a failure has git's status, and none if git cannot be started", async () => {
    const folder = scratch();
    await expect(git(folder, ["no-such-command"])).rejects.toMatchObject({ status: 1 });
    await expect(git(folder, ["status"], { PATH: folder })).rejects.toMatchObject({ status: null });
  });
});
