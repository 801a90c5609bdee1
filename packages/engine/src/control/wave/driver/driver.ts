// Keeps one run of a plan until it is over or blocked: does its duties and its chores, and relays to its agents.
import { randomBytes } from "node:crypto";
import { Effect, FiberMap, Latch } from "effect";
import { thisSystem } from "../../../base/process/this-system.ts";
import { endTree } from "../../../base/process/tree.ts";
import type { Agent } from "../../../domain/agent/delegation.ts";
import { idsFor } from "../../../domain/agent/ids.ts";
import { type Chore, choresOf, doDuties } from "../../../domain/wave/duties.ts";
import type { Move } from "../../../domain/wave/events.ts";
import { noteBlock } from "../../../domain/wave/requests.ts";
import { holderOf, mailFor, seatsAtWork, type WaveMember } from "../../../domain/wave/state.ts";
import { Installation } from "../../../store/installation.ts";
import type { Conversation } from "../../agent-runner/conversation.ts";
import type { Book } from "../../agents/book.ts";
import { takeOver } from "../../agents/handover.ts";
import type { Instruments } from "../../squad/driver/driver.ts";
import type { PlanBook } from "../plan-book.ts";
import { keyOf, perform } from "./chores.ts";
import { bookFor, passDown, passedUp } from "./relay.ts";
import { gitMarkOf, halt, landingMarkOf, Site } from "./site.ts";

const TICK_MS = 40;
const GRACE_MS = 1000;
/** Writing the plan costs three readings of it, so reports that come in a burst are written together. */
const WRITE_MS = 2000;
/** A hook may have left a process that carries git's mark for good. */
const LANDING_MS = 30_000;

const untilGone = Effect.fnUntraced(function* (mark: string) {
  const living = Effect.orElseSucceed(
    Effect.tryPromise(() => thisSystem.list()),
    () => [],
  );
  while ((yield* living).some((one) => one.mark === mark && !one.isZombie)) yield* Effect.sleep(5 * TICK_MS);
}, Effect.timeoutOption(LANDING_MS));

export const keepPlan = Effect.fnUntraced(function* (book: PlanBook, { conversations, report }: Instruments) {
  const { dataFolder, host } = yield* Installation;
  const chores = yield* FiberMap.make<string>();
  const bell = yield* Latch.make();
  const agents = new Map<string, Book>();
  let { env } = host;
  let doneAt = 0;
  let isFirst = true;
  let writtenAt = Number.NEGATIVE_INFINITY;
  const record = (...moves: Move[]) => book.write((run, at) => ({ events: run.play(moves, at) }));
  const memberNow = (id: string): WaveMember => book.fold.books.members.get(id) as WaveMember;

  /** They are set aside first, so that the agent's own tools do not bring them a second time. */
  const steer = Effect.fnUntraced(function* (
    { id: agent, seat, turn, pause, isDismissed }: WaveMember,
    { steering }: Conversation,
  ) {
    if (!steering?.isReady || !turn || turn.isRecalled || pause || isDismissed) return;
    const dueIn = ({ books }: PlanBook["fold"]) => mailFor(books, seat).filter(({ steeredTo }) => steeredTo !== agent);
    if (dueIn(book.fold).length === 0) return;
    const { events, due } = yield* book.write((run, at) => {
      const notes = dueIn(run);
      return { due: notes, events: run.play([{ type: "notes-steered", agent, notes: notes.map(({ id }) => id) }], at) };
    });
    if (events.length > 0 && due.length > 0)
      steering.offer(
        due.map(({ id }) => String(id)),
        due.map(noteBlock).join("\n\n"),
      );
  });

  const relay = Effect.fnUntraced(function* (id: string) {
    const known = agents.get(id);
    const own = known ?? (yield* bookFor(book.fold.books, memberNow(id), env));
    if (!own)
      return void (yield* record({ type: "seat-vacated", agent: id, cause: "transient", reason: null, costUsd: null }));
    agents.set(id, own);
    yield* own.sync;
    const conversation = conversations.get(id);
    const moves = yield* passedUp(book.fold.books, memberNow(id), own.delegation.agent(id) as Agent, conversation);
    if (moves.length > 0) yield* record(...moves);
    if (memberNow(id).isGone) return void agents.delete(id);
    if (conversation) yield* steer(memberNow(id), conversation);
    yield* passDown(book.fold.books, memberNow(id), own);
  });

  const doChore = Effect.fnUntraced(function* (chore: Chore) {
    const key = keyOf(chore);
    const wasFirst = isFirst;
    if (chore.kind !== "write") isFirst = false;
    const moves = yield* perform(new Site(book.fold.books, env, record), book.fold, chore, wasFirst);
    yield* book.write((run, at) => {
      // A lead may have spoken meanwhile, and then what was found is out of date.
      if (!choresOf(run).some((one) => keyOf(one) === key)) return { events: [] };
      const objection = moves[0] && run.objectionTo({ ...moves[0], at });
      return {
        events: run.play(
          objection ? [{ type: "plan-stopped", ...halt("refused", objection, "Change the plan").stop }] : moves,
          at,
        ),
      };
    });
    if (chore.kind === "write") writtenAt = performance.now();
  });

  // A supervisor that died may have left git at work.
  yield* Effect.promise(() => endTree({ mark: gitMarkOf(book.fold.books) }, GRACE_MS));
  // In the user's checkout it is left to finish.
  yield* book.sync;
  if (["landing", "closing"].includes(book.fold.phase)) yield* untilGone(landingMarkOf(book.fold.books));
  for (yield* book.sync; !book.fold.isOver && book.fold.books.blockedAt === null; yield* book.sync) {
    env = takeOver(dataFolder, book.fold.books.opening.id) ?? env;
    yield* bell.close;
    for (const { id, isGone } of Array.from(book.fold.books.members.values())) if (!isGone) yield* relay(id);
    const hasNews = book.version !== doneAt;
    if (hasNews)
      yield* book.write((run, at) => ({
        events: doDuties(run, at, () => idsFor(at, randomBytes(3).toString("hex")).agent(0)),
      }));
    doneAt = book.version;
    const wanted = new Map(choresOf(book.fold).map((chore) => [keyOf(chore), chore]));
    const isBusy =
      wanted.has("write") && seatsAtWork(book.fold.books).some((seat) => seat.litter === null || holderOf(seat)?.turn);
    if (isBusy && performance.now() - writtenAt < WRITE_MS) wanted.delete("write");
    for (const [key] of Array.from(chores)) if (!wanted.has(key)) yield* FiberMap.remove(chores, key);
    for (const [key, chore] of wanted) {
      const done = Effect.catchCause(Effect.andThen(doChore(chore), bell.open), report);
      yield* FiberMap.run(chores, key, done, { onlyIfMissing: true });
    }
    yield* Effect.timeoutOption(bell.await, hasNews ? 1 : TICK_MS);
  }
}, Effect.scoped);
