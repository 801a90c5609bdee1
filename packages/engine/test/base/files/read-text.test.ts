import { join } from "node:path";
import { expect, test } from "vitest";
import { put, scratch } from "../../../../../test/support/scratch.ts";
import { decodeText, readText } from "../../../src/base/files/read-text.ts";

// Statistical detectors misread texts as short as this.
const TEXT = "a — é";

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a BOM", Buffer.from(`\ufeff${TEXT}`)],
  ["UTF-16 LE with a BOM", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16 BE with a BOM", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["UTF-16 LE", Buffer.from(TEXT, "utf16le")],
  ["UTF-16 BE", Buffer.from(TEXT, "utf16le").swap16()],
  ["Windows-1252", Buffer.from("a \x97 \xe9", "latin1")],
])("a short text in %s is read", (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test("a folder is refused, and so is a file over the limit", () => {
  const folder = scratch();
  expect(() => readText(folder, 2 ** 20)).toThrow("it is not a file");
  expect(() => readText(put(join(folder, "big"), "x".repeat(2 ** 20 + 1)), 2 ** 20)).toThrow("limit of 1 MiB");
});
