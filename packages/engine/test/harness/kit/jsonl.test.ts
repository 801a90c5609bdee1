import { appendFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENCODINGS, put, scratch } from "../../../../../test/support/scratch.ts";
import { followJsonl, readJsonl } from "../../../src/harness/kit/jsonl.ts";

function read(path, position = null) {
  const seen = [];
  const pieces = [
    ...followJsonl(path, position, {
      start: () => ({}),
      record: (record, _state, _report, line) => seen.push([line, record.n]),
    }),
  ];
  const losses = pieces
    .flatMap((piece) => piece.losses)
    .map(({ reason, count, firstLine }) => [reason, count, firstLine]);
  return { seen, losses, restarted: pieces[0].restarted, position: pieces.at(-1).position, pieces };
}
const file = (content) => put(join(scratch(), "a.jsonl"), content);
const lines = (...values) => values.map((n) => `${JSON.stringify({ n })}\n`).join("");

test.each(Object.entries(ENCODINGS))("%s reads as the plain file does", (_, encode) => {
  // The second character has a line feed for one of its UTF-16 bytes.
  expect(read(file(encode(lines("é\u010a\u0a01", "📦"))))).toMatchObject({
    seen: [
      [1, "é\u010a\u0a01"],
      [2, "📦"],
    ],
    losses: [],
  });
});

test("a half-written last line is reported, and read once it is whole", () => {
  const bytes = Buffer.from(lines(1, "é"));
  const path = file(bytes.subarray(0, -4));
  const first = read(path);
  expect(first).toMatchObject({ seen: [[1, 1]], losses: [["unfinished", 1, 2]] });
  appendFileSync(path, bytes.subarray(-4));
  expect(read(path, first.position)).toMatchObject({ seen: [[2, "é"]], losses: [], restarted: false });
});

test("a whole last line is not read again when its line end comes", () => {
  const path = file('{"n":1}');
  const first = read(path);
  appendFileSync(path, `\n${lines(2)}`);
  expect([first.seen, read(path, first.position).seen]).toEqual([[[1, 1]], [[2, 2]]]);
});

test("damaged lines are counted, and the rest is read", () => {
  expect(read(file(`${lines(1)}{"n":\n\n[1]\n${lines(2)}`))).toMatchObject({
    seen: [
      [1, 1],
      [5, 2],
    ],
    losses: [["damaged", 2, 2]],
  });
});

test("NUL padding hides no record", () => {
  const zeros = "\0".repeat(500);
  expect(read(file(`${zeros}${lines(1)}{"n":2}${zeros}${lines(3)}${zeros}`))).toMatchObject({
    seen: [
      [1, 1],
      [2, 2],
      [2, 3],
    ],
    losses: [],
  });
});

test("a record that follows half of another is saved, but not an object inside a cut one", () => {
  expect(read(file(`{"n":"cu${lines(2)}{"a":{"n":9}\n`))).toMatchObject({
    seen: [[1, 2]],
    losses: [["damaged", 2, 1]],
  });
});

test("a line past the limit is passed over, and a long one under it is read", () => {
  const { seen, losses, pieces } = read(file(lines("x".repeat(33 * 2 ** 20), "y".repeat(2 ** 20), 3)));
  expect([seen.map(([line, n]) => [line, n.length ?? n]), losses]).toEqual([
    [
      [2, 2 ** 20],
      [3, 3],
    ],
    [["oversized", 1, 1]],
  ]);
  expect(pieces.length).toBeGreaterThan(1);
});

describe("a file that is no longer the one that was read starts a new reading", () => {
  test.each([
    ["shrunk", lines(1), [1]],
    ["emptied", "", []],
    ["replaced by a longer one", lines(7, 8, 9), [7, 8, 9]],
    ["replaced by one as long", lines(1, 5), [1, 5]],
  ])("%s", (_, content, values) => {
    const path = file(lines(1, 2));
    utimesSync(path, 1000, 1000);
    const { position } = read(path);
    writeFileSync(path, content);
    const again = read(path, position);
    expect([again.restarted, again.seen.map(([, n]) => n)]).toEqual([true, values]);
  });
});

test("a line on which the adapter throws is lost, and no other", () => {
  const seen = [];
  const record = ({ n }) => seen.push(n.toFixed());
  const [{ losses }] = followJsonl(file(lines(1, null, 3)), null, { start: () => null, record });
  expect([seen, losses]).toMatchObject([
    ["1", "3"],
    [{ reason: "failed", firstLine: 2, detail: expect.stringContaining("toFixed") }],
  ]);
});

test("a last line that will be overwritten is read again from its start", () => {
  const seen = [];
  const format = {
    start: () => null,
    record: ({ n }, _state, _report, line) => seen.push([line, n]),
    isProvisional: ({ n }) => n === "end",
  };
  const path = file(lines(1, "end"));
  const [{ position }] = followJsonl(path, null, format);
  writeFileSync(path, lines(1, 2, "end"));
  const [{ restarted }] = followJsonl(path, position, format);
  expect([restarted, seen]).toEqual([
    false,
    [
      [1, 1],
      [2, "end"],
      [2, 2],
      [3, "end"],
    ],
  ]);
});

test.each([1, 5, 1000])("a stream in chunks of %d bytes reads as its file would", (size) => {
  const bytes = Buffer.from(`${lines("é", 2)}oops\n{"n":3}`);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
  const seen = [];
  const [piece] = readJsonl(
    chunks,
    {},
    { start: () => null, record: ({ n }, _state, _report, line) => seen.push([line, n]) },
  );
  expect([seen, piece.restarted, piece.losses]).toMatchObject([
    [
      [1, "é"],
      [2, 2],
      [4, 3],
    ],
    true,
    [{ reason: "damaged", firstLine: 3 }],
  ]);
});
