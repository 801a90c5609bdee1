import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { editorUserFolders, pathOfEditorUri, workspaceFolders } from "../../../src/adapter.ts";

test("an editor's user folder is looked for where each system keeps it", () => {
  expect(editorUserFolders({ home: "/h", env: { XDG_CONFIG_HOME: "/x" } }, "Code")).toEqual([
    join("/x/Code/User"),
    join("/h/Library/Application Support/Code/User"),
    join("/h/AppData/Roaming/Code/User"),
  ]);
});

test.each([
  ["file:///home/ann/my%20shop", "/home/ann/my shop"],
  ["file:///c%3A/work/shop", "C:\\work\\shop"],
  ["file://nas/work/shop", "\\\\nas\\work\\shop"],
  ["vscode-remote://wsl%2Bubuntu/home/ann/shop", "/home/ann/shop"],
  [{ scheme: "file", path: "/work/100%.md" }, "/work/100%.md"],
  ["vscode-vfs://github/ann/shop", undefined],
  [7, undefined],
])("the path of %j is %s", (uri, path) => expect(pathOfEditorUri(uri)).toBe(path));

test("a workspace has one folder, or those that its file lists, or else the one that held that file", () => {
  const root = mkdtempSync(join(tmpdir(), "editor-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const foldersOf = (workspace) => {
    writeFileSync(join(root, "workspace.json"), JSON.stringify(workspace));
    return workspaceFolders(root);
  };
  const file = join(root, "all.code-workspace");
  expect(workspaceFolders(root)).toEqual([]);
  expect(foldersOf({ folder: "file:///work/shop" })).toEqual(["/work/shop"]);
  expect(foldersOf({ workspace: pathToFileURL(file).href })).toHaveLength(1);
  writeFileSync(file, '{ // Both.\n"folders": [{ "path": "shop" }, /* far */ { "uri": "file:///work/api" },], }');
  expect(foldersOf({ workspace: pathToFileURL(file).href })).toEqual([
    expect.stringMatching(/editor-\w+.shop$/),
    "/work/api",
  ]);
});
