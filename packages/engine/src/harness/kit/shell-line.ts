// Cuts a shell line into its simple commands, in one pass. The policy's parser is exact, but every hook would load it.

/** A simple command's words, from its program on, with their quotes removed. */
export type Words = readonly string[];

const MAX_LENGTH = 32 * 1024;
const MAX_COMMANDS = 40;
/** Blanks, a comment's mark, a here-document's opening, a redirection, an operator, or a part of a word. */
const TOKEN =
  /([ \t\r]+|\\\r?\n)|(#)|<<-?[ \t]*\\?["']?(\w[\w-]{0,79})["']?|(\d*(?:&>>?|[<>]+&?))|([\n;&|()`]|\$\()|'([^']*)'?|"((?:[^"\\]|\\[^])*)"?|\\([^])|([^\s;&|()<>`'"\\$]+|[^])/y;
/** `"$(cat <<'EOF' … EOF)"` is how agents pass a long text, which may hold any quote. */
const INLINE_TEXT = /"?\$\(cat <<-?[ \t]*["']?(\w[\w-]{0,79})["']?\r?\n/y;
/** Words that come before the program. */
const PREFIX =
  /^(?:\w+=[^]*|[{}!]|if|then|elif|else|do|while|until|time|sudo|env|command|exec|nohup|rtk|nice|timeout|\d+[smh]?)$/;
const SHELL = /(?:^|\/)(?:ba|z)?sh$/;

/** Where the text of a here-document ends, and where the line goes on. */
function endOfText(line: string, from: number, mark: string): [text: number, line: number] {
  const closing = new RegExp(`^\\s?[ \\t]*${mark}(?=[ \\t]*(?:$|[)"']))`, "gm");
  closing.lastIndex = from;
  const found = closing.exec(line);
  return found ? [found.index, closing.lastIndex] : [line.length, line.length];
}

function endOfLine(line: string, from: number): number {
  const end = line.indexOf("\n", from);
  return end < 0 ? line.length : end;
}

function split(line: string): string[][] {
  const commands: string[][] = [];
  let words: string[] = [];
  let word: string | undefined;
  let marks: string[] = [];
  let isRedirected = false;
  const endWord = (): void => {
    if (word === undefined) return;
    if (!isRedirected && (words.length > 0 || !PREFIX.test(word))) words.push(word);
    [word, isRedirected] = [undefined, false];
  };
  for (let at = 0; at < line.length && commands.length < MAX_COMMANDS; ) {
    INLINE_TEXT.lastIndex = TOKEN.lastIndex = at;
    const inline = INLINE_TEXT.exec(line);
    if (inline) {
      const [end, next] = endOfText(line, INLINE_TEXT.lastIndex, inline[1] ?? "");
      word = (word ?? "") + line.slice(INLINE_TEXT.lastIndex, end);
      at = next + (/^\s*\)"?/.exec(line.slice(next, next + 20))?.[0].length ?? 0);
      continue;
    }
    const [all = "", blank, comment, mark, redirection, operator, ...parts] = TOKEN.exec(line) ?? [];
    // Inside a word, `#` is a letter like any other.
    const isLetter: boolean = comment !== undefined && word !== undefined;
    at = comment !== undefined && !isLetter ? endOfLine(line, at) : at + all.length;
    if (isLetter || (blank ?? comment ?? mark ?? redirection ?? operator) === undefined) {
      word = (word ?? "") + (isLetter ? "#" : (parts.find((part) => part !== undefined) ?? ""));
      continue;
    }
    endWord();
    if (mark) marks.push(mark);
    isRedirected ||= redirection !== undefined;
    if (operator === undefined) continue;
    if (words.length > 0) commands.push(words);
    words = [];
    if (operator !== "\n") continue;
    for (const one of marks) at = endOfText(line, at, one)[1];
    marks = [];
  }
  endWord();
  return words.length > 0 ? [...commands, words] : commands;
}

/** The last result is kept, since a call's program and its operations are asked for one after the other. */
let last: { readonly line: string; readonly commands: readonly Words[] } | undefined;

export function commandsOf(line: string): readonly Words[] {
  if (last?.line === line) return last.commands;
  const commands = split(line.slice(0, MAX_LENGTH)).flatMap((words) => {
    const [program = "", flag = "", script] = words;
    return script !== undefined && SHELL.test(program) && /^-\w*c$/.test(flag) ? split(script) : [words];
  });
  last = { line, commands };
  return commands;
}
