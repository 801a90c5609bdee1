/** Control characters that JSON leaves as they are, and that a terminal would act on. */
const UNESCAPED_CONTROL = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/** A large value whose JSON text is at hand already, and need not be parsed to be printed. */
export class Serialised {
  readonly text: () => string;

  constructor(text: () => string) {
    this.text = text;
  }

  toJSON(): unknown {
    return JSON.parse(this.text());
  }
}

export const jsonText = (value: unknown, indent?: number): string =>
  (value instanceof Serialised && indent === undefined ? value.text() : JSON.stringify(value, null, indent)).replace(
    UNESCAPED_CONTROL,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
