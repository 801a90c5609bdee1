/** The command line is wrong, which is exit status 2. */
export class UsageError extends Error {}

function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const letter of a) {
    const above = row;
    row = [(above[0] ?? 0) + 1];
    for (let index = 0; index < b.length; index++) {
      const swap = (above[index] ?? 0) + Number(letter !== b[index]);
      row.push(Math.min(swap, (above[index + 1] ?? 0) + 1, (row[index] ?? 0) + 1));
    }
  }
  return row[b.length] ?? 0;
}

/** " Did you mean …?", if one of the choices is close. */
export function didYouMean(word: string, choices: readonly string[]): string {
  const typed = word.slice(0, 40);
  const [closest] = choices.toSorted((a, b) => distance(typed, a) - distance(typed, b));
  return closest !== undefined && distance(typed, closest) <= 2 ? ` Did you mean ${closest}?` : "";
}

export function unknownChoice(noun: string, word: string, choices: readonly string[]): UsageError {
  const hint = didYouMean(word, choices) || ` Choose from ${choices.join(", ")}.`;
  return new UsageError(`Unknown ${noun} "${word}".${hint}`);
}
