// Tells a program's options from its operands. `util.parseArgs` cannot stop at the first operand, as wrappers do.
import type { Word } from "./words.ts";

interface Arguments {
  readonly operands: readonly Word[];
  /** `has` and `valuesOf` take option names separated by spaces, as in `-n --dry-run`. */
  has(names: string): boolean;
  valuesOf(names: string): Word[];
}

const isOption = (word: Word | undefined): boolean => word !== undefined && /^[-+]./s.test(word.text);

/** `valued` names the options that take a value. With `until`, all from the first operand on is an operand. */
export function argumentsOf(words: readonly Word[], valued = "", until?: "first operand"): Arguments {
  const takesValue = new Set(valued.split(" "));
  const options: { name: string; value: Word | undefined }[] = [];
  const operands: Word[] = [];
  const rest = words.values();
  for (const word of rest) {
    const { text, kind } = word;
    if (text === "--") operands.push(...rest);
    else if (!/^-./s.test(text)) operands.push(word, ...(until ? rest : []));
    else if (text.startsWith("--")) {
      const [name = text] = text.split("=", 1);
      const inline = name === text ? undefined : { text: text.slice(name.length + 1), kind };
      options.push({ name, value: inline ?? (takesValue.has(name) ? rest.next().value : undefined) });
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = `-${text[at]}`;
        const inline = { text: text.slice(at + 1), kind };
        options.push({ name, value: takesValue.has(name) ? (inline.text ? inline : rest.next().value) : undefined });
        if (takesValue.has(name)) break;
      }
    }
  }
  const named = (names: string) => options.filter(({ name }) => names.split(" ").includes(name));
  return {
    operands,
    has: (names) => named(names).length > 0,
    valuesOf: (names) => named(names).flatMap(({ value }) => value ?? []),
  };
}

/**
 * Returns the words after a sub-command such as `npm publish` or `gem push|yank`, or undefined if it is not there. The
 * program's options are not known here, so a word that follows an option may be its value or the verb.
 */
export function afterVerbs(words: readonly Word[], verbs: string): readonly Word[] | undefined {
  const [verb = "", ...later] = verbs.split(" ");
  for (const [at, word] of words.entries()) {
    if (isOption(word)) continue;
    const before = words[at - 1];
    const mayBeValue = isOption(before) && !/=|^\+/.test(before?.text ?? "") && at < words.length - 1;
    // A computed word could turn out to be any verb.
    if (word.kind === "literal" ? verb.split("|").includes(word.text) : !mayBeValue)
      return later.length === 0 ? words.slice(at + 1) : afterVerbs(words.slice(at + 1), later.join(" "));
    if (!mayBeValue) break;
  }
  return undefined;
}
