// What the registry's writer must remember across a crash to tell its own writing from an edit. It is kept in the data
// folder, out of the teammates' reach. Without it nothing is lost: whatever differs from the projection is kept aside.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Option, Schema } from "effect";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { statOf } from "../../base/files/paths.ts";

const REVISIONS = 200;

/** A line as it was appended, before the projection rewrote it in its own format. */
const AppendedLine = Schema.Struct({
  line: Schema.String,
  text: Schema.String,
  /** How many entries the file had before the line was submitted. */
  since: Schema.Finite,
  hadTitle: Schema.Boolean,
});
export type AppendedLine = typeof AppendedLine.Type;

const FileRecord = Schema.Struct({
  /** Digests of the text that was last written, and of the one that it replaced. */
  written: Schema.Array(Schema.String),
  /** The digest of each value that an edit gave, by its revision, subject and field. */
  taken: Schema.Record(Schema.String, Schema.String),
  spellings: Schema.Array(AppendedLine),
  /** The revisions that an editor may still have open, the latest last. */
  revisions: Schema.Array(Schema.String),
});
type FileRecord = typeof FileRecord.Type;

const decode = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Record(Schema.String, FileRecord)));

const textAt = (path: string): string | undefined => (statOf(path) ? readFileSync(path, "utf8") : undefined);

export class Ledger {
  readonly #folder: string;
  readonly #records: Map<string, FileRecord>;
  #isSaved = true;

  constructor(dataFolder: string, squad: string) {
    this.#folder = join(dataFolder, "registries", squad);
    const saved = decode(textAt(join(this.#folder, "ledger.json")));
    this.#records = new Map(Object.entries(Option.getOrElse(saved, () => ({}))));
  }

  /** Whether the file was ever written for this squad. */
  knows(file: string): boolean {
    return this.#records.has(file);
  }

  of(file: string): FileRecord {
    return this.#records.get(file) ?? { written: [], taken: {}, spellings: [], revisions: [] };
  }

  note(file: string, changes: Partial<FileRecord>): this {
    const record = { ...this.of(file), ...changes };
    this.#isSaved &&= JSON.stringify(record) === JSON.stringify(this.#records.get(file));
    this.#records.set(file, record);
    return this;
  }

  save(): void {
    if (!this.#isSaved)
      writeAtomically(join(this.#folder, "ledger.json"), JSON.stringify(Object.fromEntries(this.#records)));
    this.#isSaved = true;
  }

  keepRevision(file: string, revision: string, text: string): void {
    const revisions = [...this.of(file).revisions.filter((other) => other !== revision), revision];
    writeAtomically(this.#pathOf(revision), text);
    for (const old of revisions.splice(0, revisions.length - REVISIONS)) rmSync(this.#pathOf(old), { force: true });
    this.note(file, { revisions });
  }

  /** Once a revision has been written again, an edit to it is a new one, even if it was made before. */
  forgetEditsTo(file: string, revision: string): void {
    const { taken, revisions } = this.of(file);
    const others = revisions.filter((other) => other !== revision);
    const left = Object.entries(taken).filter(([key]) => others.some((other) => key.startsWith(other)));
    this.note(file, { taken: Object.fromEntries(left) });
  }

  revision(revision: string): string | undefined {
    return textAt(this.#pathOf(revision));
  }

  #pathOf(revision: string): string {
    return join(this.#folder, `${revision}.md`);
  }

  discard(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
