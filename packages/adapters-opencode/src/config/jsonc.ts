// JSON with comments and trailing commas, which OpenCode accepts under either suffix.
import { type JsonObject, parseObject } from "@escouade/engine/adapter";

// Strings are matched so as to be skipped. What is never closed runs to the end, so that no text is scanned twice.
const STRING_OR_COMMENT = /("(?:[^"\\]|\\[^])*"?)|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const STRING_OR_LAST_COMMA = /("(?:[^"\\]|\\[^])*"?)|,(?=\s*[}\]])/g;

export const parseJsonc = (text: string): JsonObject | undefined =>
  parseObject(text.replace(STRING_OR_COMMENT, "$1 ").replace(STRING_OR_LAST_COMMA, "$1"));
