// Between a squad's stream and its agents'. Each step compares the two, so one that a crash cut short is simply done again.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Effect } from "effect";
import { type Agent, isSettled } from "../../../domain/agent/delegation.ts";
import { streamOf } from "../../../domain/agent/ids.ts";
import type { Move } from "../../../domain/squad/events.ts";
import { isServing, type SquadMember, type SquadState } from "../../../domain/squad/state.ts";
import type { Host } from "../../../harness/kit/host.ts";
import { type Book, type Entry, openBook } from "../../agents/book.ts";
import { enlist, turnEntries } from "../../agents/enlist.ts";

const teammateOf = ({ seats, opening }: SquadState, { kind, name }: SquadMember) =>
  (kind === "reviewer" ? undefined : seats.get(name)?.teammate) ?? opening.mission.reviewer;

/** The member's own delegation, which is opened if it is not there yet. */
export const bookFor = Effect.fnUntraced(function* (books: SquadState, member: SquadMember, env: Host["env"]) {
  const existing = yield* openBook(streamOf(member.id) ?? "");
  if (existing || !isServing(member)) return existing;
  const { id: squad, slug, project, checkout, registry } = books.opening;
  const { harness, shell, owns } = teammateOf(books, member);
  const spec = {
    id: member.id,
    role: member.name,
    harness,
    model: member.model,
    summary: `${member.subject === null ? member.name : `Review of ${member.subject}`} in the squad ${slug}`,
    owns: member.kind === "teammate" ? owns : [],
    shell,
    squad: { id: squad, folder: join(registry, "handoffs") },
  };
  return yield* enlist(spec, { at: member.enlistedAt, leader: squad, project, checkout, maxUsd: null, env });
});

/** Tells an agent's stream what the squad has decided. */
export const passDown = Effect.fnUntraced(function* (books: SquadState, member: SquadMember, book: Book) {
  const { id: agent, turn, turns } = member;
  const { context } = (book.delegation.agent(agent) as Agent).state;
  const entries: Entry[] = [];
  if (!isServing(member)) {
    const reason = member.status === "retired" ? "It was retired." : null;
    if (context.stop === null)
      yield* book.record({
        type: "stop-asked",
        agent,
        ending: books.dissolution?.aborted ? "canceled" : "done",
        reason,
      });
    return;
  }
  const { allow, gates, humanGates } = books.terms;
  const terms = { owns: member.kind === "teammate" ? teammateOf(books, member).owns : [], allow, gates, humanGates };
  if (!isDeepStrictEqual(terms, context.terms)) entries.push({ type: "terms-set", agent, terms });
  entries.push(...(yield* turnEntries(agent, context, turns, turn)));
  for (const { gate } of context.gates) {
    const granted = [...books.gates.values()].find((one) => one.agent === agent && one.request === gate)?.decision
      ?.granted;
    if (typeof granted === "boolean") entries.push({ type: "gate-answered", agent, gate, granted });
  }
  if (entries.length > 0) yield* book.record(...entries);
});

const plain = (action: string): string => action.replaceAll("`", "").trim().replace(/\s+/g, " ");

/** What has happened to an agent and is not yet in the squad's books, but for the end of its turn. */
export function* passedUp(books: SquadState, member: SquadMember, agent: Agent): Generator<Move> {
  const { id } = member;
  const { session, gates, answers, stop } = agent.state.context;
  if (member.session === null && session !== null) yield { type: "agent-joined", agent: id, session };
  const own = [...books.gates.values()].filter((gate) => gate.agent === id);
  for (const { gate: request, action, forPerson = false } of gates) {
    if (own.some((gate) => gate.request === request)) continue;
    const gate = `G${books.gates.size + 1}`;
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
