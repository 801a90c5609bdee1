import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RUNS } from "../../../../../test/support/mutations.ts";
import { scratch } from "../../../../../test/support/scratch.ts";
import { KEYS, leaksIn, SECRETS } from "../../../../../test/support/secrets.ts";
import { outputTail } from "../../../src/base/text/output-tail.ts";
import { maskKeys, maskSecrets } from "../../../src/base/text/secrets.ts";
import { AgentLog } from "../../../src/control/agents/agent-log.ts";

const COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8";
const ALL = Object.values(SECRETS)
  .map(({ text }) => `Use ${text}\nand go on.\n`)
  .join("");

test.each(Object.entries(SECRETS))("%s is masked in a command's output, in colour too", (kind, { text }) => {
  expect(leaksIn(text)).toEqual([kind]);
  for (const shown of [text, `\u001b[31m${text}\u001b[0m`]) {
    const output = outputTail(`Got ${shown}\n1 test failed.`);
    expect(leaksIn(output)).toEqual([]);
    expect(output).toMatch(/^Got .*\[secret\].*\n1 test failed\.$/);
  }
});

test.each([
  `commit ${COMMIT} (HEAD -> main)`,
  `HEAD_SHA=${COMMIT}`,
  `https://git.example.test/Shop/web/commit/${COMMIT}`,
  "/Users/Dev/Projects/Shop2/src/components/CartTotal/index.ts",
  "Unexpected token:\nexport default",
])("%j is no secret", (text) => {
  expect(outputTail(text)).toBe(text);
});

test("forty digits that are called a key are one", () => {
  expect(maskSecrets(`APP_KEY=${COMMIT} token: ${COMMIT}`)).toBe("APP_KEY=[secret] token: [secret]");
});

test("a file's name loses a key, and nothing else", () => {
  expect(maskKeys(`keys/${KEYS.GitHub.text}.txt`)).toBe("keys/[secret].txt");
  for (const name of ["db/pk_orders_by_customer_2.sql", `cache/${COMMIT}0`, "token=1.md"])
    expect(maskKeys(name)).toBe(name);
});

test("an agent's log is masked on disk, however its words are cut into pieces", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 90 }), (size) => {
      const path = join(scratch(), "log");
      const log = new AgentLog(path);
      for (let at = 0; at < ALL.length; at += size) log.stream("says", ALL.slice(at, at + size));
      log.close();
      expect(readFileSync(path, "utf8").replace(/^\n\S+ says: /, "")).toBe(maskSecrets(ALL));
    }),
    { numRuns: 15 },
  );
});

test("masking ends on a long run of anything", () => {
  for (const unit of [...RUNS, "eyJ-", "curl ", "://a:", "token=", "aB"])
    expect(maskSecrets(`${unit.repeat(2 ** 19 / unit.length)}\n\nDone.`)).toMatch(/Done\.$/);
});
