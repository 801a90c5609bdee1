import { stripVTControlCharacters } from "node:util";
import { maskSecrets } from "./secrets.ts";

const KEPT_LENGTH = 8000;
/** More is read than is kept, so that a secret is masked whole even where the cut falls inside it. */
export const TAIL_READ_LENGTH = 2 * KEPT_LENGTH;

/** The end of what a program wrote, fit to be stored. */
export const outputTail = (output: string): string =>
  maskSecrets(stripVTControlCharacters(output.slice(-TAIL_READ_LENGTH)))
    .slice(-KEPT_LENGTH)
    .trim();
