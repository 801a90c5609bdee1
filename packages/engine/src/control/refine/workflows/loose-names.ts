// Spellings that are too unsure for the rules to act on, but bear out a model that has read the line.
import { groupBy } from "../../../base/collections.ts";
import { doorKey } from "../../../domain/workflow/graph.ts";

/** A typed command, or one word in backticks. */
const WRITTEN = /(?<![\w/.~}>*-])\/(\w(?:[\w:.-]{0,100}\w)?)(?![\w/-])|`(\w[\w-]{0,100})`/g;

const lastPartOf = (name: string): string => doorKey(name.split(/[:.]/).at(-1) ?? name);

/** Gives a finder of commands that a line writes under another prefix, as `/kit.plan` for `plan`, or under none. */
export function looseNamesAmong(names: readonly string[]): (line: string) => string[] {
  const exact = new Set(names.map(doorKey));
  const shortForms = names.flatMap((name) =>
    Array.from(new Set([lastPartOf(name), doorKey(name).replace(/^[^-]+-/, "")]), (short) => ({ short, name })),
  );
  const byShort = groupBy(shortForms, ({ short }) => short);
  const doorOf = (written: string): string[] => {
    const [only, other] = exact.has(doorKey(written)) ? [] : (byShort.get(lastPartOf(written)) ?? []);
    return only && !other ? [only.name] : [];
  };
  return (line) => [...line.matchAll(WRITTEN)].flatMap(([, typed, quoted]) => doorOf(typed ?? quoted ?? ""));
}
