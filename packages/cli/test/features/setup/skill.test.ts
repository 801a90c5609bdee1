// The skill that `install` puts in place.
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { digest } from "../../../../engine/src/base/text/hash.ts";
import { Home } from "../../../../engine/test/support/home.ts";

const FOLDERS = [".claude", ".codex", ".config/opencode", ".copilot", ".cursor"];

class Skilled extends Home {
  skill = (folder = ".claude") => join(this.path, folder, "skills/escouade-delegate/SKILL.md");
  copies = () => FOLDERS.filter((folder) => existsSync(this.skill(folder)));
}

describe("a harness that reads another's folder gets no copy of its own", () => {
  test.each([
    ["opencode cursor", [".config/opencode", ".cursor"]],
    ["opencode codex cursor", [".codex", ".config/opencode"]],
    ["claude codex opencode copilot cursor", [".claude", ".codex", ".copilot"]],
  ])("%s", async (names, copies) => {
    const home = new Skilled();
    await home.setUp("install", ...names.split(" "));
    expect(home.copies()).toEqual(copies);
    await home.setUp("uninstall");
    expect(FOLDERS.filter((folder) => existsSync(join(home.skill(folder), "..")))).toEqual([]);
  });

  test("its copy goes when the other comes, and is back when the other has gone", async () => {
    const home = new Skilled();
    await home.setUp("install", "opencode");
    await home.setUp("install", "claude", "opencode");
    expect(home.copies()).toEqual([".claude"]);
    await home.setUp("uninstall", "claude");
    await home.setUp("install", "opencode");
    expect(home.copies()).toEqual([".config/opencode"]);
  });

  test("folders that a link makes one keep their one copy", async () => {
    const home = new Skilled();
    for (const folder of [".claude/skills", ".cursor"]) mkdirSync(join(home.path, folder), { recursive: true });
    symlinkSync("../.claude/skills", join(home.path, ".cursor/skills"));
    await home.setUp("install", "claude", "cursor");
    await home.setUp("install", "cursor");
    expect(home.copies()).toEqual([".claude", ".cursor"]);
    await home.setUp("uninstall");
    expect(home.copies()).toEqual([]);
  });
});

test("an edited skill is neither replaced nor removed, and an earlier version's is brought up to date", async () => {
  const home = new Skilled();
  await home.setUp("install", "claude");
  const current = readFileSync(home.skill(), "utf8");
  const signature = current.slice(current.lastIndexOf("\n<!--")).replace(/\w+ -->/, `${digest("Old.\n")} -->`);
  put(home.skill(), `Old.\n${signature}`.replaceAll("\n", "\r\n"));
  await home.setUp("install", "claude");
  expect(readFileSync(home.skill(), "utf8")).toBe(current);

  for (const theirs of [`${current}Always use Codex.\n`, current.replace("long", "short"), "Mine"]) {
    put(home.skill(), theirs);
    await home.setUp("install", "claude");
    expect(home.escouade(["uninstall", "--yes"]).stdout).toContain("SKILL.md: yours");
    expect(readFileSync(home.skill(), "utf8")).toBe(theirs);
  }
});

test("a folder of skills that cannot be used costs only the skill", () => {
  const home = new Skilled();
  put(join(home.path, ".claude/skills"), "a file");
  expect(home.escouade(["install", "claude", "--yes"]).stderr).toMatch(/warning: The skill in .* was passed over/);
  expect(existsSync(join(home.path, ".claude/settings.json"))).toBe(true);
});

test("discovery takes it for no step, even where a step names it as the next", async () => {
  const home = new Skilled({ ".claude/commands/plan.md": "Write a plan.\n\nNext step: `/escouade-delegate`.\n" });
  const before = home.json(["workflows"]);
  await home.setUp("install", "claude");
  expect(home.json(["workflows"])).toEqual(before);
});
