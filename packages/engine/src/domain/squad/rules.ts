// The squad's rules. In a squad that Escouade runs they refuse an event, and in one that it observed they are findings.

import { type Overlap, overlapOf } from "../../base/globs/overlap.ts";
import { dollars } from "../../base/text/dollars.ts";
import type { SquadEvent } from "./events.ts";
import { isLifecycle, lacksFor } from "./machine.ts";
import type { Task } from "./mission.ts";
import type { Squad } from "./squad.ts";
import {
  attemptOf,
  holderOf,
  isPastCap,
  isServing,
  LEAD,
  MAX_STRIKES,
  type SquadState,
  spentBy,
  strikesOn,
  teammatesOf,
} from "./state.ts";

/** A rule says what is wrong with an event, and what to do instead. */
type Rule = (squad: Squad, event: SquadEvent) => string | undefined | false;

/** The peers with whom a teammate would share a file. */
export const clashesOf = (
  squad: SquadState,
  name: string,
  owns: readonly string[],
): { peer: string; overlap: Overlap }[] =>
  teammatesOf(squad).flatMap(({ teammate }) => {
    const overlap = teammate.name === name ? undefined : overlapOf(owns, teammate.owns);
    return overlap ? { peer: teammate.name, overlap } : [];
  });

function clashOf(squad: SquadState, name: string, owns: readonly string[]): string | undefined {
  const [clash] = clashesOf(squad, name, owns);
  if (!clash) return undefined;
  return `${name} and ${clash.peer} would both own ${clash.overlap.path}. Narrow ${clash.overlap.globs.join(" or ")}.`;
}

function successorOf(squad: SquadState, agent: string): string {
  const name = squad.members.get(agent)?.name ?? "";
  const holder = holderOf(squad.seats.get(name));
  return holder ? `Its successor is ${holder.id}: write to ${name}.` : `Write to ${name}, whose successor will get it.`;
}

const actorIn = (event: SquadEvent): string | null =>
  event.type === "message-sent"
    ? event.fromAgent
    : event.type === "task-reported" ||
        event.type === "gate-raised" ||
        event.type === "turn-asked" ||
        event.type === "messages-steered" ||
        event.type === "messages-delivered"
      ? event.agent
      : null;

function leadsTo({ tasks }: SquadState, from: Task, id: string): boolean {
  const reached = new Set(from.after);
  for (const next of reached) for (const before of tasks.get(next)?.task.after ?? []) reached.add(before);
  return reached.has(id);
}

export const RULES = {
  "done-when"(squad, event) {
    const { snapshot, phase } = squad;
    if (phase === "dissolved") return "The squad is dissolved.";
    if (!isLifecycle(event)) {
      const isWindingDown =
        /^(?:agent-(?:dismissed|gone|joined|measured)|check-ended|decision-logged|messages-delivered)$/.test(
          event.type,
        );
      return phase === "dissolve" && (!isWindingDown || squad.archive !== null) && "The squad is being dissolved.";
    }
    if (snapshot.can({ ...event, squad, isFact: false })) return false;
    const lacks = snapshot.can({ ...event, squad, isFact: true }) ? lacksFor(squad, event) : [];
    return lacks.length > 0 ? `Not yet: ${lacks.join("; ")}.` : `That cannot be done in the ${phase} phase.`;
  },

  "two-owners": (squad, event) =>
    event.type === "ownership-set"
      ? clashOf(squad, event.name, event.owns)
      : event.type === "teammate-added" && clashOf(squad, event.teammate.name, event.teammate.owns),

  "two-live"({ seats }, event) {
    if (event.type === "teammate-added")
      return seats.has(event.teammate.name) && `${event.teammate.name} is taken. Choose another codename.`;
    const last =
      event.type === "agent-enlisted" && event.kind !== "reviewer" ? seats.get(event.name)?.members.at(-1) : undefined;
    return last && !last.isGone && `${last.id} still works as ${last.name}.`;
  },

  "retired-id"(squad, event) {
    const [actor, receiver] = [actorIn(event), event.type === "message-sent" ? event.toAgent : null].map((id) =>
      squad.members.get(id ?? ""),
    );
    if (actor && !isServing(actor)) return `${actor.id} is ${actor.status}, and can do nothing more.`;
    return (
      receiver && !isServing(receiver) && `${receiver.id} is ${receiver.status}. ${successorOf(squad, receiver.id)}`
    );
  },

  "charter-version"({ seats }, event) {
    const seat = event.type === "charter-written" ? seats.get(event.name) : undefined;
    if (event.type !== "charter-written" || !seat) return false;
    const next = (seat.charters.at(-1)?.version ?? 0) + 1;
    if (event.version !== next) return `The next charter of ${event.name} is v${next}, not v${event.version}.`;
    if (event.by === "deputy" && next > 1) return "A deputy may create a charter, and never refine one.";
    return seat.kind === "forge" && event.by === "forge" && "Only the lead refines the Forge's own charter.";
  },

  "third-attempt"({ tasks, members }, event) {
    if (event.type !== "turn-asked" || event.purpose !== "work") return false;
    const state = tasks.get(event.subject ?? "");
    const member = members.get(event.agent);
    return (
      state &&
      member &&
      strikesOn(state, attemptOf(state.task, member)) >= MAX_STRIKES &&
      `${member.name} has failed ${state.task.id} twice in the same way. Change the task, the teammate or the model.`
    );
  },

  "gate-approval"({ gates }, event) {
    if (event.type !== "gate-decided") return false;
    const gate = gates.get(event.gate);
    const ahead = gates.get(event.under ?? "");
    if (!gate || gate.decision) return `No gate ${event.gate} is open.`;
    if (event.granted !== true) return false;
    const by = event.by === "engine" ? ahead?.decision?.granted && !ahead.isUsed && ahead.decision.by : event.by;
    if (!by) return `Nobody has approved ${gate.gate}.`;
    return (
      gate.forPerson &&
      by !== "person" &&
      `${gate.gate} waits for a person. Ask yours to run \`escouade squad approve ${gate.gate}\`.`
    );
  },

  "spending-cap": (squad, { type }) =>
    (type === "agent-enlisted" || type === "turn-asked") &&
    isPastCap(squad) &&
    `The squad has spent ${dollars(spentBy(squad))} of its ${dollars(squad.terms.budget.usd ?? 0)}. Raise the budget, or dissolve it.`,

  "message-budget"({ seats, terms: { budget } }, event) {
    if (event.type !== "message-sent" || (seats.get(event.from)?.sent ?? -1) < budget.messages) return false;
    return (
      (event.to !== LEAD || event.kind === "note") &&
      `${event.from} has sent its ${budget.messages} messages. Write your status to handoffs/${event.from}-status.md. A blocker still reaches the lead.`
    );
  },

  /** Refuses what would leave a task where nobody can ever do it. */
  "lost-task"(squad, event) {
    if (event.type !== "task-planned") return false;
    const { id, owner, after } = event.task;
    const stranger = after.find((other) => other !== id && !squad.tasks.has(other));
    if (squad.tasks.get(id)?.status === "completed") return `${id} is completed. Add a new task.`;
    if (squad.criteria.some((criterion) => criterion.id === id))
      return `${id} is an exit criterion's id. Choose another.`;
    if (stranger !== undefined) return `${id} comes after ${stranger}, which is no task.`;
    if (leadsTo(squad, event.task, id)) return `${id} would come after itself.`;
    return (
      owner !== null &&
      !teammatesOf(squad).some(({ teammate }) => teammate.name === owner) &&
      `${owner} is no teammate.`
    );
  },

  "task-order"({ tasks }, event) {
    const state = event.type === "turn-asked" && event.purpose === "work" ? tasks.get(event.subject ?? "") : undefined;
    const awaited = state?.task.after.find((id) => tasks.get(id)?.status !== "completed");
    return awaited !== undefined && `${state?.task.id} comes after ${awaited}, which is not completed.`;
  },
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;
export type Rules = Partial<Record<RuleName, Rule>>;

interface Objection {
  readonly rule: RuleName;
  readonly message: string;
}

/** The tests pass fewer `rules`, to show that each invariant needs its rule. */
export function objectionTo(squad: Squad, event: SquadEvent, rules: Rules = RULES): Objection | undefined {
  for (const rule in rules) {
    const message = rules[rule as RuleName]?.(squad, event);
    if (message) return { rule: rule as RuleName, message };
  }
  return undefined;
}
