// The only forms in which a conversation's text may be kept.

import { digest } from "./hash.ts";
import { headOf } from "./portions.ts";
import { printable } from "./printable.ts";
import { maskSecrets } from "./secrets.ts";

const EXCERPT_LENGTH = 120;
/** Masking looks past the cut, so that a secret which straddles it is still recognised. */
const MASKED_LENGTH = 600;

/** The first line of a text, short, printable and with its secrets masked. Undefined if nothing is left. */
export function excerpt(text: string | undefined): string | undefined {
  const line =
    text
      ?.trimStart()
      .slice(0, MASKED_LENGTH)
      .split(/[\r\n]/, 1)[0] ?? "";
  return shortened(line, EXCERPT_LENGTH);
}

/** The start of a text on one line, made as an excerpt is. It is for showing, and too long to be kept. */
export function openingOf(text: string, length: number): string | undefined {
  const start = text.trimStart().slice(0, length + MASKED_LENGTH);
  // Some secrets are known by their lines, so they are masked before the lines are joined, too.
  return shortened(maskSecrets(start).replace(/\s+/g, " "), length);
}

function shortened(line: string, length: number): string | undefined {
  const clean = maskSecrets(printable(line)).replace(/\s+/g, " ").trim();
  if (clean.length <= length) return clean || undefined;
  return `${headOf(clean, length - 1)}…`;
}

/** A hash that is equal for texts that differ only in white space. The text cannot be had back from it. */
export function fingerprint(text: string): string {
  return digest(text.trim().replace(/\s+/g, " "));
}
