// A view that is drawn again and again in the same place.
const ENTER = "\u001b[?1049h\u001b[?25l";
const LEAVE = "\u001b[?25h\u001b[?1049l";
const HOME = "\u001b[H";
const CLEAR_LINE = "\u001b[2K";
const CLEAR_REST = "\u001b[J";

/** Uses the terminal's second screen, so that what was there comes back at the end. */
export class Display {
  readonly #stream: NodeJS.WriteStream;
  #drawn: string | undefined;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  draw(lines: readonly string[]): void {
    const text = lines.map((line) => CLEAR_LINE + line).join("\r\n");
    if (text === this.#drawn) return;
    this.#stream.write(`${this.#drawn === undefined ? ENTER : ""}${HOME}${text}\r\n${CLEAR_REST}`);
    this.#drawn = text;
  }

  /** A terminal that was resized has moved or cut what was drawn, so the same text must be drawn again. */
  forget(): void {
    if (this.#drawn !== undefined) this.#drawn = "";
  }

  close(): void {
    if (this.#drawn !== undefined) this.#stream.write(LEAVE);
    this.#drawn = undefined;
  }
}
