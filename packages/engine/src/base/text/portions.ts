// Takes as much of a text, or of several, as there is room for.

/** A tool's answer is sent twice, and holds more than messages. */
const MAIL_BYTES = 10_000;
/** Stands for the lines around a message, which say who sent it. */
const FRAME_BYTES = 200;

/** The start of a text, never with half of a character, which some readers of JSON refuse. */
export const headOf = (text: string, length: number): string =>
  text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");

/** The first messages that one tool's answer can carry, and at least one. The rest wait for the next. */
export function mailForOneAnswer<Message extends { readonly text: string }>(mail: readonly Message[]): Message[] {
  const encoder = new TextEncoder();
  let bytes = 0;
  const over = mail.findIndex(
    ({ text }) => (bytes += encoder.encode(JSON.stringify(text)).length + FRAME_BYTES) > MAIL_BYTES,
  );
  return over < 0 ? [...mail] : mail.slice(0, Math.max(1, over));
}
