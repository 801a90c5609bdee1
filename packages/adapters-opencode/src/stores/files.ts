// The JSON files of releases before 1.2, in both layouts. Each session's own file stands for it as a source.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Host, Json, JsonObject, Piece, Source } from "@escouade/engine/adapter";
import { asObject, asText, asTime, fileSource, isMissing, parseObject, readText } from "@escouade/engine/adapter";
import { type Session, sessionOf } from "../records/session.ts";
import { StoreReader } from "./reader.ts";
import type { Entry, Store } from "./store.ts";

const MAX_RECORD_BYTES = 256 * 2 ** 20;
const TYPICAL_MESSAGE_BYTES = 4096;

const idOf = (path: string): string => basename(path, ".json");

function recordFilesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

function recordAt(path: string): JsonObject | undefined {
  try {
    return parseObject(readText(path, MAX_RECORD_BYTES));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** The store around a session's file, which is `session/PROJECT/ID.json` or, earlier, `session/info/ID.json`. */
class FileStore implements Store {
  readonly #folder: string;
  readonly #isEarly: boolean;
  readonly #root: string;

  constructor(sessionFile: string) {
    this.#folder = dirname(sessionFile);
    this.#isEarly = basename(this.#folder) === "info";
    this.#root = this.#isEarly ? dirname(this.#folder) : dirname(dirname(this.#folder));
  }

  messageFolder(session: string): string {
    return join(this.#root, "message", session);
  }

  partFolder(session: string, message: string): string {
    return join(this.#root, "part", this.#isEarly ? session : "", message);
  }

  session(id: string): Session | undefined {
    const record = recordAt(join(this.#folder, `${id}.json`));
    return record && sessionOf(id, record);
  }

  /** Early sessions do not say where they ran, but their replies do. */
  located(session: Session, messages: readonly Entry[]): Session {
    let { cwd } = session;
    for (const entry of messages) cwd ??= asText(asObject(this.message(session.id, entry)?.path)?.cwd);
    const worktree = asText(recordAt(join(this.#root, "project", `${basename(this.#folder)}.json`))?.worktree);
    return { ...session, cwd, repository: worktree === "/" ? undefined : worktree };
  }

  neighbours(): Session[] {
    return recordFilesIn(this.#folder).flatMap((path) => this.session(idOf(path)) ?? []);
  }

  messagesOf(session: string): Entry[] {
    const entries = recordFilesIn(this.messageFolder(session)).map((path) => ({
      id: idOf(path),
      created: asTime(asObject(recordAt(path)?.time)?.created) ?? Math.round(statSync(path).mtimeMs),
    }));
    return entries.sort((a, b) => a.created - b.created);
  }

  message(session: string, { id }: Entry): JsonObject | undefined {
    return recordAt(join(this.messageFolder(session), `${id}.json`));
  }

  partsOf(session: string, message: string): (JsonObject | undefined)[] {
    return message === "" ? [] : recordFilesIn(this.partFolder(session, message)).map(recordAt);
  }
}

/** Files are rewritten in place, which their folder's time does not show. Only the newest messages still change. */
export function sessionSource(path: string): Source {
  const store = new FileStore(path);
  const messages = recordFilesIn(store.messageFolder(idOf(path)));
  const newest = messages.slice(-2);
  const watched = [path, ...newest, ...newest.slice(-1).map((file) => store.partFolder(idOf(path), idOf(file)))];
  const stamps = watched.map((file) => (file === path || existsSync(file) ? fileSource(file).stamp : ""));
  return { path, stamp: [messages.length, ...stamps].join(" "), bytes: messages.length * TYPICAL_MESSAGE_BYTES };
}

/** A session's file and those of its sub-agents. None if it is some other file. */
export function familyOf(path: string): string[] {
  const store = new FileStore(path);
  const id = idOf(path);
  if (!id.startsWith("ses_") || !existsSync(store.messageFolder(id)) || store.session(id)?.created === undefined)
    return [];
  const sessions = store.neighbours();
  const family = new Set([id]);
  for (const member of family) for (const session of sessions) if (session.launcher === member) family.add(session.id);
  return [...family].map((member) => join(dirname(path), `${member}.json`));
}

export function* readSessionFiles(path: string, position: Json | null, host: Host): Generator<Piece> {
  const store = new FileStore(path);
  const record = parseObject(readText(path, MAX_RECORD_BYTES));
  if (!record) throw new Error("the session's record is damaged");
  const messages = store.messagesOf(idOf(path));
  const session = store.located(sessionOf(idOf(path), record), messages);
  // The folder is reported once, so an early session waits for the reply that names it.
  const isReady = session.cwd !== undefined || messages.length > 1;
  const listing = { session, revision: `${messages.length}:${messages.at(-1)?.created}` };
  yield* new StoreReader(store, position, host).read(isReady ? [listing] : []);
}
