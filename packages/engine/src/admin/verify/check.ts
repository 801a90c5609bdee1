export interface Flaw {
  readonly message: string;
  readonly fix: string;
}

export interface Checked {
  /** How many things were looked at. */
  readonly checked: number;
  readonly flaws: readonly Flaw[];
}

export const RESCUE =
  "Save what is readable with `escouade export --rescue FILE`, move the journal aside and keep it, then `escouade import FILE`.";

export const damage = (checked: number, messages: readonly string[]): Checked => ({
  checked,
  flaws: messages.map((message) => ({ message, fix: RESCUE })),
});
