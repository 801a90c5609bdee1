import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

// Shared with the copy of this module that the set-up file loads.
const made = (globalThis.scratchFolders ??= []);
const endings = (globalThis.scratchEndings ??= []);

/** A new folder, removed after the test. */
export function scratch() {
  // Only the native call expands a short name of Windows, such as `RUNNER~1`, as the product does.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "escouade-test-")));
  made.push(folder);
  return folder;
}

/** For ending what would otherwise go on writing in a folder. */
export const beforeRemoval = (action) => endings.push(action);

export async function removeScratch() {
  for (const end of endings.splice(0).reverse()) await end();
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function putAll(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) put(join(folder, name), content);
  return folder;
}

/** The same text as editors and shells save it. */
export const ENCODINGS = {
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  "UTF-8 with a BOM": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16 LE": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16 BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "no last line end": (text) => Buffer.from(text.trimEnd()),
};
