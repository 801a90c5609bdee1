// The patterns of `allow` and `gates`. Unlike in a glob, `*` here also matches slashes and spaces.

export function fits(text: string, pattern: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.slice(at).endsWith(last);
}

/** The first pattern that matches a whole name, or its first words. */
export const patternFor = (names: readonly string[], patterns: readonly string[]): string | undefined =>
  patterns.find((pattern) => {
    const words = pattern.trim().replace(/\s+/g, " ");
    return names.some((name) => fits(name, words) || fits(name, `${words} *`));
  });
