// Whether two doors' arguments are about the same piece of work.

const FLAGS = /(?:^|\s)--?\S+/g;
/** `PROJ-101`, `#12`, or the end of a URL. */
const TICKET = /\b[a-z][a-z\d]{1,9}-\d+\b|#(\d+)|:\/\/\S*\/([^\s/?#]+)\S*/g;
/** Katakana and Han, which are written without spaces. Hiragana is mostly grammar, and parts words as a space does. */
const IDEOGRAPHS = /[\u30a0-\u30ff\u3400-\u9fff]{2,}/g;
const WORD = /[a-z\u00c0-\u1fff\uac00-\ud7af]+/g;
const MAX_REMEMBERED = 10_000;

interface Wording {
  readonly tickets: readonly string[];
  /** Stems of the words that are long enough to carry meaning, and pairs of ideographs. One word alone gives none. */
  readonly terms: readonly string[];
}

/** Each new session's arguments are compared with those of every recent run. */
const remembered = new Map<string, Wording>();

function wordingOf(args: string): Wording {
  const known = remembered.get(args);
  if (known) return known;
  const all = args.toLowerCase().replace(FLAGS, " ");
  const tickets = Array.from(all.matchAll(TICKET), ([whole, number, last]) => number ?? last ?? whole);
  const text = all.replace(TICKET, " ");
  const pairs = (text.match(IDEOGRAPHS) ?? []).flatMap((run) =>
    Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2)),
  );
  const words = text.match(WORD) ?? [];
  const stems = words.filter((word) => word.length >= 4).map((word) => word.replace(/s$/, "").slice(0, 6));
  const wording = { tickets, terms: words.length + pairs.length > 1 ? [...new Set([...pairs, ...stems])] : [] };
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(args, wording);
  return wording;
}

/** A description has a ticket or several words. `4`, `--gaps` and `again` are not one. */
export function isDescription(args: string): boolean {
  const { tickets, terms } = wordingOf(args);
  return tickets.length > 0 || terms.length > 0;
}

/** Tickets decide; failing those, whether half of the shorter one's terms are shared. A ticket and words cannot be compared. */
export function compareWork(a: string, b: string): "same" | "other" | "unknown" {
  const [left, right] = [wordingOf(a), wordingOf(b)];
  if (left.tickets.length > 0 && right.tickets.length > 0) {
    return left.tickets.some((ticket) => right.tickets.includes(ticket)) ? "same" : "other";
  }
  const fewest = Math.min(left.terms.length, right.terms.length);
  if (fewest === 0) return "unknown";
  return left.terms.filter((term) => right.terms.includes(term)).length * 2 >= fewest ? "same" : "other";
}
