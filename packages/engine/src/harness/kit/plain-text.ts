// Text that is pasted from a page or a word processor has characters that look like a space, or like nothing.

const BLANK = /[\p{Zs}\p{Zl}\p{Zp}\u0085\u2800\u3164\uffa0]/gu;

/** Each match is one code unit. The two joiners stay after other scripts and in emoji, whose spelling needs them. */
export const INVISIBLE =
  /[\u00ad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff]|\u034f|(?<![\u0370-\u1fff\u2070-\ufefe])(?:\u200c|\u200d)/g;

/** The text as a person sees it, line for line. Rules are read from this. */
export const plainText = (text: string): string =>
  /[\u0080-\uffff]/.test(text) ? text.replace(INVISIBLE, "").replace(BLANK, " ").replaceAll("\u2011", "-") : text;
