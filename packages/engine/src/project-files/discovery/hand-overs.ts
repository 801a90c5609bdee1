// Finds the files, and the folders of files, that one door writes and another reads.
import { groupBy } from "../../base/collections.ts";
import { matchesOf } from "./cues/cues.ts";
import type { CycleDoor } from "./cycle-door.ts";
import { firstOfEach } from "./groups.ts";
import type { Way } from "./mentions.ts";
import { listedAt } from "./sequences.ts";
import type { FileUse } from "./state-files.ts";
import type { Text } from "./text.ts";

/** A file that more doors than these write or read is common ground, and is handed to nobody. */
const MAX_WRITERS = 1;
const MAX_READERS = 2;
/** So is a folder in which more doors than this name a file. */
const MAX_VISITORS = 4;

const FOLDER_END = /\w\/(?:[`\s,)]|\.?$)/;
const FOLDER = /(?<![\w./*~:{}$-])(?:[\w.-]{1,60}\/){2,8}(?=[`\s,)]|\.?$)/g;

const nameOf = ({ value }: FileUse): string => value.slice(value.lastIndexOf("/") + 1);
const folderOf = ({ value }: FileUse): string => value.slice(0, value.lastIndexOf("/") + 1);
const isSamePath = (a: string, b: string): boolean => `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);

/** Gives a test of whether the first door writes a file that the second only reads. */
export function filePassing(doors: readonly CycleDoor[]): (from: string, to: string) => boolean {
  const named = (isWrite: boolean): Map<string, Set<string>> =>
    new Map(
      doors.map(({ name, files }) => [name, new Set(files.filter((use) => use.isWrite === isWrite).map(nameOf))]),
    );
  const writes = named(true);
  const reads = named(false);
  return (from, to) =>
    [...(writes.get(from) ?? [])].some((file) => reads.get(to)?.has(file) && !writes.get(to)?.has(file));
}

/** A file whose name is made up each time is known by its folder. */
const keyOf = ({ value }: FileUse): string => value.replace(/(?<=\/)[*_-]*\*\.\w+$/, "");
const lastPartOf = (key: string): string => key.slice(key.lastIndexOf("/", key.length - 2) + 1);

/** The folders that a text names without a file, as places to read from. */
function foldersIn(text: Text): FileUse[] {
  return text.sentences
    .filter((sentence) => !sentence.isCode && FOLDER_END.test(sentence.text))
    .flatMap((sentence) =>
      matchesOf(FOLDER, sentence.text).map(({ 0: value }) => ({
        value,
        text,
        sentence,
        isWrite: false,
        isAnywhere: false,
      })),
    );
}

/** A way from a file's writer to each door that is told to read it. */
export function handOversOf(doors: readonly CycleDoor[], isDefinition: (path: string) => boolean): Way[] {
  const uses = doors.flatMap(({ name, files, texts }) =>
    [...files, ...texts.slice(0, 1).flatMap(foldersIn)]
      .filter((use) => !isDefinition(use.value) && !keyOf(use).startsWith("*."))
      .map((use) => ({ name, use })),
  );
  const visitors = new Map(
    Array.from(
      groupBy(uses, ({ use }) => folderOf(use)),
      ([folder, own]) => [folder, new Set(own.map(({ name }) => name)).size],
    ),
  );
  return [...groupBy(uses, ({ use }) => lastPartOf(keyOf(use))).values()].flatMap((all) => {
    const writers = firstOfEach(
      all.filter(({ use }) => use.isWrite),
      ({ name }) => name,
    );
    const isShared = all.some(({ use }) => (visitors.get(keyOf(use)) ?? 0) > MAX_VISITORS);
    if (writers.length > MAX_WRITERS || isShared) return [];
    const readers = firstOfEach(
      all.filter(
        ({ name, use }) =>
          writers.every((writer) => writer.name !== name) &&
          use.text.cues.has("read", `${use.sentence.lead} ${use.sentence.text}`.toLowerCase()),
      ),
      ({ name }) => name,
    );
    if (readers.length > MAX_READERS) return [];
    return writers.flatMap((writer) =>
      readers
        .filter(({ use }) => isSamePath(keyOf(use), keyOf(writer.use)))
        .map(
          ({ name: to, use }): Way => ({
            from: writer.name,
            to,
            mention: { ...listedAt(to, use.text, use.sentence), meaning: "file" },
          }),
        ),
    );
  });
}
