// What an earlier export holds, to tell whether another can take its place.
import { closeSync, openSync } from "node:fs";
import { hash } from "../../base/text/hash.ts";
import type { ExportEntry } from "./lines.ts";
import { readExport } from "./read-export.ts";
import { textLines } from "./text-lines.ts";

/** Returns a function that hashes what an entry holds, however its source was cut into batches. */
function namer(): (entry: ExportEntry) => number[] {
  const lengths = new Map<string, number>();
  let harness = "";
  return (entry) => {
    if (entry.kind === "source") {
      harness = entry.harness;
      return [];
    }
    if (entry.kind === "event") {
      lengths.set(entry.stream, (lengths.get(entry.stream) ?? 0) + 1);
      return [hash(`${entry.stream} ${lengths.get(entry.stream)}`)];
    }
    const session = `${harness} ${entry.session}`;
    const work = entry.observations.filter(({ type }) => type === "request-made" || type === "turn-started");
    return [hash(session), ...work.map(({ type, key }) => hash(`${session} ${type} ${key}`))];
  };
}

export class ExportContents {
  readonly #unmatched = new Set<number>();

  /** Throws if the file is no whole export. */
  constructor(path: string) {
    const file = openSync(path, "r");
    const namesOf = namer();
    try {
      for (const entry of readExport(textLines(file), path))
        for (const name of namesOf(entry)) this.#unmatched.add(name);
    } finally {
      closeSync(file);
    }
  }

  /** Whether everything in the earlier export was among the entries that passed through `match`. */
  get areMatched(): boolean {
    return this.#unmatched.size === 0;
  }

  *match(entries: Iterable<ExportEntry>): Generator<ExportEntry> {
    const namesOf = namer();
    for (const entry of entries) {
      for (const name of namesOf(entry)) this.#unmatched.delete(name);
      yield entry;
    }
  }
}
