// The history that may leave this machine.
import { Effect } from "effect";
import { openSessionIndex, type Scope } from "../../history/sessions/session-index.ts";

export const openOutgoing = Effect.fnUntraced(function* (folder: string) {
  const index = yield* openSessionIndex(folder, "public");
  // A session that does not say where it ran may be a private project's.
  const mayLeave: Scope = (project) => project !== null || index.privacy.roots.length === 0;
  return { index, mayLeave };
});

export const NOTHING_SENT = "This project is private, so nothing of it is sent.";
