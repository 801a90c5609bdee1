// What larger frameworks bring to a replay: plugins, steps that prepare, and helpers at the far end.
import { join } from "node:path";
import { expect, test } from "vitest";
import { putAll } from "../../../../../test/support/scratch.ts";
import { Home, replayed, way } from "../../support/home.ts";

const commands = (texts) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [`.claude/commands/${name}.md`, text]));

test.each([
  [true, "kit:draft kit:polish"],
  [false, "-"],
])("a plugin's skills are steps if it is enabled: %s", async (isEnabled, expected) => {
  const home = new Home({});
  putAll(join(home.path, ".claude"), {
    "settings.json": JSON.stringify({ enabledPlugins: { "kit@market": isEnabled } }),
    "plugins/installed_plugins.json": JSON.stringify({
      plugins: { "kit@market": [{ installPath: "/another/machine/.claude/plugins/cache/kit/2" }] },
    }),
    "plugins/cache/kit/1/skills/draft/SKILL.md": "An older version, which leads nowhere.",
    "plugins/cache/kit/2/skills/draft/SKILL.md": "Then invoke the polish skill.",
    "plugins/cache/kit/2/skills/polish/SKILL.md": "Polish it.",
  });
  home.session().play("/kit:draft", "/kit:polish").save();
  expect(way((await home.replay()).sessions[0])).toBe(expected);
});

test("a new run starts at the entry, and not at a step that prepares for it", async () => {
  const needs = "Run /init first.\n\n";
  const files = commands({
    survey: "Next: /init.",
    init: "Next: /a.",
    a: `${needs}Next: /b.`,
    b: `${needs}Next: /c.`,
    c: needs,
  });
  const runs = async (last) => (await replayed((s) => s.play("/init", "/a", "/b", last), files)).runs.length;
  expect([await runs("/survey"), await runs("/init")]).toEqual([1, 2]);
});

test("a helper as deep as the last step is still a helper", async () => {
  const files = commands({ plan: "Next: /build.", build: "Use the `lint` skill.\n\nNext: /ship.", lint: "", ship: "" });
  const invoked = async (skill) => way(await replayed((s) => s.type("/build").skill(skill).reply(), files));
  expect([await invoked("lint"), await invoked("ship")]).toEqual(["build", "build ship"]);
});
