// Discovers the workflows of a project whose commands are given as texts.
import { join } from "node:path";
import { putAll, scratch } from "../../../../test/support/scratch.ts";
import { DefinitionFinder } from "../../src/project-files/discovery/definitions.ts";
import { discover } from "../../src/project-files/discovery/discover.ts";

const HARNESS = {
  harness: "claude",
  findDefinitions: (_, project) =>
    ["command", "skill"].map((kind) => ({
      path: join(project, ".claude", `${kind}s`),
      kind,
      scope: "project",
      separator: ":",
    })),
};
export const readIn = (project) =>
  discover(new DefinitionFinder([HARNESS], { home: "/nowhere", env: {} }).inProject(project).definitions);
export const lay = (texts) =>
  putAll(
    scratch(),
    Object.fromEntries(
      Object.entries(texts).map(([name, text]) => [name.includes(".") ? name : `.claude/commands/${name}.md`, text]),
    ),
  );
export const read = (texts) => readIn(lay(texts));
export const ways = (texts) =>
  read(texts).workflows.flatMap(({ transitions }) =>
    transitions.map(({ from, to, back, isDoubtful }) => `${from} ${back ? "↩" : "→"} ${to}${isDoubtful ? "?" : ""}`),
  );
export const each = (names, text) => Object.fromEntries(names.map((name) => [name, text]));

export const SILENT = { draft: "Write the recipe.", shop: "Buy what it needs.", bake: "Bake it." };
export const DRAFT = "Write the recipe.\n\nNext step: `/bake`.";
export const NOTES = "\n\nKeep the kitchen clean.".repeat(8);
