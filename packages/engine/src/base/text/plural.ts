/** Digits are grouped by hand, since `toLocaleString` takes longer to start than a warm replay can spare. */
export const withCommas = (digits: string): string =>
  digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, ","));

export const plural = (count: number, noun: string): string =>
  `${withCommas(String(count))} ${noun}${count === 1 ? "" : "s"}`;
