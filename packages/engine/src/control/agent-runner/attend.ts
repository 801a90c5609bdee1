// Attends to one agent, from its launch until no process of it is left.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Effect, Exit } from "effect";
import { reasonWithPath } from "../../base/errors.ts";
import { startProcess } from "../../base/process/start.ts";
import { takesTurns } from "../../domain/agent/delegation.ts";
import { nameOf } from "../../domain/agent/intents.ts";
import type { Action } from "../../harness/kit/action.ts";
import { withOutsideAdapters } from "../../store/installation/outside-adapters.ts";
import type { Installation } from "../../store/installation.ts";
import type { Journal } from "../../store/journal/journal.ts";
import { launchOf } from "../acp/launch.ts";
import type { AgentHandle } from "../agents/agent-handle.ts";
import { watchChanges } from "../policy/changes.ts";
import { Conversation } from "./conversation.ts";
import { capReached, limitPassed, type Stopwatch } from "./limits.ts";
import { noteUnasked, permissionFor, policyOf } from "./permissions.ts";
import type { Permission, Permissions } from "./requests.ts";
import { keepFromRewrites } from "./rewrites.ts";
import { endProcesses, settle } from "./settle.ts";
import { died, playTurns, type Verdict } from "./turns.ts";

/** The time that an agent gets to exit by itself, and that its last output gets to be read. */
const PARTING_MS = 1000;

const prepare = Effect.fnUntraced(function* (handle: AgentHandle) {
  const { spec } = handle.agent;
  const { host, dataFolder, program } = handle.services;
  // A harness may have been added to config.yml since the supervisor started.
  const { adapters } = yield* withOutsideAdapters;
  const adapter = adapters.find(({ harness }) => harness === spec.harness);
  if (!adapter) return yield* Effect.fail(new Error(`The harness "${spec.harness}" is no longer in config.yml.`));
  const own = { ESCOUADE_HOME: dataFolder, ESCOUADE_AGENT_ID: spec.id, ESCOUADE_AGENT_NAME: nameOf(handle.agent) };
  const { checkout, folders, shell } = policyOf(handle);
  const tools = spec.squad ? ["--tools", "squads"] : spec.plan ? ["--tools", "waves"] : [];
  const server = {
    command: [program.node, program.script, "mcp", "--project", checkout, ...tools],
    env: { ...own, HOME: host.home },
  };
  const request = {
    host: { ...host, env: { ...host.env, ...own } },
    cwd: checkout,
    model: spec.model,
    folders,
    shell,
    server,
    scratch: join(handle.files.scratch, "launch"),
  };
  const launch = yield* Effect.try({
    try: () => launchOf(adapters, adapter, request),
    catch: (error) => new Error(reasonWithPath(error)),
  });
  return { adapter, launch };
});

/** Cancels the turn, then closes the agent's input. Signals are a later resort. */
const askToStop = Effect.fnUntraced(function* (handle: AgentHandle, conversation: Conversation) {
  const { turn, agent, exited } = conversation;
  const sessionId = handle.agent.state.context.session;
  const within = (ms: number, ...events: Promise<unknown>[]) =>
    Effect.timeoutOption(
      Effect.promise(() => Promise.race(events)),
      ms,
    );
  const graceMs = handle.services.settings.graceSeconds * 1000;
  if (turn && sessionId !== null && !conversation.exit) {
    agent.notify("session/cancel", { sessionId }).catch(() => {});
    yield* within(graceMs, turn, exited);
    if (conversation.turn) handle.log.note("stops", "It did not answer the cancel.");
  }
  conversation.hangUp();
  yield* within(Math.min(graceMs, PARTING_MS), exited);
});

/** While the agent runs, its conversation is in `conversations`, where a driver can look at it. */
export const attend = Effect.fnUntraced(function* (handle: AgentHandle, conversations: Map<string, Conversation>) {
  const mark = randomUUID();
  if (!(yield* handle.record({ type: "launch-begun", mark }))) return;
  const prepared = yield* prepare(handle);
  const policy = policyOf(handle);
  let changes = yield* Effect.promise(() => watchChanges(policy));
  if (handle.agent.state.matches("stopping")) return yield* settle(handle, {});

  const run = Effect.runPromiseWith(yield* Effect.context<Installation | Journal>());
  const asked: Action[] = [];
  const permit = Effect.fnUntraced(function* (action: Action) {
    if (action.kind !== "write" && action.kind !== "read") asked.push(action);
    // The request that asks for this may be the one that passes the cap.
    const stop = yield* capReached(handle, conversation);
    if (stop) yield* handle.record({ type: "stop-asked", ...stop });
    const permission: Permission = yield* permissionFor(handle, action);
    if (permission.kind === "refused") conversation.refusal = permission.reason;
    return permission;
  });
  const undoRewrites = keepFromRewrites(policy, prepared.adapter.running?.rewrites);
  const { child, identity } = startProcess({ ...prepared.launch, cwd: policy.checkout, mark });
  const permissions: Permissions = {
    checkout: policy.checkout,
    permit: (action) => run(permit(action)),
    warn: (text) => run(handle.note("warning", text)),
  };
  const conversation: Conversation = new Conversation(handle, prepared.adapter, child, permissions);
  conversations.set(handle.id, conversation);
  // A supervisor that is told to end leaves no process, and the next one finds the agent interrupted.
  yield* Effect.addFinalizer((exit) =>
    Effect.ensuring(
      Exit.hasInterrupts(exit) ? Effect.ignore(endProcesses(handle)) : Effect.void,
      Effect.sync(() => {
        conversation.close();
        conversations.delete(handle.id);
      }),
    ),
  );
  if (child.pid !== undefined) yield* handle.record({ type: "process-started", pid: child.pid, identity });

  const audit = Effect.gen(function* () {
    const ran = conversation.actions.splice(0);
    const seen = changes;
    if (ran.length === 0) return;
    for (const { text, changed } of yield* Effect.promise(() => seen.violations(ran, policyOf(handle).owns)))
      yield* handle.note("violation", text, changed);
    yield* noteUnasked(handle, ran, asked.splice(0));
    if (takesTurns(handle.agent.spec)) changes = yield* Effect.promise(() => watchChanges(policyOf(handle)));
  });
  const watch: Stopwatch = { ms: 0 };
  const verdict: Verdict | undefined = yield* Effect.raceAllFirst([
    playTurns({ handle, ...prepared, conversation, watch, audit, undoRewrites }),
    limitPassed(handle, conversation, watch),
    Effect.as(
      handle.until(({ state }) => state.matches("stopping")),
      undefined,
    ),
    // The agent's child processes may keep its output open.
    Effect.promise(() => conversation.exited).pipe(
      Effect.andThen(Effect.sleep(PARTING_MS)),
      Effect.map(() => died(conversation)),
    ),
  ]);
  if (verdict && verdict !== "parked") yield* handle.record({ type: "stop-asked", ...verdict });
  yield* askToStop(handle, conversation);
  yield* endProcesses(handle);
  yield* audit;
  if (verdict === "parked" && (yield* handle.record({ type: "agent-parked" }))) return;
  yield* settle(handle, { exitCode: conversation.exit?.code, statedUsd: conversation.costUsd });
}, Effect.scoped);
