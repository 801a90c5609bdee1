import { win32 } from "node:path";
import { expect, test } from "vitest";
import { launcherIn } from "../../src/store/harness-setup/launcher.ts";

const wordsIn = (folder) => launcherIn(`C:\\${folder}`, "win32").argv("mcp");

test.each(["R&D", "a(1)", "a,b", "a;b", "a=b", "a^b", "R & D"])("on Windows, a path with %s gets quoted", (folder) => {
  const words = wordsIn(folder);
  expect(words).toEqual(["cmd", "/d", "/c", folder === "a^b" ? "@" : "call", expect.stringContaining(" "), "mcp"]);
  expect(win32.normalize(words[4])).toBe(`C:\\${folder}\\bin\\escouade-launcher.cmd`);
});

test("on Windows, a plain path is left as it is", () => {
  expect(wordsIn("ada")[4]).not.toContain(" ");
});
