// What passes between a squad's stream and its agents'.

import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Agent, isSettled } from "../../../domain/agent/delegation.ts";
import type { AgentMove } from "../../../domain/agent/events.ts";
import { batchOf } from "../../../domain/squad/decide.ts";
import type { Move } from "../../../domain/squad/events.ts";
import { SquadEvent } from "../../../domain/squad/events.ts";
import { steerFor } from "../../../domain/squad/prompts.ts";
import { movesAfter } from "../../../domain/squad/replies.ts";
import type { Squad } from "../../../domain/squad/squad.ts";
import {
  isPastCap,
  isServing,
  mailFor,
  type SquadMember,
  type SquadState,
  unsteeredFor,
} from "../../../domain/squad/state.ts";
import { Registry } from "../../../project-files/registry/registry.ts";
import type { DriverServices, Enlistment, Mail, Relay } from "../../driver/driver.ts";

const teammateOf = ({ seats, opening }: SquadState, { kind, name }: SquadMember) =>
  (kind === "reviewer" ? undefined : seats.get(name)?.teammate) ?? opening.mission.reviewer;

function enlistmentOf(squad: SquadState, member: SquadMember): Enlistment {
  const { id, slug, checkout, registry } = squad.opening;
  const { harness, shell, owns } = teammateOf(squad, member);
  const spec = {
    id: member.id,
    role: member.name,
    harness,
    model: member.model,
    summary: `${member.subject === null ? member.name : `Review of ${member.subject}`} in the squad ${slug}`,
    owns: member.kind === "teammate" ? owns : [],
    shell,
    squad: { id, folder: join(registry, "handoffs") },
  };
  return { spec, at: member.enlistedAt, checkout, maxUsd: null };
}

function* passDown(squad: SquadState, member: SquadMember, { state: { context } }: Agent): Generator<AgentMove> {
  const { id: agent } = member;
  const { allow, gates, humanGates } = squad.terms;
  const terms = { owns: member.kind === "teammate" ? teammateOf(squad, member).owns : [], allow, gates, humanGates };
  if (!isDeepStrictEqual(terms, context.terms)) yield { type: "terms-set", agent, terms };
  for (const { gate } of context.gates) {
    const { decision } = [...squad.gates.values()].find((one) => one.agent === agent && one.request === gate) ?? {};
    if (typeof decision?.granted === "boolean") yield { type: "gate-answered", agent, gate, granted: decision.granted };
  }
}

/** News alone is not worth an interruption, and a leaver's messages wait for its successor. */
function mailToSteer(squad: SquadState, member: SquadMember): Mail<SquadEvent> | undefined {
  if (member.kind !== "teammate" || !isServing(member) || !member.turn || member.turn.isRecalled) return undefined;
  const mail = batchOf(unsteeredFor(squad, member.name, member));
  if (mail.every(({ kind }) => kind === "report") || squad.seats.get(member.name)?.rotation || isPastCap(squad))
    return undefined;
  const ids = mail.map(({ message }) => message);
  return { move: { type: "messages-steered", agent: member.id, messages: ids }, ids, text: steerFor(mail) };
}

const plain = (action: string): string => action.replaceAll("`", "").trim().replace(/\s+/g, " ");

function* passUp(squad: SquadState, member: SquadMember, agent: Agent): Generator<Move> {
  const { id } = member;
  const { session, gates, answers, stop } = agent.state.context;
  if (member.session === null && session !== null) yield { type: "agent-joined", agent: id, session };
  const own = [...squad.gates.values()].filter((gate) => gate.agent === id);
  for (const { gate: request, action, forPerson = false } of gates) {
    if (own.some((gate) => gate.request === request)) continue;
    const gate = `G${squad.gates.size + 1}`;
    yield { type: "gate-raised", gate, agent: id, request, action, forPerson };
    const ahead = own.find(
      (one) => one.request === null && one.decision?.granted && !one.isUsed && plain(one.action) === plain(action),
    );
    if (ahead) yield { type: "gate-decided", gate, granted: true, by: "engine", under: ahead.gate };
  }
  for (const { gate, request, decision } of own) {
    // A person can answer the agent itself, and a crash closes its gates.
    if (decision === null && request !== null && !gates.some((open) => open.gate === request))
      yield {
        type: "gate-decided",
        gate,
        granted: answers.get(request) ?? null,
        by: answers.has(request) ? "person" : "engine",
        under: null,
      };
  }
  if (isSettled(agent)) yield { type: "agent-gone", agent: id, reason: stop?.reason ?? null };
}

export const squadRelay = (
  registry: Registry,
  { conversations }: DriverServices,
): Relay<Squad, SquadEvent, SquadMember> => ({
  enlistmentOf,
  dismissalOf: ({ dissolution }, member) =>
    isServing(member)
      ? undefined
      : {
          ending: dissolution?.aborted ? "canceled" : "done",
          reason: member.status === "retired" ? "It was retired." : null,
        },
  neverStarted: ({ id }) => ({ type: "agent-gone", agent: id, reason: null }),
  passUp,
  *afterTurn(squad, member, reply) {
    const { id, name, turn } = member;
    const steered = conversations.get(id)?.steered;
    const messages = mailFor(squad, name).flatMap(({ message }) => (steered?.has(message) ? message : []));
    if (messages.length > 0) yield { type: "messages-delivered", to: name, agent: id, messages };
    yield* movesAfter(
      squad,
      member,
      reply,
      turn?.purpose === "handoff" ? registry.handoffOf(name, turn.at) : undefined,
    );
  },
  passDown,
  mailFor: mailToSteer,
});
