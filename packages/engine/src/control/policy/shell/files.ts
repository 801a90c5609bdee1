// The files that well-known programs delete or change.
import { basename } from "node:path";
import { statOf } from "../../../base/files/paths.ts";
import type { CallOutcome } from "../invocation.ts";
import { argumentsOf } from "./arguments.ts";
import { findOf } from "./find.ts";
import type { Call } from "./words.ts";
import { type Folder, joinWords, literal, pathOf, type Word } from "./words.ts";

const DELETERS = /^(?:rm|rmdir|unlink|shred|trash|trash-put|rimraf|del|erase|rd|remove-item)$/;
const INTERPRETERS = /^(?:node|deno|bun|python[\d.]*|ruby|perl|php|awk)$/;
/** Code on the command line is taken to change a file if it has one of these words and the file's name in quotes. */
const WRITING_CODE = /write|append|unlink|remove|rename|rmSync|copy|put_contents|["'][wa]b?["']/i;

export const deleting = (words: readonly Word[], folder: Folder): CallOutcome[] =>
  words.map((word) => ({ kind: "delete", path: pathOf(word, folder) }));

export const touching = (words: readonly Word[], folder: Folder): CallOutcome[] =>
  words.flatMap((word) => pathOf(word, folder) ?? []).map((path) => ({ kind: "touch", path }));

export function fileOutcomesOf(call: Call): CallOutcome[] {
  return [...deleting(deletedBy(call), call.folder), ...touching(touchedBy(call), call.folder)];
}

function transferOf({ args, folder }: Call): { sources: readonly Word[]; targets: readonly Word[] } {
  const { operands, valuesOf } = argumentsOf(args, "-t --target-directory -S --suffix");
  const [named] = valuesOf("-t --target-directory");
  const target = named ?? operands.at(-1);
  // One operand that is computed may stand for several.
  const sources = named || operands.length === 1 ? operands : operands.slice(0, -1);
  if (!target) return { sources, targets: [] };
  const entryOf = (word: Word) => statOf(pathOf(word, folder) ?? "");
  if (!entryOf(target)?.isDirectory()) return { sources, targets: [target] };
  const inside = (source: Word): Word => joinWords([target, { ...source, text: basename(source.text) }], "/");
  // Targets matter once the command has run, when the disk shows whether a source went into the folder or became it.
  const wentIn = (source: Word): boolean =>
    source.kind !== "literal" || entryOf(source)?.isFile() === true || entryOf(inside(source)) !== undefined;
  const becameIt = sources.length === 1 && !target.text.endsWith(".") && !sources.some(wentIn);
  return { sources, targets: becameIt ? [target] : sources.map(inside) };
}

function deletedBy(call: Call): readonly Word[] {
  const { program, args } = call;
  if (DELETERS.test(program)) return argumentsOf(args).operands;
  if (program === "mv") return transferOf(call).sources;
  if (program === "find") return findOf(call).deleted;
  const isMirror = program === "rsync" && args.some(({ text }) => text.startsWith("--del"));
  return isMirror ? argumentsOf(args).operands.slice(-1) : [];
}

function touchedBy(call: Call): readonly Word[] {
  const { program, args, input } = call;
  if (/^(?:cp|mv|ln|install|rsync)$/.test(program)) return transferOf(call).targets;
  if (program === "dd")
    return args.filter(({ text }) => text.startsWith("of=")).map((word) => ({ ...word, text: word.text.slice(3) }));

  const output = `--output --outfile --out-dir --outDir${/^(?:curl|sort|cc|gcc|clang|go|pandoc)$/.test(program) ? " -o" : program === "wget" ? " -O" : ""}`;
  const { has, operands, valuesOf } = argumentsOf(args, output);
  const editsOperands =
    /^(?:touch|tee|truncate|chmod|patch|black|rustfmt)$/.test(program) ||
    has("--write --fix --in-place") ||
    (/^(?:g?sed|perl|ruby|yq|clang-format)$/.test(program) && has("-i")) ||
    (/^(?:prettier|gofmt|shfmt)$/.test(program) && has("-w"));
  if (editsOperands) return operands;

  const code = INTERPRETERS.test(program) ? joinWords([...args, ...(input ? [input] : [])], " ").text : "";
  const quoted = WRITING_CODE.test(code) ? [...code.matchAll(/["'`]([\w./@-]*\w)["'`]/g)] : [];
  return [...valuesOf(output), ...quoted.map(([, path = ""]) => literal(path))];
}
