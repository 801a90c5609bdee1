// The only forms in which a conversation's text may be kept.
import { digest } from "./hash.ts";
import { printable } from "./printable.ts";
import { maskSecrets } from "./secrets.ts";

const EXCERPT_LENGTH = 120;
/** Masking looks past the cut, so that a secret which straddles it is still recognised. */
const MASKED_LENGTH = 600;

/** The first line of a text, short, printable and with its secrets masked. Undefined if nothing is left. */
export function excerpt(text: string | undefined): string | undefined {
  const line =
    text
      ?.trimStart()
      .slice(0, MASKED_LENGTH)
      .split(/[\r\n]/, 1)[0] ?? "";
  const clean = maskSecrets(printable(line)).replace(/\s+/g, " ").trim();
  if (clean.length <= EXCERPT_LENGTH) return clean || undefined;
  return `${clean.slice(0, EXCERPT_LENGTH - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Equal for texts that differ only in white space, and of no use for getting the text back. */
export function fingerprint(text: string): string {
  return digest(text.trim().replace(/\s+/g, " "));
}

/** Programs whose first argument names an action. Any other's could be the user's text. */
const HAS_ACTIONS =
  /^(?:npm|pnpm|yarn|bun|npx|deno|git|gh|cargo|go|make|just|mvn|gradlew?|dotnet|docker|kubectl|uv|poetry|pip|bundle|mix|swift)$/;

/** What a shell command runs, such as `npm test`, without its arguments. */
export function programOf(command: string): string | undefined {
  const words = command
    .slice(0, MASKED_LENGTH)
    .replace(/^\s*(?:cd\s+(?:"[^"]*"|\S+)\s*(?:&&|;)\s*)?(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"']*)\s+)*/, "")
    .split(/\s+/, 3);
  const program = words[0]?.split("/").at(-1) ?? "";
  if (!/^[a-z][\w.+-]{0,19}$/.test(program)) return undefined;
  const count = !HAS_ACTIONS.test(program) ? 0 : words[1] === "run" ? 2 : 1;
  const actions = words.slice(1, 1 + count);
  const plain = actions.findIndex((word) => !/^[a-z][a-z:-]{0,19}$/.test(word));
  return [program, ...(plain < 0 ? actions : actions.slice(0, plain))].join(" ");
}

/** Whether a reply ends on a question: a question mark in its last paragraph, code and links aside. */
export function asksQuestion(reply: string): boolean {
  const paragraph =
    reply
      .trimEnd()
      .slice(-2000)
      .split(/\n\s*\n/)
      .at(-1) ?? "";
  return /[?？؟]/.test(paragraph) && /[?？؟]/.test(paragraph.replace(/```[^]*?(?:```|$)|`[^`]*`|:\/\/\S+/g, ""));
}
