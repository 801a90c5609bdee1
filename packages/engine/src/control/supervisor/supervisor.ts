// Follows the journal, carries out what it calls for, and ends when nothing is left to do.
import { Cause, Clock, Effect, FiberMap } from "effect";
import { reasonWithPath } from "../../base/errors.ts";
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
import { DelegationCache, type DelegationStream } from "../agents/delegations.ts";
import { dropStaleHandovers, takeOver } from "../agents/handover.ts";
import { openMeter } from "../agents/meter.ts";
import { postWakeUp, withdrawWakeUp } from "../wake-ups/mailbox.ts";
import { drivers, hasLiveWork } from "./drivers.ts";

const POLL_MS = 25;
/** Spawns come in bursts, which one supervisor serves. */
const LINGER_MS = 1000;
const RETRY_MS = 2000;

const report = (cause: Cause.Cause<unknown>) => Effect.logError(Cause.pretty(cause));

const wake = Effect.fnUntraced(function* (stream: DelegationStream) {
  const { dataFolder } = yield* Installation;
  const { parent } = stream.state.opening;
  const wakeUp = wakeUpOf(stream.state);
  if (parent) postWakeUp(dataFolder, parent, wakeUp);
  yield* stream.record(() => [{ type: "wake-up-posted" }]);
  // The parent may have asked for the wake-up, or canceled, while it was being written.
  if (parent && stream.state.wakeUp === "closed") withdrawWakeUp(dataFolder, parent, wakeUp.id);
});

/** Whatever goes wrong around one agent ends that agent, and no other. */
const giveUp = Effect.fnUntraced(function* (handle: AgentHandle, cause: Cause.Cause<unknown>) {
  if (Cause.hasDies(cause)) yield* report(cause);
  yield* handle.record({ type: "stop-asked", ending: "failed", reason: reasonWithPath(Cause.squash(cause)) });
  yield* endProcesses(handle);
  yield* settle(handle, {});
});

const work = Effect.fnUntraced(function* (delegations: DelegationCache, program: Program) {
  const { dataFolder, host } = yield* Installation;
  // A newer program may have migrated while the lock was free. This one would hold it for ever, and record nothing.
  yield* (yield* Journal).checkFormat();
  const meter = yield* openMeter;
  const fibers = yield* FiberMap.make<string>();
  const settingsFile = yield* configPath;
  const conversations = new Map<string, Conversation>();
  const driveAll = yield* drivers;
  const environments = new WeakMap<DelegationStream, Host["env"]>();
  let settings = agentSettingsOf({});
  let settingsAt = Number.NaN;

  const act = Effect.fnUntraced(function* (intent: Intent, stream: DelegationStream) {
    if (intent.kind === "wake") return yield* wake(stream);
    const agent = intent.agent.spec.id;
    const own = { ...host, env: environments.get(stream) ?? host.env };
    const handle = new AgentHandle({ dataFolder, host: own, program, settings, meter }, stream, agent);
    const task = Effect.gen(function* () {
      yield* intent.kind === "launch" ? attend(handle, conversations) : recover(handle);
    }).pipe(
      Effect.catchCause((cause) => (Cause.hasInterruptsOnly(cause) ? Effect.void : giveUp(handle, cause))),
      // The journal cannot be written. The agent is recovered once it can.
      Effect.catchCause((cause) => Effect.andThen(report(cause), Effect.sleep(RETRY_MS))),
      Effect.ensuring(Effect.sync(() => handle.log.close())),
    );
    yield* FiberMap.run(fibers, agent, task);
  });

  const step = Effect.gen(function* () {
    for (const stream of yield* delegations.sync) {
      const env = takeOver(dataFolder, stream.state.opening.id);
      if (env) environments.set(stream, env);
    }
    const changedAt = statOf(settingsFile)?.ctimeMs ?? 0;
    // A mistake in config.yml leaves the last settings in force.
    if (changedAt !== settingsAt)
      settings = yield* Effect.orElseSucceed(Effect.map(loadConfig, agentSettingsOf), () => settings);
    settingsAt = changedAt;
    const attended = new Set(Array.from(fibers, ([id]) => id));
    delegations.drop((delegation) => delegation.isOver && !delegation.agents.some(({ spec }) => attended.has(spec.id)));

    for (const { doDuties } of delegations.streams) yield* doDuties;
    const streams = new Map(delegations.streams.map((stream) => [stream.state, stream]));
    const circumstances = { now: yield* Clock.currentTimeMillis, slots: settings.atOnce, attended };
    for (const intent of intentsOf([...streams.keys()], circumstances))
      yield* act(intent, streams.get(intent.delegation) as DelegationStream);
    const driven = yield* driveAll({ meter, conversations });
    return attended.size + driven > 0 || [...streams.keys()].some(needsSupervisor);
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
  const delegations = new DelegationCache();
  yield* Effect.ignore(pruneStreams);
  for (let release = takeLock(dataFolder); release; release = takeLock(dataFolder)) {
    yield* Effect.ensuring(work(delegations, program), Effect.sync(release));
    // Whoever recorded something and then saw the lock held has started no other supervisor.
    const hasAgents = (yield* new DelegationCache().sync).some(({ isLive }) => isLive);
    if (!hasLock(dataFolder) || !(hasAgents || (yield* hasLiveWork))) return;
  }
});
