import type { JsonObject } from "@escouade/engine/adapter";
import type { Session } from "../records/session.ts";

export interface Entry {
  readonly id: string;
  readonly created: number;
}

/** What the database and the JSON files have in common. A record that is damaged comes as undefined. */
export interface Store {
  session(id: string): Session | undefined;
  /** The sessions that one could have been forked from. */
  neighbours(): Iterable<Session>;
  /** A session's messages, oldest first. */
  messagesOf(session: string): readonly Entry[];
  message(session: string, id: string): JsonObject | undefined;
  /** A message's parts in order, each with its `id`. */
  partsOf(session: string, message: string): readonly (JsonObject | undefined)[];
}
