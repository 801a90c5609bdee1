import { asText } from "@escouade/engine/adapter";

/** What stands in the first `<name>` of a message that the harness composed. */
export function tag(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${name}>`, start);
  return end < 0 ? undefined : asText(text.slice(start + name.length + 2, end).trim());
}
