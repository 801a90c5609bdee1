/** A 52-bit hash that is the same on every machine. It tells texts apart; it is not cryptographic. */
export function hash(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x7f4a7c15;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high + unit, 0x2c1b3c6d);
    high ^= high >>> 15;
  }
  return (scramble(high ^ scramble(low)) >>> 12) * 2 ** 32 + (scramble(low + high) >>> 0);
}

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x45d9f3b);
  const twice = Math.imul(once ^ (once >>> 16), 0x45d9f3b);
  return twice ^ (twice >>> 16);
}

/** The hash as 13 hexadecimal digits. */
export function digest(text: string): string {
  const value = hash(text);
  // The number is written in two halves, since one this large is slow to write out.
  const half = (part: number, digits: number): string => part.toString(16).padStart(digits, "0");
  return half(Math.floor(value / 2 ** 24), 7) + half(value % 2 ** 24, 6);
}
