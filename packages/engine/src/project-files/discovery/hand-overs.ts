// Finds the files that one door writes and another reads.
import { groupBy } from "../../base/collections.ts";
import type { CycleDoor } from "./cycle-door.ts";
import { firstOfEach } from "./groups.ts";
import type { Way } from "./mentions.ts";
import { listedAt } from "./sequences.ts";
import type { FileUse } from "./state-files.ts";

/** A file that more doors than these write or read is common ground, and is handed to nobody. */
const MAX_WRITERS = 1;
const MAX_READERS = 2;

const nameOf = ({ value }: FileUse): string => value.slice(value.lastIndexOf("/") + 1);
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

/** A way from a file's writer to each door that is told to read it. */
export function handOversOf(doors: readonly CycleDoor[], isDefinition: (path: string) => boolean): Way[] {
  const uses = doors.flatMap(({ name, files }) =>
    files.filter((use) => !isDefinition(use.value) && !nameOf(use).startsWith("*.")).map((use) => ({ name, use })),
  );
  return [...groupBy(uses, ({ use }) => nameOf(use)).values()].flatMap((all) => {
    const writers = firstOfEach(
      all.filter(({ use }) => use.isWrite),
      ({ name }) => name,
    );
    if (writers.length > MAX_WRITERS) return [];
    const readers = firstOfEach(
      all.filter(
        ({ name, use: { text, sentence } }) =>
          writers.every((writer) => writer.name !== name) &&
          text.cues.has("read", `${sentence.lead} ${sentence.text}`.toLowerCase()),
      ),
      ({ name }) => name,
    );
    if (readers.length > MAX_READERS) return [];
    return writers.flatMap((writer) =>
      readers
        .filter(({ use }) => isSamePath(use.value, writer.use.value))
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
