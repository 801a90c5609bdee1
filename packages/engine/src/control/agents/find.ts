// Finds a caller's agents as they truly stand: if their supervisor has died, another is started first.
import { Effect } from "effect";
import { realPath } from "../../base/files/paths.ts";
import { streamOf } from "../../domain/agent/ids.ts";
import { needsSupervisor } from "../../domain/agent/intents.ts";
import { Installation } from "../../store/installation.ts";
import { isSupervised } from "../../store/journal/lock.ts";
import { locate } from "../../store/project/locate.ts";
import { type Audience, maySee, privacyOf } from "../../store/project/privacy.ts";
import { surroundings } from "../../store/project/projects.ts";
import { scopeAround } from "../../store/project/scope.ts";
import { type Book, openBook, Shelf } from "./book.ts";
import { type Caller, isOwn } from "./caller.ts";
import { refuse } from "./delegation-error.ts";
import { pollUntil, summonSupervisor } from "./summon.ts";

/** Ending what a dead supervisor left takes a grace period. */
const RECOVERY_MS = 20_000;

/** Follows some books until something holds. Returns false at the deadline. */
export const awaitBooks = (books: readonly Book[], holds: () => boolean, timeoutMs: number) =>
  pollUntil(timeoutMs, {
    holds,
    sync: Effect.forEach(books, ({ sync }) => sync),
    needsSupervisor: () => books.some(({ delegation }) => needsSupervisor(delegation)),
  });

export const revive = Effect.fnUntraced(function* (books: readonly Book[]) {
  const open = books.filter(({ delegation }) => needsSupervisor(delegation));
  if (open.length === 0 || isSupervised((yield* Installation).dataFolder)) return;
  // What was read before the lock was seen free may be out of date.
  for (const book of open) yield* book.sync;
  const marksIn = (): string[] =>
    open.flatMap(({ delegation }) => delegation.agents.flatMap(({ state }) => state.context.launch?.mark ?? []));
  const orphaned = new Set(marksIn());
  yield* summonSupervisor;
  yield* awaitBooks(open, () => !marksIn().some((mark) => orphaned.has(mark)), RECOVERY_MS);
});

/** Another parent's id gets the same words as one that does not exist. */
export const bookOf = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const stream = streamOf(id);
  const book = stream === undefined ? undefined : yield* openBook(stream);
  const isNamed = book?.delegation.opening.id === id || book?.delegation.agent(id) !== undefined;
  if (!book || !isNamed || !isOwn(caller, book.delegation))
    return yield* refuse("No agent or team of yours has that id. `escouade agent list` and `list_agents` show them.");
  yield* revive([book]);
  return book;
});

/** A parent's, or for a person those of the project or of all that they may see. Newest first. */
export const booksOf = Effect.fnUntraced(function* (
  caller: Caller,
  { all, audience }: { readonly all: boolean; readonly audience: Audience },
) {
  const books = yield* new Shelf().sync;
  yield* revive(books);
  const privacy = yield* privacyOf();
  const { project: here } = locate(caller.folder, null, yield* surroundings);
  const realm = privacy.realmOf(realPath(caller.folder), here);
  const scope = scopeAround(here);
  return books.toReversed().filter(({ delegation }) => {
    const { project, checkout } = delegation.opening;
    const isNear = caller.parent !== null || all || scope(project);
    return isNear && isOwn(caller, delegation) && maySee(audience, realm, privacy.realmOf(checkout, project));
  });
});
