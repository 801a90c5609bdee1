// Turns a command into moves, or says why not.

import { mailForOneAnswer } from "../../base/text/portions.ts";
import { charterOf } from "./charter.ts";
import type { Actor, Command } from "./command.ts";
import type { Change, Move } from "./events.ts";
import { canProduce, isStruckOut } from "./leading.ts";
import { sending } from "./moves.ts";
import { objectionTo } from "./rules.ts";
import type { Squad } from "./squad.ts";
import {
  holderOf,
  isServing,
  LEAD,
  type Message,
  type SquadMember,
  type SquadState,
  teammatesOf,
  unsteeredFor,
} from "./state.ts";
import { lacksVerdict } from "./verifying.ts";

const MAX_TEXT = 8000;
const MAX_BATCH = 3 * MAX_TEXT;
const TEAMMATES_MAY: readonly Command["type"][] = [
  "send",
  "take messages",
  "log",
  "claim",
  "report done",
  "request gate",
];
const FILES_MAY: readonly Command["type"][] = ["send", "log", "change", "claim", "report done"];

/** The moves of a command, of which the first decides whether it is refused; or the refusal. */
type Outcome = readonly Move[] | string;

interface Asker {
  readonly actor: Actor;
  readonly name: string;
  /** The agent that asks, or that a line of the registry speaks for. */
  readonly member: SquadMember | undefined;
}

function askerOf(squad: SquadState, actor: Actor): Asker {
  if (actor.is === "teammate") {
    const member = squad.members.get(actor.agent);
    return { actor, name: member?.name ?? actor.agent, member };
  }
  const name = (actor.is === "file" && actor.name) || LEAD;
  return { actor, name, member: squad.seats.get(name)?.members.at(-1) };
}

const isDeepEqual = (a: unknown, b: unknown): boolean => sortedJson(a) === sortedJson(b);
const sortedJson = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    part && typeof part === "object" && !Array.isArray(part) ? Object.entries(part).sort() : part,
  );

const known = (squad: SquadState): string =>
  teammatesOf(squad)
    .map(({ teammate }) => teammate.name)
    .join(", ");
const noTask = (id: string): string => `There is no task ${id}.`;

function send(
  squad: SquadState,
  { name: from, member }: Asker,
  { to, text, isBlocker }: Extract<Command, { type: "send" }>,
): Outcome {
  const named = squad.members.get(to);
  const seat = squad.seats.get(named?.name ?? to);
  if (text.trim() === "" || text.length > MAX_TEXT)
    return `A message has from 1 to ${MAX_TEXT} characters. Put more in a file, and name it.`;
  if (from !== LEAD && !member) return `${from} is not in the squad. Its teammates are ${known(squad)}.`;
  if (to !== LEAD && (seat?.kind !== "teammate" || seat.isDropped))
    return `${to} is no teammate. Write to ${known(squad)} or ${LEAD}.`;
  const letter = { from, fromAgent: member?.id ?? null, to: named?.name ?? to, toAgent: named?.id ?? null, text };
  if (letter.to === from) return "A message goes to someone else.";
  if (!isBlocker || to !== LEAD) return [sending(squad, { ...letter, kind: "note" })];
  const current = [...squad.tasks.values()].find(
    ({ status, agent }) => status === "in progress" && agent === member?.id,
  );
  return [
    sending(squad, { ...letter, kind: "blocker" }),
    ...(current ? [{ type: "task-blocked", task: current.task.id } as const] : []),
  ];
}

/** A check, a gate, a budget or ownership: what an agent that can edit a file must not be able to change. */
function needsConfirming({ tasks, terms }: SquadState, change: Change): boolean {
  if (change.type === "ownership-set") return true;
  if (change.type === "terms-amended")
    return !isDeepEqual({ ...change.terms, objective: "" }, { ...terms, objective: "" });
  const { id, check, review, produces, owner } = change.task;
  const before = tasks.get(id)?.task;
  if (!before) return check !== null;
  return !isDeepEqual(
    [check, review, produces, owner],
    [before.check, before.review, before.produces, before.owner ?? owner],
  );
}

function changing(squad: Squad, { actor }: Asker, wanted: Change, at: number): Outcome {
  if (wanted.type === "ownership-set" && !teammatesOf(squad).some(({ teammate }) => teammate.name === wanted.name))
    return `${wanted.name} is no teammate. They are ${known(squad)}.`;
  if (wanted.type === "terms-amended" && wanted.terms.exit.length === 0) return "A mission needs an exit criterion.";
  const state = wanted.type === "task-planned" ? squad.tasks.get(wanted.task.id) : undefined;
  if (state && wanted.type === "task-planned" && isStruckOut(squad, { ...state, task: wanted.task, status: "open" }))
    return `${wanted.task.owner} has failed ${wanted.task.id} twice in this very way. Change the task, the teammate or the model.`;
  if (actor.is !== "file" || !needsConfirming(squad, wanted)) return [wanted];
  const proposal = {
    type: "edit-proposed",
    edit: `D${squad.editsProposed + 1}`,
    file: actor.file,
    change: wanted,
  } as const;
  return objectionTo(squad, { ...wanted, at })?.message ?? [proposal];
}

function rotate(
  squad: SquadState,
  { name, reason, tier, asksHandoff = true, charter }: Extract<Command, { type: "rotate" }>,
): Outcome {
  const named = squad.members.get(name);
  const seat = squad.seats.get(named?.name ?? name);
  if (!seat || seat.isDropped || seat.kind === "deputy") return `${name} is no teammate. They are ${known(squad)}.`;
  const codename = seat.teammate.name;
  if (seat.rotation) return `${codename} is already being rotated.`;
  if (named && !isServing(named))
    return `${name} is ${named.status}. To rotate whoever has taken its place, name ${codename}.`;
  if (seat.charters.length === 0) return `${codename} has not started yet.`;
  if (seat.kind === "forge" && !charter?.trim())
    return "The Forge never refines its own charter. Give the next one yourself.";
  const begun = { type: "rotation-begun", name: codename, reason, tier: tier ?? seat.tier, asksHandoff } as const;
  if (!charter?.trim()) return [begun];
  const version = (seat.charters.at(-1)?.version ?? 0) + 1;
  const text = seat.kind === "forge" ? charter : charterOf(squad, { ...seat, tier: begun.tier }, version, charter);
  return [begun, { type: "charter-written", name: codename, version, text, by: "lead" }];
}

function decideGate(squad: SquadState, { actor }: Asker, id: string, granted: boolean): Outcome {
  const gate = squad.gates.get(id);
  const decided = {
    type: "gate-decided",
    gate: id,
    granted,
    by: actor.is === "person" ? "person" : "lead",
    under: null,
  } as const;
  const to = squad.members.get(gate?.agent ?? "")?.name;
  if (gate?.request !== null || to === undefined) return [decided];
  return [
    decided,
    sending(squad, {
      to,
      kind: "note",
      text: `${id} is ${granted ? "approved, for one use" : "denied"}: ${gate.action}`,
    }),
  ];
}

function onTask(squad: SquadState, { actor, name, member }: Asker, type: "claim" | "report done", id: string): Outcome {
  const state = squad.tasks.get(id);
  if (!state) return noTask(id);
  const { task, status, agent } = state;
  if (type === "claim") {
    const seat = squad.seats.get(name);
    if (task.owner !== null) return `${id} is ${task.owner}'s.`;
    if (seat?.kind !== "teammate" || holderOf(seat) !== member)
      return "Only a teammate that is at work can claim a task.";
    return canProduce(seat, state)
      ? [{ type: "task-planned", task: { ...task, owner: name } }]
      : `${id} produces files that ${name} does not own.`;
  }
  if (actor.is === "teammate" && task.owner !== name)
    return `${id} is ${task.owner === null ? "unclaimed" : `${task.owner}'s`}.`;
  // Only work that was asked for can be reported, or a report would be one more attempt.
  if (agent === null || (status !== "in progress" && status !== "blocked" && status !== "stalled"))
    return `${id} is ${status}, not in progress.`;
  return [{ type: "task-reported", task: id, agent: actor.is === "teammate" ? actor.agent : agent }];
}

const reviewingAgain = ({ tasks, seats }: SquadState): Move[] =>
  [...tasks.values()].filter(lacksVerdict).flatMap(({ task }) => {
    const owner = holderOf(seats.get(task.owner ?? ""));
    return owner ? { type: "task-reported", task: task.id, agent: owner.id } : [];
  });

/** Takes as many messages as one steer can carry. The rest wait for the next. */
export function batchOf(mail: readonly Message[]): Message[] {
  let length = 0;
  return mail.filter(({ text }) => (length += Math.max(text.length, 200)) <= MAX_BATCH);
}

function movesFor(squad: Squad, asker: Asker, command: Command, at: number): Outcome {
  const { name, member } = asker;
  switch (command.type) {
    case "take over":
      return [{ type: "lead-took-over", lead: command.lead, parent: command.parent }, ...reviewingAgain(squad)];
    case "change":
      return changing(squad, asker, command.change, at);
    case "add teammate": {
      const ids = new Set(squad.tasks.keys());
      for (const { id, after } of command.tasks) {
        if (ids.has(id)) return `There is already a task ${id}.`;
        const stranger = after.find((other) => !ids.has(other));
        if (stranger !== undefined) return `${id} comes after ${stranger}, which is no earlier task.`;
        ids.add(id);
      }
      return [
        { type: "teammate-added", teammate: command.teammate },
        ...command.tasks.map((task) => ({ type: "task-planned", task }) as const),
      ];
    }
    case "settle edit": {
      const edit = squad.edits.get(command.edit);
      if (!edit) return `No edit ${command.edit} waits.`;
      return [
        ...(command.confirmed ? [edit.change] : []),
        { type: "edit-settled", edit: edit.id, confirmed: command.confirmed },
      ];
    }
    case "send":
      return send(squad, asker, command);
    case "take messages": {
      const isLeaving =
        member !== undefined && (member.kind !== "teammate" || squad.seats.get(name)?.rotation?.leaver === member.id);
      const messages = isLeaving
        ? []
        : mailForOneAnswer(unsteeredFor(squad, name, member)).map(({ message }) => message);
      return messages.length === 0
        ? []
        : [{ type: "messages-delivered", to: name, agent: member?.id ?? null, messages }];
    }
    case "log":
      return command.text.length > MAX_TEXT
        ? `A decision has up to ${MAX_TEXT} characters. Put more in a file, and name it.`
        : [{ type: "decision-logged", by: name, text: command.text }];
    case "claim":
    case "report done":
      return onTask(squad, asker, command.type, command.task);
    case "request gate": {
      const { action, forPerson } = command;
      if (!member) return "Only a teammate asks at a gate.";
      return [
        {
          type: "gate-raised",
          gate: `G${squad.gates.size + 1}`,
          agent: member.id,
          request: null,
          action: action.slice(0, MAX_TEXT),
          forPerson,
        },
      ];
    }
    case "decide gate":
      return decideGate(squad, asker, command.gate, command.granted);
    case "rotate":
      return rotate(squad, command);
    case "dissolve":
      if (command.abort) return [{ type: "dissolve-begun", aborted: true, reason: command.reason ?? null }];
      if (squad.phase === "stand-up") return "The squad has not begun its run, so it can only be aborted.";
      return squad.exit === "running" ? [] : [{ type: "dissolve-asked" }];
  }
}

export function decide(squad: Squad, command: Command, actor: Actor, at: number): Outcome {
  const asker = askerOf(squad, actor);
  if (actor.is === "teammate" && (asker.member?.kind !== "teammate" || !TEAMMATES_MAY.includes(command.type)))
    return command.type === "take messages" ? [] : "Only the lead or a person may do that.";
  if (actor.is === "file" && !FILES_MAY.includes(command.type)) return "An edit to the registry cannot do that.";
  return movesFor(squad, asker, command, at);
}
