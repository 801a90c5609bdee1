import { expect, test } from "vitest";
import { statusOf } from "../../../../engine/src/projections/squad/status.ts";
import { World } from "../../../../engine/test/support/squad-world.ts";
import { outcomeView } from "../../../src/features/squad/view.ts";
import { screenOf } from "../../../src/shell/terminal/screen.ts";

const shown = ({ squad }) => outcomeView(statusOf(squad), screenOf({}, {})).join("\n");

test("a squad that is over says what it left unfinished, and where its work is", () => {
  const world = new World({ mission: { worktree: true } });
  world.run(({ name, what }) => (name === "tiler" && what === "work" ? "BLOCKED no idea" : undefined));
  world.command({ type: "dissolve", abort: false });
  expect(shown(world.run())).toMatch(/^export: complete[^]*Left unfinished: T2, T3\.\n.* its worktree: \/shop\n/);
  expect(shown(new World().run())).not.toMatch(/unfinished|worktree/);
});

test("an owner that answers and never says DONE is told of as that, with no empty failure", () => {
  const text = shown(new World().run(({ what }) => (/work|checkpoint/.test(what) ? "All finished!" : undefined)));
  expect(text).toContain("mason did not say `DONE T1` at two checkpoints");
  expect(text).not.toContain("Failures");
});
