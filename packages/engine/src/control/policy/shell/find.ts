// What `find` runs and deletes. Its tests are not applied, so it is taken to find everything.
import type { Call } from "./words.ts";
import { computed, type Folder, joinWords, literal, type Word } from "./words.ts";

interface Find {
  readonly commands: { readonly words: readonly Word[]; readonly folder: Folder }[];
  readonly deleted: readonly Word[];
}

export function findOf({ args, folder }: Call): Find {
  const start = args.findIndex(({ text }) => !/^-[HLPEdsx]$/.test(text));
  const rest = args.slice(Math.max(0, start));
  const end = rest.findIndex(({ text }) => /^[-(!]/.test(text));
  const roots = end === 0 ? [literal(".")] : rest.slice(0, end);
  const followsLinks = args.some(({ text }) => text === "-L" || text === "-follow");
  const found = roots.map((root) => joinWords([root, followsLinks ? computed("*") : { text: "*", kind: "glob" }], "/"));
  const filled = (word: Word): Word[] =>
    word.text === "{}" ? found : [word.text.includes("{}") ? computed(word.text) : word];

  const commands: Find["commands"] = [];
  let words: Word[] | undefined;
  for (const word of rest) {
    if (words && (word.text === ";" || word.text === "+")) words = undefined;
    else if (words) words.push(...filled(word));
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word.text)) {
      words = [];
      commands.push({ words, folder: word.text.endsWith("dir") ? undefined : folder });
    }
  }
  return { commands, deleted: rest.some(({ text }) => text === "-delete") ? found : [] };
}
