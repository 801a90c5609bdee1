// Whether two doors' arguments describe the same piece of work.

const FLAGS = /(?:^|\s)--?\S+/g;
/** Katakana and Han, which are written without spaces. Hiragana is mostly grammar, and parts words as a space does. */
const IDEOGRAPHS = /[\u30a0-\u30ff\u3400-\u9fff]{2,}/g;
const WORD = /[a-z\u00c0-\u1fff\uac00-\ud7af]+/g;
const MAX_REMEMBERED = 10_000;

interface Wording {
  /** Stems of the words that are long enough to carry meaning, and pairs of ideographs. */
  readonly terms: readonly string[];
  readonly words: number;
}

/** Each new session's arguments are compared with those of every recent run. */
const remembered = new Map<string, Wording>();

function wordingOf(args: string): Wording {
  const known = remembered.get(args);
  if (known) return known;
  const text = args.toLowerCase().replace(FLAGS, " ");
  const pairs = (text.match(IDEOGRAPHS) ?? []).flatMap((run) =>
    Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2)),
  );
  const words = text.match(WORD) ?? [];
  const stems = words.filter((word) => word.length >= 4).map((word) => word.replace(/s$/, "").slice(0, 6));
  const wording = { terms: [...new Set([...pairs, ...stems])], words: words.length + pairs.length };
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(args, wording);
  return wording;
}

/** A description has several words. `4`, `--gaps` and `again` are not one. */
export function isDescription(args: string): boolean {
  const { terms, words } = wordingOf(args);
  return terms.length > 0 && words > 1;
}

/** At least half of the shorter description's terms are in the other. */
export function isSameWork(a: string, b: string): boolean {
  const [left, right] = [wordingOf(a).terms, wordingOf(b).terms];
  const shared = left.filter((term) => right.includes(term)).length;
  return shared > 0 && shared * 2 >= Math.min(left.length, right.length);
}
