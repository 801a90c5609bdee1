// Finds where JSON values end, without decoding them.
const QUOTE = 0x22;
const FOUR_QUOTES = 0x22222222;
const BACKSLASH = 0x5c;
const OPENING_BRACE = 0x7b;
export const CLOSING_BRACE = 0x7d;

/** Lines come from one buffer after another, and a view costs too much to make for each. */
let viewed: { readonly bytes: Buffer; readonly words: DataView } | undefined;

/** The index of the quote that ends the string whose text starts at `from`, or -1. */
export function closingQuote(bytes: Buffer, from: number, end: number): number {
  if (viewed?.bytes !== bytes) viewed = { bytes, words: new DataView(bytes.buffer, bytes.byteOffset) };
  const { words } = viewed;
  for (let index = from; index < end; index++) {
    // Four bytes at a time while none is a quote: the sum has a high bit set only if one of them is.
    for (; index + 4 < end; index += 4) {
      const word = words.getInt32(index, true) ^ FOUR_QUOTES;
      if (((word - 0x01010101) & ~word & 0x80808080) !== 0) break;
    }
    if (bytes[index] !== QUOTE) continue;
    let escapes = 0;
    while (bytes[index - escapes - 1] === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return index;
  }
  return -1;
}

/** Whether the bytes are exactly one object, going by its braces and strings. */
export function isOneObject(bytes: Buffer, from: number, end: number): boolean {
  let depth = 0;
  for (let index = from; index < end; index++) {
    const byte = bytes[index];
    if (byte === QUOTE) {
      index = closingQuote(bytes, index + 1, end);
      if (index < 0) return false;
    } else if (byte === OPENING_BRACE) depth++;
    else if (byte === CLOSING_BRACE && --depth === 0) return index === end - 1;
  }
  return false;
}
