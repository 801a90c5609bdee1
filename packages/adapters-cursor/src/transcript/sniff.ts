// Looks into a transcript ahead of reading it.
import { followJsonl } from "@escouade/engine/adapter";
import { isPlainText } from "./chat.ts";
import { type Message, messageOf } from "./message.ts";
import { readPlainText } from "./plain-text.ts";
import { promptIn } from "./prompt.ts";

/** The first answer that one of a transcript's messages gives. Of a large JSONL file, only the first piece is tried. */
export function firstIn<Answer>(path: string, ask: (message: Message) => Answer | undefined): Answer | undefined {
  let answer: Answer | undefined;
  if (isPlainText(path)) {
    for (const message of readPlainText(path).messages) answer ??= ask(message);
    return answer;
  }
  const [firstPiece] = followJsonl(path, null, {
    start: () => null,
    skim: () => (answer === undefined ? undefined : null),
    record(record) {
      const message = messageOf(record);
      if (message) answer ??= ask(message);
    },
  });
  return firstPiece && answer;
}

export function holdsConversation(path: string): boolean {
  return firstIn(path, ({ role, text }) => (role === "user" ? promptIn(text) : undefined)) !== undefined;
}
