// Keeps one folder the same as the projection: reads back what others wrote there, then writes what has changed.
import type { Squad } from "../../domain/squad/squad.ts";
import { lastingSpellings } from "./appended.ts";
import type { Desk } from "./desk.ts";
import { filesOf } from "./files.ts";
import { decodeEdit, digestOf, type RegistryFolder } from "./folder.ts";
import { handoffFilesOf } from "./handoffs.ts";
import { isLineFile } from "./line-pages.ts";
import { readBack, reportKept } from "./read-back.ts";
import { isEditable, revisionIn } from "./revision.ts";

/** A file's time can be this far behind the clock. */
export const CLOCK_LAG_MS = 20;

const NOTHING = digestOf(Buffer.alloc(0));

/** What a file held when it was last read or written. */
interface Sighting {
  readonly stamp: string | undefined;
  readonly digest: string;
  /** The projection that it was, if it was one. */
  readonly text: string | undefined;
  /** A handoff that a teammate wrote, and that the journal does not have. */
  readonly isTheirs?: boolean;
}

export class Mirror {
  readonly folder: RegistryFolder;
  readonly #sightings = new Map<string, Sighting>();
  #projection: { readonly events: number; readonly files: ReadonlyMap<string, string> } | undefined;

  constructor(folder: RegistryFolder) {
    this.folder = folder;
  }

  sync(desk: Desk): void {
    for (const name of this.folder.prepare()) {
      reportKept(name, this.folder.setAside(name), ["it is not a folder"], desk);
      this.folder.prepare();
    }
    this.takeLateWrites(desk);
    const looked = new Set<string>();
    // A command may bring a file that was not in the projection before it.
    for (let files = this.#filesOf(desk.current()); looked.size < files.size; files = this.#filesOf(desk.current()))
      for (const [file, text] of files) {
        if (!looked.has(file)) this.#look(file, text, desk);
        looked.add(file);
      }
    this.#write(desk);
  }

  takeLateWrites(desk: Desk): void {
    this.folder.takeLateWrites((file, bytes) => readBack(this.folder, file, bytes, desk));
  }

  #filesOf(squad: Squad): ReadonlyMap<string, string> {
    const { events } = squad;
    if (this.#projection?.events !== events) this.#projection = { events, files: filesOf(squad) };
    return this.#projection.files;
  }

  #look(file: string, text: string, desk: Desk): void {
    const last = this.#sightings.get(file);
    const stamp = this.folder.stampOf(file);
    if (stamp !== undefined && stamp === last?.stamp && last.text !== undefined) return;
    this.#sightings.delete(file);
    const bytes = this.folder.read(file);
    if (bytes === undefined) return;
    if (bytes === "foreign") return reportKept(file, this.folder.setAside(file), ["it is not a plain file"], desk);
    const known = [last?.text, text].find((one) => one !== undefined && bytes.equals(Buffer.from(one)));
    const digest = last && known !== undefined && known === last.text ? last.digest : digestOf(bytes);
    if (known !== undefined) this.#sightings.set(file, { stamp, digest, text: known });
    else if (file.startsWith("handoffs/")) {
      const held = decodeEdit(bytes).trim();
      const isRecorded = handoffFilesOf(desk.current()).some((handoff) => handoff.text.trim() === held);
      this.#sightings.set(file, { stamp, digest, text: undefined, isTheirs: !isRecorded || held === text.trim() });
    } else {
      if (!desk.ledger.of(file).written.includes(digest)) readBack(this.folder, file, bytes, desk);
      this.#sightings.set(file, { stamp, digest, text: undefined });
    }
  }

  /** The ledger learns of a text before the file does, so that after a crash either version is known for ours. */
  #write(desk: Desk): void {
    const { ledger } = desk;
    const squad = desk.current();
    const due = [...this.#filesOf(squad)].flatMap(([file, text]) => {
      const last = this.#sightings.get(file);
      if (last?.isTheirs || (last?.text === text && ledger.knows(file))) return [];
      const revision = isEditable(file) ? revisionIn(text) : undefined;
      return { file, text, revision, digest: digestOf(Buffer.from(text)), over: last?.digest ?? NOTHING };
    });
    if (due.length === 0) return;
    for (const { file, text, revision, digest, over } of due) {
      const isNew = !ledger.knows(file);
      // What was there before the squad must not be read as an edit after a crash.
      ledger.note(file, { written: [digest, ...(isNew || ledger.of(file).written.includes(over) ? [over] : [])] });
      if (revision) ledger.keepRevision(file, revision, text);
    }
    ledger.save();
    const times = new Map(handoffFilesOf(squad).map(({ file, at }) => [file, at - CLOCK_LAG_MS]));
    for (const { file, text, revision, digest, over } of due) {
      this.folder.write(file, text, { over, at: times.get(file) });
      this.#sightings.set(file, { stamp: undefined, digest, text });
      if (revision) ledger.forgetEditsTo(file, revision);
      if (isLineFile(file)) ledger.note(file, { spellings: lastingSpellings(file, desk) });
    }
    ledger.save();
  }
}
