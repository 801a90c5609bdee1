// Keeps one folder the same as the projection: reads back what others wrote there, then writes what has changed.
import type { Squad } from "../../domain/squad/squad.ts";
import { lastingSpellings } from "./appended.ts";
import type { SyncContext } from "./context.ts";
import { registryFilesOf } from "./files.ts";
import { decodeEdit, digestOf, type RegistryFolder } from "./folder.ts";
import { handoffFilesOf } from "./handoffs.ts";
import { isLineFile } from "./line-pages.ts";
import { logCopy, readBack } from "./read-back.ts";
import { isEditable, revisionIn } from "./revision.ts";

/** A file's time can be this far behind the clock. */
export const CLOCK_LAG_MS = 20;

const NOTHING = digestOf(Buffer.alloc(0));

/** What a file held when it was last read or written. */
interface FileState {
  readonly stamp: string | undefined;
  readonly digest: string;
  /** The projected text that the file matched, if it matched one. */
  readonly text: string | undefined;
  /** The file is a handoff that a teammate wrote, and that the journal does not have. */
  readonly isTheirs?: boolean;
}

export class Mirror {
  readonly folder: RegistryFolder;
  readonly #lastSeen = new Map<string, FileState>();
  #projection: { readonly events: number; readonly files: ReadonlyMap<string, string> } | undefined;

  constructor(folder: RegistryFolder) {
    this.folder = folder;
  }

  sync(context: SyncContext): void {
    for (const name of this.folder.prepare()) {
      logCopy(name, this.folder.setAside(name), ["it is not a folder"], context);
      this.folder.prepare();
    }
    this.takeLateWrites(context);
    const inspected = new Set<string>();
    // Reading a file back may submit a command that adds another file to the projection.
    const files = () => this.#filesOf(context.current());
    while (inspected.size < files().size)
      for (const [file, text] of files()) {
        if (!inspected.has(file)) this.#inspect(file, text, context);
        inspected.add(file);
      }
    this.#write(context);
  }

  takeLateWrites(context: SyncContext): void {
    this.folder.takeLateWrites((file, bytes) => readBack(this.folder, file, bytes, context));
  }

  #filesOf(squad: Squad): ReadonlyMap<string, string> {
    const { events } = squad;
    if (this.#projection?.events !== events) this.#projection = { events, files: registryFilesOf(squad) };
    return this.#projection.files;
  }

  #inspect(file: string, text: string, context: SyncContext): void {
    const last = this.#lastSeen.get(file);
    const stamp = this.folder.stampOf(file);
    if (stamp !== undefined && stamp === last?.stamp && last.text !== undefined) return;
    this.#lastSeen.delete(file);
    const bytes = this.folder.read(file);
    if (bytes === undefined) return;
    if (bytes === "foreign") return logCopy(file, this.folder.setAside(file), ["it is not a plain file"], context);
    const known = [last?.text, text].find((one) => one !== undefined && bytes.equals(Buffer.from(one)));
    const digest = last && known !== undefined && known === last.text ? last.digest : digestOf(bytes);
    if (known !== undefined) this.#lastSeen.set(file, { stamp, digest, text: known });
    else if (file.startsWith("handoffs/")) {
      const content = decodeEdit(bytes).trim();
      const isRecorded = handoffFilesOf(context.current()).some((handoff) => handoff.text.trim() === content);
      this.#lastSeen.set(file, { stamp, digest, text: undefined, isTheirs: !isRecorded || content === text.trim() });
    } else {
      if (!context.ledger.of(file).written.includes(digest)) readBack(this.folder, file, bytes, context);
      this.#lastSeen.set(file, { stamp, digest, text: undefined });
    }
  }

  /** The ledger is saved before the files, so that after a crash both the old and the new text are known as ours. */
  #write(context: SyncContext): void {
    const { ledger } = context;
    const squad = context.current();
    const due = [...this.#filesOf(squad)].flatMap(([file, text]) => {
      const last = this.#lastSeen.get(file);
      if (last?.isTheirs || (last?.text === text && ledger.knows(file))) return [];
      const revision = isEditable(file) ? revisionIn(text) : undefined;
      return { file, text, revision, digest: digestOf(Buffer.from(text)), over: last?.digest ?? NOTHING };
    });
    if (due.length === 0) return;
    for (const { file, text, revision, digest, over } of due) {
      const isNew = !ledger.knows(file);
      // A file that was there before the squad must not be read as an edit after a crash.
      ledger.note(file, { written: [digest, ...(isNew || ledger.of(file).written.includes(over) ? [over] : [])] });
      if (revision) ledger.keepRevision(file, revision, text);
    }
    ledger.save();
    const times = new Map(handoffFilesOf(squad).map(({ file, at }) => [file, at - CLOCK_LAG_MS]));
    for (const { file, text, revision, digest, over } of due) {
      this.folder.write(file, text, { over, at: times.get(file) });
      this.#lastSeen.set(file, { stamp: undefined, digest, text });
      if (revision) ledger.forgetEditsTo(file, revision);
      if (isLineFile(file)) ledger.note(file, { spellings: lastingSpellings(file, context) });
    }
    ledger.save();
  }
}
