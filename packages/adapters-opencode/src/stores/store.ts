import type { JsonObject } from "@escouade/engine/adapter";
import type { Session } from "../records/session.ts";

/** The type of an entry that is no row: it stands for the start of the child session with its id. */
export const CHILD = "child session";

export interface Entry {
  readonly id: string;
  readonly created: number;
  /** The type of an OpenCode 2 row. A message of version 1 has none. */
  readonly type?: string;
}

export interface Listing {
  readonly session: Session;
  /** A text that changes when the session gains or loses a message. */
  readonly revision: string;
}

/** A session that is being read. */
export interface Thread {
  readonly session: Session;
  readonly agent: string | undefined;
  readonly messages: readonly Entry[];
  /** The entries at which it changed folder. */
  readonly moves: readonly Entry[];
}

/** What the database and the JSON files have in common. A record that is damaged comes as undefined. */
export interface Store {
  session(id: string): Session | undefined;
  /** The sessions that one could have been forked from. */
  neighbours(): Iterable<Session>;
  /** A session's messages, oldest first. */
  messagesOf(session: string): readonly Entry[];
  message(session: string, entry: Entry): JsonObject | undefined;
  /** A message's parts in order, each with its `id`. */
  partsOf(session: string, message: string): readonly (JsonObject | undefined)[];
}
