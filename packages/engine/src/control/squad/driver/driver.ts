// Keeps one squad for as long as it is live: carries out its intents, records their outcomes, and does its duties.
import { isDeepStrictEqual } from "node:util";
import { Clock, Effect, FiberMap } from "effect";
import type { Agent } from "../../../domain/agent/delegation.ts";
import { decide } from "../../../domain/squad/decide.ts";
import { doDuties, play } from "../../../domain/squad/duties.ts";
import type { Move } from "../../../domain/squad/events.ts";
import { isAtRest } from "../../../domain/squad/needs.ts";
import { movesAfter } from "../../../domain/squad/replies.ts";
import type { Squad } from "../../../domain/squad/squad.ts";
import { isServing, type SquadMember, trialOf } from "../../../domain/squad/state.ts";
import { Registry } from "../../../project-files/registry/registry.ts";
import { Installation } from "../../../store/installation.ts";
import type { Conversation } from "../../agent-runner/conversation.ts";
import type { Book } from "../../agents/book.ts";
import { takeOver } from "../../agents/handover.ts";
import type { Meter } from "../../agents/meter.ts";
import { keptText } from "../../agents/texts.ts";
import type { SquadBook } from "../squad-book.ts";
import { runCheck } from "./checks.ts";
import { bookFor, passDown, passedUp } from "./relay.ts";
import { steer, steeredIn } from "./steer.ts";

const TICK_MS = 40;
/** A squad may wait for a person for days. */
const RESTING_MS = 250;
const REGISTRY_MS = 500;
/** With no cap to hold, a figure that is this old will do. */
const MEASURE_MS = 5000;

export interface Instruments {
  readonly meter: Meter;
  /** Those of the agents that are running. */
  readonly conversations: ReadonlyMap<string, Conversation>;
  /** For what goes wrong and should not stop the squad. */
  report(error: unknown): Effect.Effect<void>;
}

export const keep = Effect.fnUntraced(function* (book: SquadBook, { meter, conversations, report }: Instruments) {
  const { dataFolder, host } = yield* Installation;
  const { opening } = book.squad.books;
  const registry = new Registry(opening, dataFolder);
  const checks = yield* FiberMap.make<string>();
  const agents = new Map<string, Book>();
  const framesAtSweep = new Map<string, number | undefined>();
  const measuredAt = new Map<string, number>();
  let { env } = host;
  let isResting = false;
  let doneAt = 0;
  let projected = { version: 0, at: 0 };
  const record = (movesOf: (squad: Squad) => Iterable<Move>) =>
    book.write((squad, at) => ({ events: play(squad, movesOf(squad), at) }));
  const memberNow = (id: string): SquadMember => book.squad.books.members.get(id) as SquadMember;

  const measure = Effect.fnUntraced(function* (
    { id, measures }: SquadMember,
    { spec, state: { context } }: Agent,
    isDue: boolean,
  ) {
    const now = yield* Clock.currentTimeMillis;
    const isPaused = context.limit !== null;
    if (!isDue && isPaused === measures.isPaused && now - (measuredAt.get(id) ?? 0) < MEASURE_MS) return;
    measuredAt.set(id, now);
    const conversation = conversations.get(id);
    const metered =
      context.session === null || context.settlement
        ? undefined
        : yield* Effect.orElseSucceed(meter(spec.harness, context.session), () => undefined);
    const figures = [metered?.costUsd, conversation?.costUsd, context.settlement?.costUsd, measures.costUsd].filter(
      (usd) => typeof usd === "number",
    );
    const fresh = {
      costUsd: figures.length > 0 ? Math.max(...figures) : null,
      contextTokens: conversation?.contextTokens ?? measures.contextTokens,
      compactions: metered?.compactions ?? measures.compactions,
      violations: context.notes.flatMap(({ kind, text }) => (kind === "violation" ? text : [])),
      isPaused,
    };
    if (!isDeepStrictEqual(fresh, measures)) yield* record(() => [{ type: "agent-measured", agent: id, ...fresh }]);
  });

  const relay = Effect.fnUntraced(function* (id: string) {
    const own = agents.get(id) ?? (yield* bookFor(book.squad.books, memberNow(id), env));
    if (!own) return void (yield* record(() => [{ type: "agent-gone", agent: id, reason: null }]));
    agents.set(id, own);
    yield* own.sync;
    const member = memberNow(id);
    const agent = own.delegation.agent(id) as Agent;
    const { turns, settlement } = agent.state.context;
    const conversation = conversations.get(id);
    const hasAnswered = member.turn !== null && turns.finished === member.turns;
    const isCapped = member.turn !== null && book.squad.books.terms.budget.usd !== null;
    // Before anything follows from its turn, since that may have passed the cap.
    if (member.turn || settlement) yield* measure(member, agent, hasAnswered || isCapped || settlement !== null);
    if (hasAnswered) {
      const reply = (yield* keptText(`reply ${turns.finished}`, id)) ?? "";
      const file = member.turn?.purpose === "handoff" ? registry.handoffOf(member.name, member.turn.at) : undefined;
      yield* record(({ books }) => steeredIn(books, memberNow(id), conversation));
      yield* record(({ books }) => (memberNow(id).turn ? movesAfter(books, memberNow(id), reply, file) : []));
    } else if (conversation && agent.state.context.gates.length === 0) yield* steer(book, id, conversation);
    yield* record(({ books }) => passedUp(books, memberNow(id), agent));
    if (memberNow(id).isGone) agents.delete(id);
    else yield* passDown(book.squad.books, memberNow(id), own);
  });

  const runChecks = Effect.gen(function* () {
    const { books } = book.squad;
    const subjects = books.dissolution ? [] : [...books.tasks.keys(), ...books.criteria.map(({ id }) => id)];
    const wanted = new Map(
      subjects.flatMap((subject) => {
        const mark = trialOf(books, subject)?.mark;
        return mark ? [[mark, subject] as const] : [];
      }),
    );
    for (const [mark] of Array.from(checks)) if (!wanted.has(mark)) yield* FiberMap.remove(checks, mark);
    for (const [mark, subject] of wanted) {
      const check = Effect.flatMap(runCheck(books, subject, mark, env), (result) =>
        record((squad) =>
          trialOf(squad.books, subject)?.mark === mark ? [{ type: "check-ended", subject, ...result }] : [],
        ),
      );
      yield* FiberMap.run(checks, mark, Effect.catchCause(check, report), { onlyIfMissing: true });
    }
  });

  /** It reads no more than counters, and calls no model. */
  const sweep = Effect.suspend(() => {
    const members = [...book.squad.books.members.values()].filter(isServing);
    const active = members.filter(({ id, measures }) => {
      const conversation = conversations.get(id);
      const isHeld = measures.isPaused || (agents.get(id)?.delegation.agent(id)?.state.context.gates.length ?? 0) > 0;
      return isHeld || !conversation || conversation.isInTool || conversation.frames !== framesAtSweep.get(id);
    });
    for (const { id } of members) framesAtSweep.set(id, conversations.get(id)?.frames);
    return record(() => [{ type: "swept", active: active.map(({ id }) => id) }]);
  });

  const project = Effect.gen(function* () {
    const context = yield* Effect.context<never>();
    const submit: Parameters<Registry["sync"]>[1] = (actor, command) => {
      const decision = Effect.runSyncWith(context)(book.write((squad, at) => decide(squad, actor, command, at)));
      return "refusal" in decision ? decision.refusal : undefined;
    };
    // The registry is only a copy, so a folder that cannot be written does not stop the work.
    yield* Effect.catch(
      Effect.try(() => registry.sync(() => book.squad, submit)),
      report,
    );
    projected = { version: book.version, at: yield* Clock.currentTimeMillis };
  });

  const dissolve = Effect.gen(function* () {
    if (!book.squad.books.archive)
      yield* record((squad) => [{ type: "archive-begun", path: registry.archivePath(squad) }]);
    if (!book.squad.books.archive) return;
    yield* Effect.try(() => registry.archive(book.squad));
    yield* record(() => [{ type: "squad-archived" }]);
  });

  while (book.squad.phase !== "dissolved") {
    env = takeOver(dataFolder, opening.id) ?? env;
    yield* book.sync;
    const now = yield* Clock.currentTimeMillis;
    const { isSweepAsked, sweptAt, members, archive } = book.squad.books;
    if (!archive && (isSweepAsked || book.version !== projected.version || now - projected.at >= REGISTRY_MS))
      yield* project;
    for (const { id, isGone } of Array.from(members.values())) if (!isGone) yield* relay(id);
    // With every agent idle, a timed sweep could find nothing.
    const isDue = now - sweptAt >= opening.mission.sweepMs && [...members.values()].some(({ turn }) => turn !== null);
    if (isSweepAsked || isDue) yield* sweep;
    if (book.version !== doneAt) {
      const { events } = yield* book.write((squad, at) => ({ events: doDuties(squad, at) }));
      doneAt = events.length > 0 ? 0 : book.version;
      isResting = isAtRest(book.squad);
    }
    yield* runChecks;
    if (book.squad.phase === "dissolve") yield* dissolve;
    yield* Effect.sleep(doneAt === 0 ? 1 : isResting ? RESTING_MS : TICK_MS);
  }
}, Effect.scoped);
