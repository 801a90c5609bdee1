// How the sessions of a store descend from each other.
import type { Session } from "../records/session.ts";
import type { Entry, Store } from "./store.ts";

/** The session that a sub-agent works for, at any depth. */
export function rootOf(store: Store, session: Session): string {
  const passed = new Set([session.id]);
  let root = session.id;
  for (let next = session.launcher; next !== undefined && !passed.has(next); next = store.session(next)?.launcher) {
    passed.add(next);
    root = next;
  }
  return root;
}

/** A fork's copies get new ids, but keep their times. */
export const isCopy = (session: Session, { created }: Entry): boolean => created < (session.created ?? 0);

/** Version 1 does not name a fork's origin. It is the session in which the last copied message was written. */
export function originOf(store: Store, fork: Session, messages: readonly Entry[]): string | undefined {
  if (fork.origin !== undefined) return fork.origin;
  const time = messages.findLast((entry) => isCopy(fork, entry))?.created;
  if (time === undefined) return undefined;
  return [...store.neighbours()]
    .filter(({ launcher, created }) => launcher === undefined && created !== undefined && created <= time)
    .sort((a, b) => (b.created ?? 0) - (a.created ?? 0))
    .find(({ id }) => store.messagesOf(id).some(({ created }) => created === time))?.id;
}
