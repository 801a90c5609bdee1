// The format before JSONL: `user:` and `assistant:` lines, with marked sections in the replies.
import { readText } from "@escouade/engine/adapter";
import type { Message } from "./message.ts";

const MAX_BYTES = 256 * 2 ** 20;
const ROLE = /^(user|assistant):\s*$/;
const MARK = /^\[(Thinking|Tool call|Tool result)\]\s*(.*)$/;
const FIELD = /^(\s+)([a-z]\w*):(?: (.*))?$/;

interface NumberedMessage extends Message {
  readonly line: number;
}

interface PlainText {
  readonly messages: readonly NumberedMessage[];
  /** Where there is text that comes before any message. */
  readonly strayLine: number | undefined;
}

interface Section {
  readonly kind: string;
  readonly title: string;
  readonly line: number;
  readonly body: string[];
}

function sectionsOf(text: string): Section[] {
  let current: Section = { kind: "stray", title: "", line: 1, body: [] };
  const sections = [current];
  let isInQuery = false;
  text.split("\n").forEach((content, index) => {
    const isReply = current.kind !== "user" && current.kind !== "stray";
    // A prompt can quote a conversation.
    const opening = isInQuery ? null : (ROLE.exec(content) ?? (isReply ? MARK.exec(content) : null));
    if (opening) {
      current = { kind: opening[1] ?? "", title: opening[2] ?? "", line: index + 1, body: [] };
      sections.push(current);
      return;
    }
    current.body.push(content);
    if (current.kind === "user")
      isInQuery = (isInQuery || content.startsWith("<user_query>")) && !content.includes("</user_query>");
  });
  return sections;
}

function fieldsOf(lines: readonly string[]): Record<string, string> {
  const fields = new Map<string, string[]>();
  let value: string[] = [];
  let margin: string | undefined;
  for (const line of lines) {
    const [, indent, name, first = ""] = FIELD.exec(line) ?? [];
    margin ??= indent;
    if (name === undefined || indent !== margin || fields.has(name)) value.push(line);
    else {
      value = [first];
      fields.set(name, value);
    }
  }
  return Object.fromEntries([...fields].map(([name, parts]) => [name, parts.join("\n").trim()]));
}

function messagesOf({ kind, title, line, body }: Section, next: Section | undefined): NumberedMessage[] {
  if (kind === "stray") return [];
  if (kind === "user") return [{ role: "user", text: body.join("\n"), calls: [], line }];
  // Nothing closes a section, so the reply is taken to go on at the margin, unless a call has yet to get its result.
  const isClosed = kind === "Tool call" && next?.kind === "Tool result";
  const margin = isClosed ? -1 : kind === "assistant" ? 0 : body.findIndex((content) => /^\S/.test(content));
  const end = margin < 0 ? body.length : margin;
  const text = body.slice(end).join("\n").trim();
  const tool = kind === "Tool call" ? /^\S+/.exec(title)?.[0] : undefined;
  const messages: NumberedMessage[] = [];
  if (tool)
    messages.push({ role: "assistant", text: "", calls: [{ tool, input: fieldsOf(body.slice(0, end)) }], line });
  if (text) messages.push({ role: "assistant", text, calls: [], line: line + end + 1 });
  return messages;
}

export function readPlainText(path: string): PlainText {
  const sections = sectionsOf(readText(path, MAX_BYTES));
  const stray = sections[0]?.body.findIndex((content) => content.trim() !== "") ?? -1;
  return {
    messages: sections.flatMap((section, index) => messagesOf(section, sections[index + 1])),
    strayLine: stray < 0 ? undefined : stray + 1,
  };
}
