// What a line of a hand-kept log or inbox says. It is prose, so only plain wordings count.

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const CARDINALS = ["one", "two", "three", "four", "five"];
const NUMBER = `\\d{1,2}|${CARDINALS.join("|")}`;
const ORDINAL = `${ORDINALS.join("|")}|\\d{1,2}(?:st|nd|rd|th)`;

const pattern = (...ways: string[]): RegExp => new RegExp(`\\b(?:${ways.join("|")})`, "gi");

const STRIKE = pattern(
  `(${ORDINAL}) (?:strike|failure|failed attempt)\\b`,
  `strikes?[ :#(-]{0,3}(?:no\\. ?)?(${NUMBER})\\b`,
  `attempt #?(${NUMBER})\\b[^;.]{0,40}\\bfailed`,
  `(${ORDINAL}) (?:attempt|try)\\b[^;.]{0,40}\\bfailed`,
  `failed\\b[^;.]{0,40}?\\b(?:attempt #?(${NUMBER})|(${ORDINAL}) (?:attempt|time))\\b`,
  "strike(?= ?[—–:;,(]| -| (?:on|for|against|recorded)\\b|$)",
);
const NEW_APPROACH = "(?:new|different|another|other|fresh|alternative) (?:approach|spec|plan|strategy|model)";
const REMEDY = pattern(
  NEW_APPROACH,
  "re-?(?:plan|spec|scop|assign|own)\\w*",
  "(?:rotat|escalat)(?:e|ed|ing|ion)\\b",
  "(?:chang|revis|narrow|simplifi|rewr[io]t|clarifi|amend|updat)\\w* (?:\\S+ ){0,2}?(?:task|spec|approach|model|T\\d+)\\b",
  "(?:task|spec|approach|model|T\\d+) (?:was |is )?(?:changed|revised|narrowed|simplified|rewritten|clarified|amended|split)\\b",
  "split T\\d+|switch(?:ed|ing)? (?:\\S+ )?to\\b|instead\\b(?! of)|planned for\\b|strikes? (?:count )?(?:cleared|reset)",
);
const RETRY = pattern(
  "retr(?:y|ying|ies|ied)(?= ?[,;.—–(]|$| (?:T\\d|with|the same|same|it|once|again|as|unchanged)\\b| T\\d)",
  "(?:third|3rd) (?:identical )?(?:attempt|try)\\b|attempt #?3\\b",
  "(?:try|trying|tries|tried|starting|attempting)\\b[^;.]{0,40}\\b(?:again|once more)\\b",
  "one more (?:try|attempt|go)\\b",
);
const NEGATED =
  /(?:\b(?:no|not|never|without|avoid\w*|stop\w*|refus\w+|instead of|rather than)|n['’]t)\b[^;.,—–]{0,24}$/i;
const PENDING_BEFORE = /\b(?:needs?|await\w*|request\w*|suggest\w*|should|must|consider\w*|before)\b[^;.,—–]{0,16}$/i;
const PENDING_AFTER = /^\W{0,2}(?:is )?(?:needed|required|due|pending|skipped|requested)\b|^\?/i;
const LOOKS_BACK = /\b(?:after|following|despite|since|at|because of|due to|resolved:?|cleared)\b[^;.,—–]{0,24}$/i;

/** The first wording that is neither denied nor only called for. */
function affirmed(text: string, wording: RegExp): RegExpExecArray | undefined {
  return [...text.matchAll(wording)].find(({ index, 0: { length } }) => {
    const before = text.slice(Math.max(0, index - 60), index);
    return !NEGATED.test(before) && !PENDING_BEFORE.test(before) && !PENDING_AFTER.test(text.slice(index + length));
  });
}

export interface StrikePhrase {
  /** Where in the line the phrase begins. */
  readonly index: number;
  /** The strike's number, if the line gives one. */
  readonly number: number | null;
  readonly reason: string;
  /** Whether the attempt that failed was a new approach. */
  readonly isNewApproach: boolean;
}

export function strikeIn(text: string): StrikePhrase | undefined {
  const found = affirmed(text, STRIKE);
  if (!found || LOOKS_BACK.test(text.slice(0, found.index)) || /^state resolved\b/i.test(text)) return undefined;
  const { index } = found;
  const remedy = affirmed(text, REMEDY);
  const isNewApproach = affirmed(text, pattern(`${NEW_APPROACH}[^;]*\\bfailed`)) !== undefined;
  // The strike that a change of plan gives as its reason is an old one.
  if (remedy && remedy.index < index && !isNewApproach) return undefined;
  const word = found.slice(1).find(Boolean)?.toLowerCase() ?? "";
  const number = Number.parseInt(word, 10) || Math.max(ORDINALS.indexOf(word), CARDINALS.indexOf(word)) + 1 || null;
  const reason = /(?:[—–:]| --?) ?(\S.*)$/.exec(text.slice(index + found[0].length))?.[1] ?? text;
  return { index, number, reason, isNewApproach };
}

export const changesPlan = (text: string): boolean => affirmed(text, REMEDY) !== undefined;

export const triesAgain = (text: string): boolean => affirmed(text, RETRY) !== undefined;

const DEPARTURE = pattern("(?:retired|retiring|rotated|replaced)\\b");
export const tellsDeparture = (text: string): boolean => affirmed(text, DEPARTURE) !== undefined;

const ABORT = pattern(
  "(?<=^\\W{0,4}(?:outcome\\W{1,4})?)(?:aborted|aborting|abandoned|cancell?ed)(?=\\W*$| ?[,;:.—–(*-]| (?:after|at|by|because|with|on)\\b)",
  "(?:mission|squad) (?:was |is )?(?:aborted|abandoned|cancell?ed|called off)\\b",
  "(?:abort|abandon)(?:ed|ing)? (?:the )?(?:mission|squad)\\b",
  "as an abort\\b",
);
export const tellsAbort = (text: string): boolean => affirmed(text, ABORT) !== undefined;

const DISSOLVE = pattern(
  "^dissolv(?:ed|ing)\\b",
  "(?:mission|squad) (?:is )?dissolved\\b",
  "dissolv(?:ed|ing) (?:the )?squad\\b",
);
export const tellsDissolve = (text: string): boolean => affirmed(text, DISSOLVE) !== undefined;

/** Names and ids, in lower case, with where each is. `mason-v2` and `mason's` both name mason. */
export function wordsIn(text: string): { readonly word: string; readonly index: number }[] {
  return Array.from(text.matchAll(/[\p{L}\p{N}_]+(?:[-@][\p{L}\p{N}_]+)*/gu), ({ 0: word, index }) => ({
    word: word.toLowerCase().replace(/-v\d+$/, ""),
    index,
  }));
}

export function mentions(text: string, name: string): boolean {
  const wanted = name.toLowerCase();
  return (
    text.toLowerCase().includes(wanted) && (/[^\w@-]/.test(name) || wordsIn(text).some(({ word }) => word === wanted))
  );
}
