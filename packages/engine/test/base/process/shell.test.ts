import { expect, test } from "vitest";
import { shellCallFor } from "../../../src/base/process/shell.ts";

/** What `cmd /s /c` runs, by the rule in `cmd /?`: the rest of its line, without the first quote and the last. */
function runByCmd({ command, isVerbatim }) {
  expect(isVerbatim).toBe(true);
  const [, rest] = /^C:\\Windows\\System32\\cmd\.exe \/d \/s \/c (.*)$/.exec(command.join(" "));
  return rest.replace(/^"(.*)"/, "$1");
}

test.each([
  "npm test",
  'node -e "process.exit(1)"',
  String.raw`"C:\Program Files\tool.exe" --name "a b" && echo "done"`,
  String.raw`dir "C:\a b\"`,
])("on Windows, cmd is given %s as it was written", (line) => {
  expect(runByCmd(shellCallFor(`${line}\n`, "win32"))).toBe(line);
});

test("several lines are refused on Windows alone", () => {
  expect(shellCallFor("lint\ntest", "win32")).toBeUndefined();
  expect(shellCallFor("lint\ntest", "darwin").command).toEqual(["/bin/sh", "-c", "lint\ntest"]);
});
