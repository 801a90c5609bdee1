import type { Input } from "./command.ts";
import { UsageError } from "./usage-error.ts";

/** A flag's number, which must be above 0. */
export function amountOf(input: Input, flag: string): number | undefined {
  const text = input.value(flag);
  if (text === undefined) return undefined;
  const amount = /^(?:\d{1,9}|\d{0,9}\.\d+)$/.test(text) ? Number(text) : 0;
  if (amount > 0) return amount;
  const unit = flag.endsWith("-usd") ? "dollars" : "a number";
  throw new UsageError(`--${flag} takes ${unit} above 0, such as 5 or 0.50, not "${text}".`);
}
