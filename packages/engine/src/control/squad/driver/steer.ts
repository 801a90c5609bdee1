// Brings a teammate its messages in mid-turn, where its harness can be steered.
import { Effect } from "effect";
import { batchOf } from "../../../domain/squad/decide.ts";
import { play } from "../../../domain/squad/duties.ts";
import type { Move } from "../../../domain/squad/events.ts";
import { steerFor } from "../../../domain/squad/prompts.ts";
import {
  isPastCap,
  isServing,
  mailFor,
  type SquadMember,
  type SquadState,
  unsteeredFor,
} from "../../../domain/squad/state.ts";
import type { Conversation } from "../../agent-runner/conversation.ts";
import type { SquadBook } from "../squad-book.ts";

/** News alone is not worth an interruption, and a leaver's messages wait for its successor. */
function dueTo(books: SquadState, id: string) {
  const member = books.members.get(id);
  if (member?.kind !== "teammate" || !isServing(member) || !member.turn || member.turn.isRecalled) return [];
  const mail = batchOf(unsteeredFor(books, member.name, member));
  const isDue = mail.some(({ kind }) => kind !== "report") && !books.seats.get(member.name)?.rotation;
  return isDue && !isPastCap(books) ? mail : [];
}

/** They are set aside first, so that the teammate's own tools do not bring them a second time. */
export const steer = Effect.fnUntraced(function* (book: SquadBook, agent: string, { steering }: Conversation) {
  if (!steering?.isReady || dueTo(book.squad.books, agent).length === 0) return;
  const { events, mail } = yield* book.write((squad, at) => {
    const due = dueTo(squad.books, agent);
    const move: Move = { type: "messages-steered", agent, messages: due.map(({ message }) => message) };
    return { events: play(squad, due.length > 0 ? [move] : [], at), mail: due };
  });
  if (events.length > 0)
    steering.offer(
      mail.map(({ message }) => message),
      steerFor(mail),
    );
});

export function* steeredIn(
  books: SquadState,
  { id, name }: SquadMember,
  conversation: Conversation | undefined,
): Generator<Move> {
  const messages = mailFor(books, name).flatMap(({ message }) => (conversation?.steered.has(message) ? message : []));
  if (messages.length > 0) yield { type: "messages-delivered", to: name, agent: id, messages };
}
