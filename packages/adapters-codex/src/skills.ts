// A person names a skill as `$name`, anywhere in a prompt. The model has no skill tool, and reads the file.
import { excerpt } from "@escouade/engine/adapter";

const MAX_MENTIONS = 16;
/** `$name` or the picker's `[$name](path)`. Names in capitals are shell variables, and `$5` is money. */
const MENTION = /(?<![\w$])\[?\$(?![A-Z\d_]+\b(?!-))(\w(?:[\w:.-]{0,78}\w)?)(?:\]\([^)\n]{0,500}\))?/g;
const READER = /^\s*\(?(?:\S*\/)?(?:cat|sed(?!.*\s(?:-\w*i|--in-place))|head|nl|bat|less|more|type|Get-Content)\s/i;
const SKILL_FILE = /(?:^|[\s"'/\\])(\w[\w:.-]{0,79})[/\\]+SKILL\.md(?![\w.])/;

export interface Mentions {
  readonly names: readonly string[];
  /** An excerpt of the prompt without its first mention. */
  readonly args: string | undefined;
}

export function mentionsIn(prompt: string): Mentions {
  const found = prompt.includes("$") ? [...prompt.matchAll(MENTION)].slice(0, MAX_MENTIONS) : [];
  const [first] = found;
  return {
    names: found.flatMap(([, name]) => name ?? []),
    args: first && excerpt(prompt.slice(0, first.index) + prompt.slice(first.index + first[0].length)),
  };
}

export const skillAt = (path: string): string | undefined => SKILL_FILE.exec(path)?.[1];

/** The first skill whose file a shell command prints. */
export function skillReadBy(command: string): string | undefined {
  if (!command.includes("SKILL.md")) return undefined;
  // What follows `<<` is text for a program, not commands.
  for (const part of (command.split("<<", 1)[0] ?? "").split(/&&|[;|\n]/)) {
    const name = READER.test(part) && !/(?<!2)>/.test(part) ? skillAt(part) : undefined;
    if (name) return name;
  }
  return undefined;
}

/** The same for code mode, where the commands are strings in a script. */
export function skillReadByScript(script: string): string | undefined {
  if (!script.includes("SKILL.md")) return undefined;
  for (const [, , command = ""] of script.matchAll(/\bcmd"?:\s*(["'`])((?:\\.|(?!\1)[^\\]){0,2000})\1/g)) {
    const name = skillReadBy(command.replaceAll("\\n", "\n"));
    if (name) return name;
  }
  return undefined;
}
