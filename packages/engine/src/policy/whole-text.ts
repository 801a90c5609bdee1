// What a person reads before an approval: all of it, on one line, with nothing hidden but secrets.
import { maskSecrets } from "../excerpt/secrets.ts";

/** Printing drops an escape sequence with all that it holds, and the shell does not. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/**
 * The stretches between the signs that start another command. Each is masked apart, since the mask for `token=…`
 * would cover `;rm` or `$(rm x)` too. A quoted value with no space and no substitution is not divided.
 */
const STRETCH = /(?:[=:]'[^'\s]{0,200}'|[=:]"[^"\s`(]{0,200}"|[^;&|<>()`])+/g;

export const wholeText = (text: string): string =>
  text
    .replace(STRETCH, (stretch) => maskSecrets(stretch))
    .trim()
    .replace(/(?:\r?\n)+/g, " ⏎ ")
    .replace(/[ \t]+/g, " ")
    .replace(UNSEEN, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
