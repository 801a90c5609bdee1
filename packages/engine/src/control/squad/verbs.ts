// A lead's verbs, which the commands and the MCP tools share.

import { Effect } from "effect";
import { printable } from "../../base/text/printable.ts";
import type { Command } from "../../domain/squad/command.ts";
import type { Lead } from "../../domain/squad/events.ts";
import { isAtRest, needsOf } from "../../domain/squad/needs.ts";
import type { Squad } from "../../domain/squad/squad.ts";
import { LEAD, mailFor, openGates } from "../../domain/squad/state.ts";
import type { Caller } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { noteShown, requireShown } from "../agents/shown-gates.ts";
import { awaitStreams } from "../agents/summon.ts";
import { direct, sweepNow } from "./direct.ts";
import type { SquadStream } from "./squads.ts";

export interface Patience {
  readonly timeoutMs: number;
  /** Called whenever the squad may have changed. */
  onLook?(squad: Squad): void;
}

/** Gives the lines that the command added to the decision log. */
export const order = Effect.fnUntraced(function* (caller: Caller, stream: SquadStream, command: Command) {
  const before = stream.state.log.length;
  yield* direct(caller, stream, command);
  return stream.state.log.slice(before).map(({ text }) => text);
});

/** Takes the caller's messages. Each is given once. */
export const takeMessages = Effect.fnUntraced(function* (caller: Caller, stream: SquadStream) {
  if (stream.state.phase === "dissolved") return [];
  const events = yield* direct(caller, stream, { type: "take messages" });
  const ids = new Set(events.flatMap((event) => (event.type === "messages-delivered" ? event.messages : [])));
  return stream.state.messages.filter(({ message }) => ids.has(message));
});

/** Waits until `holds`, or until the squad can go no further by itself. False if the time ran out. */
export const follow = (stream: SquadStream, { timeoutMs, onLook }: Patience, holds: (squad: Squad) => boolean) =>
  awaitStreams(
    [stream],
    () => {
      const squad = stream.state;
      onLook?.(squad);
      return holds(squad) || squad.phase === "dissolved" || isAtRest(squad);
    },
    timeoutMs,
  );

export const awaitRun = (stream: SquadStream, patience: Patience) =>
  follow(stream, patience, ({ phase }) => phase !== "stand-up");

export const sweep = (caller: Caller, stream: SquadStream) =>
  Effect.andThen(sweepNow(caller, stream), takeMessages(caller, stream));

/** What already waited for a person is no reason to wake an agent, which could only ask again. */
export const awaitNeed = Effect.fnUntraced(function* (caller: Caller, stream: SquadStream, patience: Patience) {
  const isTheirs = ({ kind }: { readonly kind: string }): boolean => caller.parent === null || kind !== "human gate";
  const known = new Set(needsOf(stream.state).flatMap((need) => (isTheirs(need) ? [] : need.message)));
  const isNeeded = (squad: Squad): boolean =>
    mailFor(squad, LEAD).some(({ kind }) => kind !== "report") ||
    needsOf(squad).some(({ message }) => !known.has(message));
  const timedOut = !(yield* follow(stream, patience, isNeeded));
  return { timedOut, messages: yield* takeMessages(caller, stream) };
});

/** To be called when the caller is shown the squad's status. */
export const noteLook = (caller: Caller, { state: squad }: SquadStream) =>
  noteShown(caller, squad.opening.id, [...openGates(squad).map(({ gate }) => gate), ...squad.edits.keys()]);

/** With no id given, exactly one gate or held edit must be waiting. */
export const answer = Effect.fnUntraced(function* (
  caller: Caller,
  stream: SquadStream,
  named: string | undefined,
  granted: boolean,
) {
  const squad = stream.state;
  const waiting = [
    ...openGates(squad).map(({ gate, action }) => ({
      id: gate,
      what: action,
      command: { type: "decide gate", gate, granted } as const,
    })),
    ...Array.from(squad.edits.values(), ({ id, file }) => ({
      id,
      what: `an edit to ${file}`,
      command: { type: "settle edit", edit: id, confirmed: granted } as const,
    })),
  ];
  const [one, other] = waiting.filter(({ id }) => (named ?? id) === id);
  if (waiting.length === 0) return yield* refuse("No gate is open, and no edit is held.");
  if (!one || other) {
    const flaw = one ? "Several wait for an answer." : `Nothing called "${named}" waits for an answer.`;
    const lines = waiting.map(({ id, what }) => `  ${id}  ${printable(what)}`);
    return yield* refuse([`${flaw} Name one of these:`, ...lines].join("\n"));
  }
  // A squad's first gate cannot be mistaken for another, so it need not have been shown.
  if (granted && named === undefined && squad.gates.size + squad.editsProposed > 1) {
    const command = `escouade squad approve ${one.id} --squad ${squad.opening.slug}`;
    yield* requireShown(caller, { owner: squad.opening.id, gate: one.id, action: printable(one.what), command });
  }
  return { id: one.id, what: one.what, logged: yield* order(caller, stream, one.command) };
});

export const takeOver = (caller: Caller, stream: SquadStream, lead = leadOf(caller)) =>
  order(caller, stream, { type: "take over", lead, parent: caller.parent });

export const leadOf = ({ parent }: Caller): Lead => (parent === null ? "person" : "agent");

/** Asking again while the squad is dissolving only waits again. */
export const dissolve = Effect.fnUntraced(function* (
  caller: Caller,
  stream: SquadStream,
  { abort, reason }: Omit<Extract<Command, { type: "dissolve" }>, "type">,
  { timeoutMs, onLook }: Patience,
) {
  const { dissolution, exit } = stream.state;
  const isUnderWay = dissolution !== null || (exit === "running" && !abort);
  if (!isUnderWay || caller.spawned !== undefined) yield* direct(caller, stream, { type: "dissolve", abort, reason });
  return yield* follow(
    stream,
    { timeoutMs, onLook },
    (squad) => squad.dissolution === null && squad.exit !== "running",
  );
});
