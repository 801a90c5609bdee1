// Finds where a path that has spaces ends, and swaps its spaces and the signs beside them for marks that a name may
// hold.

const SIGNS = " '(),";
const FIRST_MARK = 0xe000;

export const MARKED_SPACE = String.fromCharCode(FIRST_MARK);
export const marked = (text: string): string =>
  text.replace(/[ '(),]/g, (sign) => String.fromCharCode(FIRST_MARK + SIGNS.indexOf(sign)));
export const unmarked = (text: string): string =>
  text.replace(/[\ue000-\ue004]/g, (mark) => SIGNS.charAt(mark.charCodeAt(0) - FIRST_MARK));

const WORD = String.raw`(?:[^\s\\/"'\x60<>|:;,()[\]{}=]|(?<=\p{L})'(?=\p{L})){1,100}`;
const LATER_WORD = String.raw`(?:\(${WORD}\)|(?![.~*$]|-\S|&&)${WORD})`;
/** A file's name ends a path, and so does a word of prose. */
const AFTER_FILE = String.raw`(?:(?<!\.[a-z]{1,5})|(?<=(?:Users|home)[\\/]{1,4}${WORD}))`;
const PROSE = "(?:a|an|and|as|at|by|for|from|in|into|is|not|on|or|then|to|was|with)[ /]";
const spaced = (gap: string): string => `${WORD}(?:${AFTER_FILE}(?:${gap}${LATER_WORD}){1,5})?`;
const GAP = `,? (?:(?!${PROSE})|(?=and \\p{Lu}))`;
const ROOT = String.raw`(?<![\p{L}\p{N}_.*\\/)\]}-])(?:file:/{0,2}|[a-z]+://file|~)?`;

const SPACED_PATH = new RegExp(
  [
    // A path in quotes ends at the quote.
    String.raw`(?<=(["'\x60]))(?:[A-Za-z]:[\\/]|\\\\|~/|/${WORD}/)[^"'\x60\n:]{0,400}(?=\1)`,
    String.raw`${ROOT}(?:[A-Za-z]:\\{1,4}|\\{2,4}(?=${WORD}\\))(?:${spaced(",? ")}\\{1,4})+`,
    `${ROOT}(?:/?[A-Za-z]:|/${WORD}|(?<=~)|/Users|/home)/(?:${spaced(GAP)}/)+`,
  ].join("|"),
  "gu",
);
/** A home is named after a person, even where nothing follows it. */
const SPACED_HOME = new RegExp(
  String.raw`(?<=[\\/](?:[Uu]sers|home)[\\/]{1,4})${WORD}(?: (?:(?:van|von|de|der|da|di|la|le) )*(?=\p{Lu})${WORD}(?!:|[^\s\\/"'\x60<>|;,()[\]{}])){0,3}`,
  "gu",
);
/** Spaces and signs that a shell has escaped with a backslash. */
const ESCAPED = /(?<=\/[^\s\\]{1,200})(?:\\[ ()'][^\s\\]*)+/g;

export const withSpacesMarked = (text: string): string =>
  text
    .replace(ESCAPED, (rest) => marked(rest.replaceAll("\\", "")))
    .replace(SPACED_PATH, marked)
    .replace(SPACED_HOME, marked);
