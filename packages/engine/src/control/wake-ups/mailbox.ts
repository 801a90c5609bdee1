// Wake-ups wait in files, one folder to a session, since the hook that takes them has no time to open the journal.
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { namesIn } from "../../base/files/private-files.ts";

/** The session that spawned an agent. */
export interface Parent {
  readonly harness: string | null;
  readonly session: string;
}

/** Each wake-up has up to three files. They all stay, so that posting the same wake-up again does nothing. */
const EXPECTED = ".expected";
const POSTED = ".posted";
const TAKEN = ".taken";
/** This file holds the process id of the session's latest listener. */
const LISTENER = "listener.pid";
const KEPT_MS = 30 * 24 * 3_600_000;

const fileNameOf = (text: string): string =>
  text.replace(/[^\w-]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, "0")}`).slice(0, 200);

const mailIn = (dataFolder: string): string => join(dataFolder, "mail");

export const mailboxOf = (dataFolder: string, { harness, session }: Parent): string =>
  join(mailIn(dataFolder), `${harness ?? "any"}.${fileNameOf(session)}`);

const stemOf = (dataFolder: string, parent: Parent, id: string): string =>
  join(mailboxOf(dataFolder, parent), fileNameOf(id));

/** Creates an empty file. Of several processes that try at once, only one succeeds. */
export function claim(path: string): boolean {
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function pruneMail(dataFolder: string): void {
  for (const name of namesIn(mailIn(dataFolder))) {
    const mailbox = join(mailIn(dataFolder), name);
    const changedAt = statSync(mailbox, { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY;
    if (Date.now() - changedAt > KEPT_MS) rmSync(mailbox, { recursive: true, force: true });
  }
}

/** Keeps the parent's listener waiting, until that wake-up is taken or withdrawn. */
export function expectWakeUp(dataFolder: string, parent: Parent, id: string): void {
  writeAtomically(stemOf(dataFolder, parent, id) + EXPECTED, "");
}

export function postWakeUp(dataFolder: string, parent: Parent, { id, text }: { id: string; text: string }): void {
  const path = stemOf(dataFolder, parent, id) + POSTED;
  if (!existsSync(path)) writeAtomically(path, text);
  pruneMail(dataFolder);
}

/** Returns false if the wake-up is not waiting: it was never posted, or a hook has taken it. */
export function withdrawWakeUp(dataFolder: string, parent: Parent, id: string): boolean {
  const stem = stemOf(dataFolder, parent, id);
  rmSync(stem + EXPECTED, { force: true });
  return existsSync(stem + POSTED) && claim(stem + TAKEN);
}

/** Wake-ups that one process has taken, in the order of their ids. */
export interface Mail {
  readonly texts: readonly string[];
  /** Returns the wake-ups to the mailbox when they could not be handed over. */
  putBack(): void;
}

/** A session's wake-ups, as its hooks see them. */
export class Mailbox {
  readonly #folder: string;

  constructor(dataFolder: string, parent: Parent) {
    this.#folder = mailboxOf(dataFolder, parent);
  }

  get expectsMore(): boolean {
    return this.#untaken(EXPECTED).length > 0;
  }

  take(): Mail | undefined {
    // All files are read before any is claimed, so that an unreadable one cannot make the others get lost.
    const taken = this.#untaken(POSTED)
      .map((stem) => ({ stem, text: readFileSync(stem + POSTED, "utf8") }))
      .filter(({ stem }) => claim(stem + TAKEN));
    if (taken.length === 0) return undefined;
    return {
      texts: taken.map(({ text }) => text),
      putBack() {
        for (const { stem } of taken) rmSync(stem + TAKEN, { force: true });
      },
    };
  }

  /** Replaces any earlier listener, and returns a test of whether this process is still the listener. */
  listen(): () => boolean {
    const path = join(this.#folder, LISTENER);
    const pid = String(process.pid);
    writeAtomically(path, pid);
    return () => existsSync(path) && readFileSync(path, "utf8") === pid;
  }

  dismissListener(): void {
    rmSync(join(this.#folder, LISTENER), { force: true });
  }

  #untaken(ending: string): string[] {
    const names = new Set(namesIn(this.#folder));
    return [...names]
      .filter((name) => name.endsWith(ending))
      .map((name) => name.slice(0, -ending.length))
      .filter((stem) => !names.has(stem + TAKEN))
      .map((stem) => join(this.#folder, stem));
  }
}
