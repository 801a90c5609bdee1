// Takes an agent from its handshake to the end of its task.

import { Effect } from "effect";
import { excerpt } from "../../base/text/excerpt.ts";
import { askedAgain, briefingOf, goOnAfter, goOnWithout, type Predecessor } from "../../domain/agent/briefing.ts";
import { isWithdrawn, takesTurns } from "../../domain/agent/delegation.ts";
import type { Stop } from "../../domain/agent/events.ts";
import { nameOf } from "../../domain/agent/intents.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { JournalError } from "../../store/journal/journal.ts";
import type { Launch } from "../acp/launch.ts";
import { openSession, reasonForError, usageLimitIn } from "../acp/session.ts";
import type { AgentHandle } from "../agents/agent-handle.ts";
import { filesOf, sharedFolderOf } from "../agents/folders.ts";
import { keepText, keptText } from "../agents/texts.ts";
import { openDrafting } from "../planner/drafting.ts";
import type { Conversation } from "./conversation.ts";
import { capReached, failed, type Stopwatch } from "./limits.ts";

const MAX_NUDGES = 5;
const RECALL_MS = 1000;
/** An agent that dies closes its output a moment before its exit is known, and the exit says more. */
const EXIT_MS = 500;

/** `parked` is no end: the agent goes on in its session once a usage limit is over. */
export type Verdict = Stop | "parked";

const STOPS: Readonly<Record<string, string>> = {
  max_tokens: "Its reply reached the model's limit on tokens.",
  max_turn_requests: "It reached its harness's limit on requests in one turn.",
  refusal: "Its model refused to go on.",
  cancelled: "Its harness cancelled the turn.",
};

const verdictOn = (stopReason: string): Verdict =>
  stopReason === "end_turn"
    ? { ending: "done", reason: null }
    : failed(STOPS[stopReason] ?? "Its turn ended for no reason that ACP knows.");

export function died({ exit, stderr }: Conversation): Verdict {
  const said = excerpt(
    stderr
      .trim()
      .split("\n")
      .findLast((line) => /error/i.test(line)) ?? stderr.trim().split("\n").at(-1),
  );
  return failed(`Its process ${exit?.how} before its work was done.${said ? ` It said: ${said}` : ""}`);
}

const firstPrompt = Effect.fnUntraced(function* ({ agent, stream, files, id, services: { dataFolder } }: AgentHandle) {
  const before: Predecessor[] = [];
  for (const other of agent.spec.after.flatMap((one) => stream.state.agent(one) ?? [])) {
    const result = (yield* keptText("result", other.spec.id)) ?? "";
    before.push({ name: nameOf(other), result, resultFile: filesOf(dataFolder, other.spec.id).result });
  }
  const places = { own: files.folder, shared: sharedFolderOf(dataFolder, stream.state.opening.id) };
  return [(yield* keptText("task", id)) ?? "", briefingOf(agent.spec, places, before)];
});

/** An agent whose process runs, with all that its turns need. */
interface TurnContext {
  readonly handle: AgentHandle;
  readonly adapter: Adapter;
  readonly launch: Launch;
  readonly conversation: Conversation;
  readonly watch: Stopwatch;
  /** Notes what the agent has done against its policy since the last audit. */
  readonly audit: Effect.Effect<void, JournalError>;
  /** Undoes what its harness changed in its worktree while starting. */
  readonly undoRewrites: () => void;
}

const attempt = <Result>(action: () => Promise<Result>) =>
  Effect.promise(() => action().catch((error: unknown) => (error instanceof Error ? error : new Error(String(error)))));

const failure = Effect.fnUntraced(function* (conversation: Conversation, reason: string) {
  yield* Effect.timeoutOption(
    Effect.promise(() => conversation.exited),
    EXIT_MS,
  );
  return conversation.exit ? died(conversation) : failed(reason);
});

/** Sends a prompt, and goes on past a usage limit or a refusal that cuts it short. Gives why the turn stopped, or a verdict. */
const playTurn = Effect.fnUntraced(function* (running: TurnContext, first: readonly string[], afterLimit: string) {
  const { handle, adapter, launch, conversation, watch } = running;
  const { session, isLoadable } = handle.agent.state.context;
  let texts = first;
  for (let nudges = 0; ; ) {
    const stop = handle.agent.state.context.prompts > 0 ? yield* capReached(handle, conversation) : undefined;
    if (stop) return stop;
    if (isWithdrawn(handle.agent)) return { stopReason: "cancelled" };
    if (!(yield* handle.record({ type: "prompt-sent" }))) return yield* Effect.never;
    conversation.refusal = undefined;
    const outcome = yield* attempt(() => conversation.prompt(session ?? "", texts));
    const error = outcome instanceof Error ? outcome : undefined;

    const reply = handle.reply.isFresh ? handle.reply.text("last message") : "";
    const limit = usageLimitIn(adapter, { error, reply }, Date.now());
    if (limit) {
      handle.log.note("waits", "It has met a usage limit.");
      yield* handle.record({ type: "usage-limit-hit", resetsAt: limit.resetsAt, ranMs: watch.ms });
      watch.ms = 0;
      if (isLoadable) return "parked" as const;
      yield* handle.until(({ state }) => state.context.limit === null);
      texts = [afterLimit];
      continue;
    }
    if (error) return yield* failure(conversation, reasonForError(adapter, error));

    const { refusal } = conversation as Conversation;
    // Any agent may take a refusal for a cancel, above all one that offers no way to reject just once.
    const wasCutShort =
      outcome === "cancelled" || (launch.refusalEndsTurn && outcome === "end_turn" && !handle.reply.isFresh);
    if (!refusal || !wasCutShort) return { stopReason: String(outcome) };
    if (++nudges > MAX_NUDGES) return failed(`It kept trying what it may not do: ${refusal}`);
    texts = [goOnWithout(refusal)];
  }
});

const verdictAfter = (outcome: Effect.Success<ReturnType<typeof playTurn>>): Verdict =>
  typeof outcome === "object" && "stopReason" in outcome ? verdictOn(outcome.stopReason ?? "") : outcome;

const playTask = Effect.fnUntraced(function* (running: TurnContext) {
  const { handle, conversation } = running;
  const { prompts, wasLimited } = handle.agent.state.context;
  const goOn = goOnAfter(wasLimited ? "usage limit" : "crash", handle.files.task);
  // A crash can come between the intent to send a task and the sending.
  const texts =
    prompts === 0
      ? yield* firstPrompt(handle)
      : conversation.hasPast
        ? [goOn]
        : [...(yield* firstPrompt(handle)), goOn];
  return verdictAfter(yield* playTurn(running, texts, goOnAfter("usage limit", handle.files.task)));
});

/** A planner is sent back, in its session, until its plan validates. Each draft is kept, so a crash repeats none. */
const playDrafts = Effect.fnUntraced(function* (running: TurnContext) {
  const { handle, conversation } = running;
  const desk = yield* openDrafting(handle);
  for (let isCutShort = handle.agent.state.context.prompts > 0; ; isCutShort = false) {
    const step = yield* desk.next;
    if ("ending" in step) return step;
    const { sendBack } = step;
    const cause = handle.agent.state.context.wasLimited ? "usage limit" : "crash";
    if (sendBack !== null) handle.log.note("sent back", sendBack);
    const verdict: Verdict = yield* sendBack === null
      ? playTask(running)
      : Effect.map(
          playTurn(running, [isCutShort ? askedAgain(cause, sendBack) : sendBack], askedAgain("usage limit", sendBack)),
          verdictAfter,
        );
    if (verdict === "parked" || verdict.ending !== "done") return verdict;
    yield* desk.takeDraft(conversation.written);
  }
});

/** Calls a withdrawn turn back. This ends only if the agent does not answer the cancel. */
const recall = Effect.fnUntraced(function* ({ handle, conversation }: TurnContext) {
  yield* handle.until((agent) => isWithdrawn(agent) && agent.state.context.limit === null);
  conversation.agent.notify("session/cancel", { sessionId: handle.agent.state.context.session ?? "" }).catch(() => {});
  yield* Effect.sleep(Math.max(handle.services.settings.graceSeconds * 1000, RECALL_MS));
  return failed("It did not answer a cancel.");
});

/** The agent of a squad or a wave takes each turn that is queued for it, and is idle in between. */
const playQueue = Effect.fnUntraced(function* (running: TurnContext) {
  const { handle, watch, audit } = running;
  for (;;) {
    yield* handle.until(({ state: { context } }) => context.turns.queued > context.turns.finished);
    const {
      turns: { queued: turn, sent },
      wasLimited,
    } = handle.agent.state.context;
    // A crash can come between keeping a reply and recording that the turn is over.
    if ((yield* keptText(`reply ${turn}`, handle.id)) === undefined) {
      const prompt = (yield* keptText(`prompt ${turn}`, handle.id)) ?? "";
      const text = sent === turn ? askedAgain(wasLimited ? "usage limit" : "crash", prompt) : prompt;
      handle.log.note("turn", String(turn));
      const outcome = yield* Effect.raceFirst(
        playTurn(running, [text], askedAgain("usage limit", prompt)),
        recall(running),
      );
      if (outcome === "parked" || "ending" in outcome) return outcome as Verdict;
      yield* audit;
      yield* keepText(`reply ${turn}`, handle.id, handle.reply.text("last message"));
    }
    handle.reply.clear();
    watch.ms = 0;
    if (!(yield* handle.record({ type: "turn-finished", turn }))) return yield* Effect.never;
  }
});

export const playTurns = Effect.fnUntraced(function* (running: TurnContext) {
  const { handle, adapter, launch, conversation } = running;
  const opened = yield* attempt(() =>
    openSession(conversation.agent, adapter, launch, handle.agent.state.context.session),
  );
  running.undoRewrites();
  if (opened instanceof Error) return yield* failure(conversation, opened.message);
  yield* handle.record({ type: "session-opened", ...opened });
  handle.log.note("session", opened.session);
  const { spec } = handle.agent;
  const verdict: Verdict = yield* (takesTurns(spec) ? playQueue : spec.drafts ? playDrafts : playTask)(running);
  return verdict;
});
