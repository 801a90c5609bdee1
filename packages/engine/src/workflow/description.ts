// Whether two doors' arguments describe the same piece of work.

/** Words long enough to carry meaning, cut to a stem. Chinese and Japanese have no spaces, so they give pairs of characters. */
function termsOf(args: string): Set<string> {
  const text = args.toLowerCase().replace(/(?:^|\s)--?\S+/g, " ");
  const ideographs = /[\p{sc=Han}\p{sc=Katakana}]{2,}/gu;
  const pairs = [...text.matchAll(ideographs)].flatMap(([run]) =>
    Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2)),
  );
  const words = text.replace(/[\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}]/gu, " ").match(/\p{L}{4,}/gu) ?? [];
  return new Set([...pairs, ...words.map((word) => word.replace(/s$/, "").slice(0, 6))]);
}

/** A description has several words. `4`, `--gaps` and `again` are not one. */
export function isDescription(args: string): boolean {
  const { size } = termsOf(args);
  return size >= 2 || (size === 1 && (args.replace(/(?:^|\s)--?\S+/g, " ").match(/\p{L}+/gu)?.length ?? 0) >= 2);
}

/** At least half of the shorter description's terms are in the other. */
export function isSameWork(a: string, b: string): boolean {
  const [left, right] = [termsOf(a), termsOf(b)];
  const shared = [...left].filter((term) => right.has(term)).length;
  return shared > 0 && shared * 2 >= Math.min(left.size, right.size);
}
