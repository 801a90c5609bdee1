// What a charter's `OWN:` line gives a teammate, as globs. A model writes it, so paths come mixed with prose.
import { linesOf } from "../../../project-files/registry/lines.ts";

interface Ownership {
  readonly globs: readonly string[];
  /** Items that mean something which no glob can say. */
  readonly unread: readonly string[];
}

const MAX_GLOB_LENGTH = 500;
const OWN = /^[\s>*_`+•-]*OWNS?[*_`]*\s*:(?:\*\*(?=\s|$))?(.*)$/i;
const NEXT_LABEL = /^\s*(?:#|```|$)|^[\s>*_`+•-]*[A-Z][A-Za-z -]{2,20}[*_`]*:(?![\\/])/;
const NOTHING = /^\W*(?:nothing|none|no|n\/a|read[- ]only)(?![\w./-]*[./]\w)\b/i;
const EXCEPTION = /\b(?:except|excluding|other than|apart from|but not|minus)\s|\(not\s/i;
/** The registry's own files, which every teammate may write. */
const REGISTRY = /^(?:\.escouade|handoffs|charters)(?:\/|$)|^(?:inbox|msg-log|log|tasks|roster|mission)\.md$/;
const isPath = (word: string): boolean =>
  /[*/]|\.\w/.test(word) && !/^(?:e\.g|i\.e|and\/or|n\/a|read\/write)$/i.test(word);

function globOf(word: string): string {
  const path = word.replace(/\\(?=[\w.]|\*\*)/g, "/").replace(/^(?:\.\/)+/, "");
  return path.endsWith("/") ? `${path}**` : path;
}

/** A comma inside braces or brackets ends no item. */
const itemsOf = (text: string): string[] => text.match(/(?:\{[^{}]*\}|\([^()]*\)|`[^`]*`|[^,;·\n])+/g) ?? [];

export function ownedIn(text: string): Ownership {
  const globs: string[] = [];
  const unread: string[] = [];
  for (const line of NOTHING.test(text) ? [] : text.split("\n")) {
    const items = itemsOf(line.replace(/^\s*[-*+•]\s+/, "").split(/\s[—–]\s|\s--?\s/)[0] ?? "");
    // An exception may apply to any item before it, so the whole line is left unread.
    if (EXCEPTION.test(line)) unread.push(line.trim());
    else
      for (const item of items) {
        if (/^\s*(?:not|never|reads?|do not)\s/i.test(item)) break;
        const plain = item.replace(/(?:^|\s)\([^()]*\)(?!\/)/g, " ");
        const words = (plain.match(/`[^`]+`|(?:\{[^{}]*\}|[^\s`])+/g) ?? []).map((word) =>
          word.replace(/^[`"']|[`"']?[.:]?$/g, "").replace(/, /g, ","),
        );
        const paths =
          words.length === 1 ? words.filter((word) => !/^(?:etc|[—–-]*)$/.test(word)) : words.filter(isPath);
        if (paths.length === 0 && words.length > 1) unread.push(item.trim());
        globs.push(...paths.filter(({ length }) => length <= MAX_GLOB_LENGTH).map(globOf));
      }
  }
  return { globs: globs.filter((glob) => !REGISTRY.test(glob)), unread };
}

/** Undefined if the charter has no `OWN:` line. The list may go on over the lines below it. */
export function ownedByCharter(charter: string): (Ownership & { readonly line: number }) | undefined {
  const lines = linesOf(charter);
  const first = lines.findIndex((line) => OWN.test(line));
  if (first < 0) return undefined;
  const rest = lines.slice(first + 1);
  const end = rest.findIndex((line) => NEXT_LABEL.test(line) || !/^(?:\s|[-*+•]\s)/.test(line));
  const list = [OWN.exec(lines[first] ?? "")?.[1] ?? "", ...rest.slice(0, end < 0 ? undefined : end)];
  return { ...ownedIn(list.join("\n").trim()), line: first + 1 };
}
