// Follows the journal, carries out what it calls for, and ends when nothing is left to do.
import { Cause, Clock, Effect, FiberMap } from "effect";
import { accountOf } from "../../base/errors.ts";
import { statOf } from "../../base/files/paths.ts";
import { type Intent, intentsOf, needsSupervisor } from "../../domain/agent/intents.ts";
import type { Host } from "../../harness/kit/host.ts";
import { wakeUpOf } from "../../projections/status/spawned-agent.ts";
import { agentSettingsOf } from "../../store/config/agent-settings.ts";
import { configPath, loadConfig } from "../../store/config/config.ts";
import type { Program } from "../../store/harness-setup/launcher.ts";
import { pruneStreams } from "../../store/ingest/prune-spool.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { hasLock, takeLock } from "../../store/journal/lock.ts";
import { attend } from "../agent-runner/attend.ts";
import type { Conversation } from "../agent-runner/conversation.ts";
import { endProcesses, recover, settle } from "../agent-runner/settle.ts";
import { AgentHandle } from "../agents/agent-handle.ts";
import { type Book, Shelf } from "../agents/book.ts";
import { dropStaleHandovers, takeOver } from "../agents/handover.ts";
import { openMeter } from "../agents/meter.ts";
import { postWakeUp, withdrawWakeUp } from "../wake-ups/mailbox.ts";
import { keepers, listKept } from "./drivers.ts";

const POLL_MS = 25;
/** Spawns come in bursts, which one supervisor serves. */
const LINGER_MS = 1000;
const RETRY_MS = 2000;

const report = (cause: Cause.Cause<unknown>) => Effect.logError(Cause.pretty(cause));

const wake = Effect.fnUntraced(function* (book: Book) {
  const { dataFolder } = yield* Installation;
  const { parent } = book.delegation.opening;
  const wakeUp = wakeUpOf(book.delegation);
  if (parent) postWakeUp(dataFolder, parent, wakeUp);
  yield* book.record({ type: "wake-up-posted" });
  // Its parent may have asked for it, or canceled, while it was being written.
  if (parent && book.delegation.wakeUp === "closed") withdrawWakeUp(dataFolder, parent, wakeUp.id);
});

/** Whatever goes wrong around one agent ends that agent, and no other. */
const giveUp = Effect.fnUntraced(function* (post: AgentHandle, cause: Cause.Cause<unknown>) {
  if (Cause.hasDies(cause)) yield* report(cause);
  yield* post.record({ type: "stop-asked", ending: "failed", reason: accountOf(Cause.squash(cause)) });
  yield* endProcesses(post);
  yield* settle(post, {});
});

const work = Effect.fnUntraced(function* (shelf: Shelf, program: Program) {
  const { dataFolder, host } = yield* Installation;
  // A newer program may have migrated while the lock was free. This one would hold it for ever, and record nothing.
  yield* (yield* Journal).checkFormat();
  const meter = yield* openMeter;
  const fibers = yield* FiberMap.make<string>();
  const settingsFile = yield* configPath;
  const conversations = new Map<string, Conversation>();
  const keepAll = yield* keepers;
  const environments = new WeakMap<Book, Host["env"]>();
  let settings = agentSettingsOf({});
  let settingsAt = Number.NaN;

  const act = Effect.fnUntraced(function* (intent: Intent, book: Book) {
    if (intent.kind === "wake") return yield* wake(book);
    const agent = intent.agent.spec.id;
    if (intent.kind === "resume") return void (yield* book.record({ type: "resume-asked", agent }));
    if (intent.kind === "abandon")
      return void (yield* book.record({ type: "stop-asked", agent, ending: "failed", reason: intent.reason }));
    const own = { ...host, env: environments.get(book) ?? host.env };
    const post = new AgentHandle({ dataFolder, host: own, program, settings, meter }, book, agent);
    const task = Effect.gen(function* () {
      yield* intent.kind === "launch" ? attend(post, conversations) : recover(post);
    }).pipe(
      Effect.catchCause((cause) => (Cause.hasInterruptsOnly(cause) ? Effect.void : giveUp(post, cause))),
      // The journal cannot be written. The agent is recovered once it can.
      Effect.catchCause((cause) => Effect.andThen(report(cause), Effect.sleep(RETRY_MS))),
      Effect.ensuring(Effect.sync(() => post.log.close())),
    );
    yield* FiberMap.run(fibers, agent, task);
  });

  const step = Effect.gen(function* () {
    for (const book of yield* shelf.sync) {
      const env = takeOver(dataFolder, book.delegation.opening.id);
      if (env) environments.set(book, env);
    }
    const changedAt = statOf(settingsFile)?.ctimeMs ?? 0;
    // A mistake in the file leaves the last settings in force.
    if (changedAt !== settingsAt)
      settings = yield* Effect.orElseSucceed(Effect.map(loadConfig, agentSettingsOf), () => settings);
    settingsAt = changedAt;
    const attended = new Set(Array.from(fibers, ([id]) => id));
    shelf.drop(({ delegation }) => delegation.isOver && !delegation.agents.some(({ spec }) => attended.has(spec.id)));

    const books = new Map(shelf.books.map((book) => [book.delegation, book]));
    const circumstances = { now: yield* Clock.currentTimeMillis, slots: settings.atOnce, attended };
    for (const intent of intentsOf([...books.keys()], circumstances))
      yield* act(intent, books.get(intent.delegation) as Book);
    const kept = yield* keepAll({ meter, conversations });
    return attended.size + kept > 0 || [...books.keys()].some(needsSupervisor);
  });

  // With its data folder gone, nobody could ever hear from its agents.
  for (let idle = 0; idle < LINGER_MS && hasLock(dataFolder); ) {
    const isBusy = yield* Effect.catchCause(step, (cause) =>
      Effect.as(Effect.andThen(report(cause), Effect.sleep(RETRY_MS)), true),
    );
    idle = isBusy ? 0 : idle + POLL_MS;
    yield* Effect.sleep(POLL_MS);
  }
  const now = yield* Clock.currentTimeMillis;
  yield* Effect.ignore(Effect.try(() => dropStaleHandovers(dataFolder, now)));
}, Effect.scoped);

export const supervise = Effect.fnUntraced(function* (program: Program) {
  const { dataFolder } = yield* Installation;
  const shelf = new Shelf();
  yield* Effect.ignore(pruneStreams);
  for (let release = takeLock(dataFolder); release; release = takeLock(dataFolder)) {
    yield* Effect.ensuring(work(shelf, program), Effect.sync(release));
    // Whoever recorded something and then saw the lock held has started no other supervisor.
    const late = new Shelf();
    const hasAgents = (yield* late.sync).some(({ delegation }) => needsSupervisor(delegation));
    if (!hasLock(dataFolder) || !(hasAgents || (yield* listKept()).kept.some(({ isLive }) => isLive))) return;
  }
});
