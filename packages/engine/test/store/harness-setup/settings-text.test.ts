import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, withoutValue, withValue } from "../../../src/store/harness-setup/json-text.ts";
import { withTable } from "../../../src/store/harness-setup/toml-text.ts";

const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " /* a, } */ ", " // b, ]\n", "\n\n// c\n  ");
const member = fc.tuple(gap, fc.constantFrom("1", '"}, //"', "[ 1,2 ]", "{\n}", "1e400"), gap);
/** An object with at least one member, laid out in any way. */
const document = fc
  .tuple(gap, fc.array(member, { minLength: 1, maxLength: 4 }), fc.option(gap, { nil: undefined }), gap)
  .map(([head, members, afterComma, tail]) => {
    const inside = members.map(([before, value, after], index) => `${before}"k${index}": ${value}${after}`).join(",");
    return `${head}{${inside}${afterComma === undefined ? "" : `,${afterComma}`}}${tail}`;
  });
const plain = (text) => structuredClone(parseJson(text));
const commentsIn = (text) => text.match(/\/\* a|\/\/ [bc]/g);

test("a value that is added and removed leaves any JSON as it was", () => {
  fc.assert(
    fc.property(document, (text) => {
      const edited = withValue(text, ["ours", 0], { a: [1] });
      expect(plain(edited)).toEqual({ ...plain(text), ours: [{ a: [1] }] });
      expect(withoutValue(edited, ["ours"])).toBe(text);
    }),
    { numRuns: 2000 },
  );
});

test("removing any member keeps the others, and every comment", () => {
  fc.assert(
    fc.property(document, fc.nat(3), (text, index) => {
      const edited = withoutValue(text, [`k${index}`]);
      expect(plain(edited)).toEqual({ ...plain(text), [`k${index}`]: undefined });
      expect(commentsIn(edited)).toEqual(commentsIn(text));
    }),
    { numRuns: 2000 },
  );
});

test("of a key that is written twice, the one that counts is edited", () => {
  expect(withValue('{"a":[1],"a":[2]}', ["a", 1], 3)).toBe('{"a":[1],"a":[2, 3]}');
});

test("a TOML edit that would reach into a string is refused", () => {
  const text = 'prompt = """\n[servers.ours]\nmine\n[other]\n"""\n\n[servers.ours]\ncommand = "x"\n';
  expect(() => withTable(text, "servers", "ours", undefined)).toThrow("are not written as");
});
