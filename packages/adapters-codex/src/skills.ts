// A person names a skill as `$name`, anywhere in a prompt. The model has no skill tool, and reads the file.
import { excerpt } from "@escouade/engine/adapter";

const MAX_MENTIONS = 16;
/** `$name` or the picker's `[$name](path)`. Names in capitals are shell variables, and `$5` is money. */
const MENTION = /(?<![\w$])\[?\$(?![A-Z\d_]+\b(?!-))(\w(?:[\w:.-]{0,78}\w)?)(?:\]\([^)\n]{0,500}\))?/g;
const READER = /^\s*\(?(?:\S*\/)?(?:cat|sed(?!.*\s(?:-\w*i|--in-place))|head|nl|bat|less|more|type|Get-Content)\s/i;
const SKILL_FILE = /(?:^|[\s"'/\\])(\w[\w:.-]{0,79})[/\\]+SKILL\.md(?![\w.])/;

interface Mention {
  readonly name: string;
  /** An excerpt of the prompt without the mention. It may be kept only once the name is known to be a skill's. */
  readonly args: string | undefined;
  readonly opensPrompt: boolean;
  /** The picker wrote the mention, with the path of the skill's file. */
  readonly isPicked: boolean;
}

/** The skills that a prompt mentions, each once and in order. */
export function mentionsIn(prompt: string): Mention[] {
  if (!prompt.includes("$")) return [];
  const mentions: Mention[] = [];
  for (const { 0: text, 1: name, index } of prompt.matchAll(MENTION)) {
    if (!name || mentions.some((mention) => mention.name === name)) continue;
    const before = prompt.slice(0, index);
    const args = excerpt(before + prompt.slice(index + text.length));
    mentions.push({ name, args, opensPrompt: before.trim() === "", isPicked: text.endsWith("SKILL.md)") });
    if (mentions.length === MAX_MENTIONS) break;
  }
  return mentions;
}

export const withoutMentions = (prompt: string): string => prompt.replace(MENTION, "");

/** The key of a prompt's skill, by its rank among those reported. */
export const skillKey = (turn: string, rank: number): string => (rank === 0 ? turn : `${turn}/${rank}`);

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

/** Like `skillReadBy` for code mode, where the commands are strings in a script. */
export function skillReadByScript(script: string): string | undefined {
  if (!script.includes("SKILL.md")) return undefined;
  for (const [, , command = ""] of script.matchAll(/\bcmd"?:\s*(["'`])((?:\\.|(?!\1)[^\\]){0,2000})\1/g)) {
    const name = skillReadBy(command.replaceAll("\\n", "\n"));
    if (name) return name;
  }
  return undefined;
}
