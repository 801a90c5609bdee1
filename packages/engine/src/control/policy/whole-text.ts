// The text that a person reads before an approval: the whole action on one line, with only secrets hidden.
import { MASK, maskSecrets } from "../../base/text/secrets.ts";

/** These are shown as escapes: printing would drop an escape sequence with its content, which the shell still runs. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/**
 * The stretches between the signs that start another command. Each is masked apart, since the mask for `token=…`
 * would cover `;rm` or `$(rm x)` too. A quoted value with no space and no substitution is not divided.
 */
const STRETCH = /(?:[=:]'[^'\s]{0,200}'|[=:]"[^"\s`(]{0,200}"|[^;&|<>()`])+/g;

/** Listings mask their texts again. A mask that would then run on into the next command is ended with a space. */
function maskStretch(stretch: string): string {
  const masked = maskSecrets(stretch);
  if (maskSecrets(`${masked};`).endsWith(";")) return masked;
  return masked.endsWith(MASK) ? `${masked} ` : `${masked}${MASK} `;
}

export const wholeText = (text: string): string =>
  text
    .replace(STRETCH, maskStretch)
    .trim()
    .replace(/(?:\r?\n)+/g, " ⏎ ")
    .replace(/[ \t]+/g, " ")
    .replace(UNSEEN, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
