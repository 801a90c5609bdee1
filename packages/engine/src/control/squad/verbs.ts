// A lead's verbs, which the commands and the MCP tools share.
import { Effect } from "effect";
import { printable } from "../../base/text/printable.ts";
import type { Command } from "../../domain/squad/command.ts";
import type { Lead } from "../../domain/squad/events.ts";
import { isAtRest, needsOf } from "../../domain/squad/needs.ts";
import type { Squad } from "../../domain/squad/squad.ts";
import { LEAD, mailFor, openGates } from "../../domain/squad/state.ts";
import type { Caller } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { noteShown, requireShown } from "../agents/shown-gates.ts";
import { awaitSquad, direct, sweepNow } from "./direct.ts";
import type { SquadBook } from "./squad-book.ts";

export interface Patience {
  readonly timeoutMs: number;
  /** Called whenever the squad may have changed. */
  onLook?(squad: Squad): void;
}

/** Gives the lines that the command added to the decision log. */
export const order = Effect.fnUntraced(function* (caller: Caller, book: SquadBook, command: Command) {
  const before = book.squad.books.log.length;
  yield* direct(caller, book, command);
  return book.squad.books.log.slice(before).map(({ text }) => text);
});

/** The caller's own, each given once. */
export const takeMessages = Effect.fnUntraced(function* (caller: Caller, book: SquadBook) {
  if (book.squad.phase === "dissolved") return [];
  const events = yield* direct(caller, book, { type: "take messages" });
  const ids = new Set(events.flatMap((event) => (event.type === "messages-delivered" ? event.messages : [])));
  return book.squad.books.messages.filter(({ message }) => ids.has(message));
});

/** It also ends when the squad can go no further by itself. False if the time ran out. */
export const follow = (book: SquadBook, { timeoutMs, onLook }: Patience, holds: (squad: Squad) => boolean) =>
  awaitSquad(
    book,
    (squad) => {
      onLook?.(squad);
      return holds(squad) || squad.phase === "dissolved" || isAtRest(squad);
    },
    timeoutMs,
  );

export const awaitRun = (book: SquadBook, patience: Patience) =>
  follow(book, patience, ({ phase }) => phase !== "stand-up");

export const sweep = (caller: Caller, book: SquadBook) =>
  Effect.andThen(sweepNow(caller, book), takeMessages(caller, book));

/** What already waited for a person is no reason to wake an agent, which could only ask again. */
export const awaitNeed = Effect.fnUntraced(function* (caller: Caller, book: SquadBook, patience: Patience) {
  const isTheirs = ({ kind }: { readonly kind: string }): boolean => caller.parent === null || kind !== "human gate";
  const known = new Set(needsOf(book.squad).flatMap((need) => (isTheirs(need) ? [] : need.message)));
  const isNeeded = (squad: Squad): boolean =>
    mailFor(squad.books, LEAD).some(({ kind }) => kind !== "report") ||
    needsOf(squad).some(({ message }) => !known.has(message));
  const timedOut = !(yield* follow(book, patience, isNeeded));
  return { timedOut, messages: yield* takeMessages(caller, book) };
});

/** To be called when the caller is shown the squad's status. */
export const noteLook = (caller: Caller, { squad: { books } }: SquadBook) =>
  noteShown(caller, books.opening.id, [...openGates(books).map(({ gate }) => gate), ...books.edits.keys()]);

/** With no id, it must be plain which gate or held edit is meant. */
export const answer = Effect.fnUntraced(function* (
  caller: Caller,
  book: SquadBook,
  named: string | undefined,
  granted: boolean,
) {
  const { books } = book.squad;
  const waiting = [
    ...openGates(books).map(({ gate, action }) => ({
      id: gate,
      what: action,
      command: { type: "decide gate", gate, granted } as const,
    })),
    ...Array.from(books.edits.values(), ({ id, file }) => ({
      id,
      what: `an edit to ${file}`,
      command: { type: "settle edit", edit: id, confirmed: granted } as const,
    })),
  ];
  const [one, other] = waiting.filter(({ id }) => (named ?? id) === id);
  if (waiting.length === 0) return yield* refuse("No gate is open, and no edit is held.");
  if (!one || other) {
    const flaw = one ? "Several wait for an answer." : `Nothing called "${named}" waits for an answer.`;
    const lines = waiting.map(({ id, what }) => `  ${id}  ${printable(what)}`);
    return yield* refuse([`${flaw} Name one of these:`, ...lines].join("\n"));
  }
  // The first can be taken for no other.
  if (granted && named === undefined && books.gates.size + books.editsProposed > 1) {
    const command = `escouade squad approve ${one.id} --squad ${books.opening.slug}`;
    yield* requireShown(caller, { owner: books.opening.id, gate: one.id, action: printable(one.what), command });
  }
  return { id: one.id, what: one.what, logged: yield* order(caller, book, one.command) };
});

export const takeOver = (caller: Caller, book: SquadBook, lead = leadOf(caller)) =>
  order(caller, book, { type: "take over", lead, parent: caller.parent });

export const leadOf = ({ parent }: Caller): Lead => (parent === null ? "person" : "agent");

/** Asking again while it is under way only waits again. */
export const dissolve = Effect.fnUntraced(function* (
  caller: Caller,
  book: SquadBook,
  { abort, reason }: Omit<Extract<Command, { type: "dissolve" }>, "type">,
  { timeoutMs, onLook }: Patience,
) {
  const { dissolution, exit } = book.squad.books;
  const isUnderWay = dissolution !== null || (exit === "running" && !abort);
  if (!isUnderWay || caller.spawned !== undefined) yield* direct(caller, book, { type: "dissolve", abort, reason });
  return yield* follow(
    book,
    { timeoutMs, onLook },
    ({ books }) => books.dissolution === null && books.exit !== "running",
  );
});
