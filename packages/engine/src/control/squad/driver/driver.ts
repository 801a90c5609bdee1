// Drives a squad: measures its agents, sweeps, runs its checks, and keeps its registry.

import { isDeepStrictEqual } from "node:util";
import { Clock, Effect } from "effect";
import type { Environment } from "../../../base/environment.ts";
import type { Agent } from "../../../domain/agent/delegation.ts";
import { markOf } from "../../../domain/money/gaps.ts";
import { isAtRest } from "../../../domain/squad/needs.ts";
import type { Squad } from "../../../domain/squad/squad.ts";
import type { SquadMember } from "../../../domain/squad/state.ts";
import { isServing, trialOf } from "../../../domain/squad/state.ts";
import { Registry } from "../../../project-files/registry/registry.ts";
import { Installation } from "../../../store/installation.ts";
import type { Drive, Step } from "../../driver/driver.ts";
import { drive } from "../../driver/loop.ts";
import { squads } from "../squads.ts";
import { runCheck } from "./checks.ts";
import { squadRelay } from "./relay.ts";

const REGISTRY_MS = 500;
/** With no cap to hold, a cost that is this old will do. */
const MEASURE_MS = 5000;

export const driveSquad: Drive = Effect.fnUntraced(function* (id, services) {
  const { meter, conversations, report } = services;
  const stream = yield* squads.read(id);
  const registry = new Registry(stream.state.opening, (yield* Installation).dataFolder);
  const framesAtSweep = new Map<string, number | undefined>();
  const measuredAt = new Map<string, number>();
  const atGate = new Set<string>();
  let projected = { version: 0, at: 0 };

  /** The cost is recorded before anything follows from a turn, since that turn may have passed the cap. */
  const measure = Effect.fnUntraced(function* (
    { id: agent, measures, turn, turns }: SquadMember,
    { spec, state }: Agent,
  ) {
    const { session, settlement, gates, limit, notes } = state.context;
    if (gates.length > 0) atGate.add(agent);
    else atGate.delete(agent);
    if (!turn && !settlement) return;
    const now = yield* Clock.currentTimeMillis;
    const isPaused = limit !== null;
    const isDue = settlement || state.context.turns.finished === turns || stream.state.terms.budget.usd !== null;
    if (!isDue && isPaused === measures.isPaused && now - (measuredAt.get(agent) ?? 0) < MEASURE_MS) return;
    measuredAt.set(agent, now);
    const conversation = conversations.get(agent);
    const metered =
      session === null || settlement
        ? undefined
        : yield* Effect.orElseSucceed(meter(spec.harness, session), () => undefined);
    const costs = [metered, conversation, settlement, measures].flatMap((source) => source?.costUsd ?? []);
    const costUsd = costs.length > 0 ? Math.max(...costs) : null;
    const fresh = {
      costUsd,
      ...markOf(...[metered, settlement, measures].filter((source) => source?.costUsd === costUsd)),
      contextTokens: conversation?.contextTokens ?? measures.contextTokens,
      compactions: metered?.compactions ?? measures.compactions,
      violations: notes.flatMap(({ kind, text }) => (kind === "violation" ? text : [])),
      isPaused,
    };
    if (!isDeepStrictEqual(fresh, measures)) yield* stream.record(() => [{ type: "agent-measured", agent, ...fresh }]);
  });

  function checks(squad: Squad, env: Environment): Map<string, Step> {
    const jobs = new Map<string, Step>();
    for (const subject of squad.dissolution ? [] : [...squad.tasks.keys(), ...squad.criteria.map((one) => one.id)]) {
      const mark = trialOf(squad, subject)?.mark;
      if (!mark) continue;
      const check = Effect.suspend(() => runCheck(squad, subject, mark, env));
      jobs.set(
        mark,
        Effect.flatMap(check, (result) =>
          stream.record((now) =>
            trialOf(now, subject)?.mark === mark ? [{ type: "check-ended", subject, ...result }] : [],
          ),
        ),
      );
    }
    return jobs;
  }

  /** A sweep reads only counters, and calls no model. */
  const sweep = Effect.suspend(() => {
    const members = [...stream.state.members.values()].filter(isServing);
    const active = members.flatMap(({ id: agent, measures }) => {
      const conversation = conversations.get(agent);
      const isSilent = conversation && !conversation.isInTool && conversation.frames === framesAtSweep.get(agent);
      framesAtSweep.set(agent, conversation?.frames);
      return isSilent && !measures.isPaused && !atGate.has(agent) ? [] : agent;
    });
    return stream.record(() => [{ type: "swept", active }]);
  });

  const syncRegistry = Effect.gen(function* () {
    const context = yield* Effect.context<never>();
    const submit: Parameters<Registry["sync"]>[1] = (actor, command) => {
      const decision = Effect.runSyncWith(context)(stream.execute(command, actor));
      return "refusal" in decision ? decision.refusal : undefined;
    };
    // The registry is only a copy, so a folder that cannot be written does not stop the work.
    yield* Effect.catch(
      Effect.try(() => registry.sync(() => stream.state, submit)),
      report,
    );
    projected = { version: stream.version, at: yield* Clock.currentTimeMillis };
  });

  const archive = Effect.gen(function* () {
    if (!stream.state.archive)
      yield* stream.record((squad) => [{ type: "archive-begun", path: registry.archivePath(squad) }]);
    if (!stream.state.archive) return;
    yield* Effect.try(() => registry.archive(stream.state));
    yield* stream.record(() => [{ type: "squad-archived" }]);
  });

  const tick = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    const { isSweepAsked, sweptAt, members, opening } = stream.state;
    const isBehind = isSweepAsked || stream.version !== projected.version || now - projected.at >= REGISTRY_MS;
    if (isBehind && !stream.state.archive) yield* syncRegistry;
    // With every agent idle, a timed sweep could find nothing.
    const isDue = now - sweptAt >= opening.mission.sweepMs && [...members.values()].some(({ turn }) => turn !== null);
    if (isSweepAsked || isDue) yield* sweep;
    if (stream.state.phase === "dissolve") yield* archive;
  });

  yield* drive(
    stream,
    { ...squadRelay(registry, services), tick, observe: measure, jobs: checks, isResting: isAtRest },
    services,
  );
});
