// oxlint-disable-next-line no-control-regex -- escape sequences are what it looks for
const ESCAPE_SEQUENCE = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b]*(?:\u0007|\u001b\\)?)/g;
const CONTROL = /[\p{Cc}\p{Zl}\p{Zp}]/gu;
const REORDERING = /[\u202a-\u202e\u2066-\u2069\u200e\u200f\u061c]/g;

/** One line of text that can neither drive a terminal nor reorder what surrounds it. */
export function printable(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, "").replace(CONTROL, " ").replace(REORDERING, "");
}
