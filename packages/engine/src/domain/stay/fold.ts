// Plays a session's turns through the stay machine, and gives each fact to the stay that it falls in.

import { type Actor, createActor } from "xstate";
import { digest } from "../../base/text/hash.ts";
import type { Observation, Observed } from "../../harness/observation.ts";
import { firstTime, isModeSwitch, isSum, lastTime } from "../session/facts.ts";
import { described, type Session } from "../session/session.ts";
import { awaitsPrompt, endingOf, isUnprompted, type Turn, turnsOf } from "../session/turns.ts";
import type { StepHint } from "../workflow/graph.ts";
import type { WorkflowHistory } from "../workflow/history.ts";
import { PLAN_MODE } from "../workflow/plan-mode.ts";
import { carriesOn, commandAfter, commandNamedBy, isAfter, type RunningCommand } from "./continuation.ts";
import { type AgentClock, newClock, type WorkLabel } from "./ledger.ts";
import { type StayPlace, type StepRef, stayMachine } from "./machine.ts";
import { modeAtStart, modeEnteredBy } from "./plan-mode.ts";
import { OpenStay, type Stay, type StaySetting, withForwardSlashes } from "./stay.ts";
import { type SubagentIndex, type SubagentWork, subagentsOf } from "./subagents.ts";
import { TurnLog, type TurnRecord } from "./turn-log.ts";

/** The name of a sub-agent whose type is not recorded. */
export const UNNAMED = "sub-agent";

/** Who pays for a fact. */
interface Account {
  readonly stay: OpenStay;
  readonly label: WorkLabel;
}

type StayEvent = Parameters<Actor<typeof stayMachine>["send"]>[0];

const changesBranch = (fact: Observation): fact is Observed<"place-changed" | "operation-done"> =>
  fact.type === "place-changed" ||
  (fact.type === "operation-done" && !fact.failed && /^(?:switch|rename)-branch$/.test(fact.operation));

/** A sum over the whole session goes to its only stay. With several stays, it is a remainder that is in none. */
export function foldStays(
  session: Session,
  workflows: WorkflowHistory,
  setting: StaySetting,
): { stays: Stay[]; turns: TurnRecord[]; remainder: Stay | null; summedUntil: number | null } {
  const sums = session.facts.filter(isSum);
  const [fact] = sums;
  const { stays, log } = new StayFold(
    fact ? { ...session, facts: session.facts.filter((one) => !isSum(one)) } : session,
    workflows,
    setting,
  ).run();
  const remainder =
    fact && stays.length !== 1
      ? new OpenStay({ id: "", in: null, fact, branch: undefined, turnIndex: 0 }, setting)
      : undefined;
  for (const sum of sums) (remainder ?? stays[0])?.record(sum, { turn: null }, newClock());
  const summedUntil = fact && sums.every(({ at }) => at !== null) ? lastTime(sums) : null;
  return {
    stays: stays.map((stay) => stay.close()),
    turns: log.close(),
    remainder: remainder?.close() ?? null,
    summedUntil,
  };
}

class StayFold {
  readonly #session: Session;
  readonly #workflows: WorkflowHistory;
  readonly #setting: StaySetting;
  readonly #delegations: SubagentIndex;
  readonly #actor = createActor(stayMachine).start();
  readonly #clock = newClock();
  readonly #stays: OpenStay[] = [];
  /** The account that launched each call, so that the notice of the call's end is charged there too. */
  readonly #launchers = new Map<string, Account>();
  readonly #charged = new Set<SubagentWork>();
  readonly #log: TurnLog;
  #place: StayPlace | null = null;
  #branch: string | undefined;
  /** The command that the last prompted turn ended in. */
  #command: RunningCommand | undefined;
  #isPlanning = false;

  constructor(session: Session, workflows: WorkflowHistory, setting: StaySetting) {
    this.#session = session;
    this.#workflows = workflows;
    this.#setting = setting;
    this.#delegations = subagentsOf(session.facts);
    this.#log = new TurnLog(session, setting);
    this.#branch = described(session.facts, "branch");
  }

  run(): { stays: OpenStay[]; log: TurnLog } {
    let previous: Turn | undefined;
    for (const turn of turnsOf(this.#session.facts.filter(({ agent }) => agent === undefined))) {
      this.#playTurn(turn, previous);
      // A notice that comes between a question and its answer does not cancel the question.
      if (!isUnprompted(turn) || awaitsPrompt(turn)) previous = turn;
    }
    // Sub-agent work that no known call launched is placed by its time, so that every request is in some stay.
    for (const delegation of [...this.#delegations.unlaunched, ...[...this.#delegations.byCall.values()].flat()]) {
      if (!this.#charged.has(delegation)) this.#chargeByTime(delegation);
    }
    return { stays: this.#stays, log: this.#log };
  }

  #playTurn(turn: Turn, previous: Turn | undefined): void {
    const { start } = turn;
    const facts = turn.facts.filter((fact) => fact.type !== "command-invoked" || !fact.guessed || this.#doorOf(fact));
    const first = facts[0];
    if (!first) return;
    this.#branch = start?.branch ?? this.#branch;
    const commands = facts.filter((fact) => fact.type === "command-invoked").filter(({ by }) => by === "person");
    const typed = commands.find((command) => this.#doorOf(command));
    const lead = typed ?? commands[0];
    const door = typed ? this.#doorOf(typed) : (this.#loopOf(turn) ?? this.#scriptedDoorOf(turn, facts));
    const goesOn = carriesOn(turn, previous);
    const isPrompted = start?.origin === "person";
    if (isPrompted || this.#log.last < 0) this.#log.open(first, lead, goesOn);
    if (isPrompted && this.#command && (!goesOn || isAfter(this.#command, turn))) this.#command = undefined;
    if (door) this.#send({ type: "door typed", door }, typed ?? first);
    else if (!isUnprompted(turn) || !this.#place) this.#send(this.#openingOf(turn, goesOn), first);

    const current = this.#stays.at(-1);
    if (!current) return;
    const call = start?.call ?? this.#delegations.callOf.get(start?.from ?? "");
    const launcher = isUnprompted(turn) && !door ? this.#launchers.get(call ?? "") : undefined;
    const label = {
      turn: first.at,
      turnIndex: this.#log.last,
      branch: this.#branch,
      command: lead?.name ?? commandNamedBy(turn) ?? this.#command?.name,
    };
    let account: Account = launcher
      ? { ...launcher, label: { ...launcher.label, branch: this.#branch, subagent: undefined } }
      : { stay: current, label };
    const channel = this.#session.turnChannels.get(start?.key ?? "");
    if (channel) account.stay.noteTurn(turn, channel);

    for (const fact of facts) {
      // Requests are most of the facts, and can neither move the agent nor launch anything.
      // A prompt's other commands are no doors either, since they would leave empty stays.
      if (fact.type === "request-made" || (fact.type === "command-invoked" && fact.by === "person" && fact !== lead)) {
        account.stay.record(fact, account.label, this.#clock);
        if (fact.type === "request-made") this.#log.count(account.label);
        continue;
      }
      const opened = fact === typed ? undefined : this.#move(fact, account, turn);
      if (opened) {
        account.stay.leave(fact.at, account.label, this.#clock);
        if (channel) account.stay.noteLeftEarly(channel);
        account = { stay: opened, label: account.label };
        if (channel) opened.noteTurn(turn, channel);
      }
      account = this.#charge(fact, account, this.#clock);
    }
    account.stay.ending = endingOf(turn);
    const { turnIndex, command } = account.label;
    if (turnIndex === this.#log.last) this.#command = commandAfter(turn, command, this.#command);
  }

  /** Plan mode is a workflow of its own, except for an agent that goes on with a step of another. */
  #openingOf(turn: Turn, goesOn: boolean): StayEvent {
    const mode = modeAtStart(turn, this.#isPlanning);
    const here = this.#place?.in;
    this.#isPlanning &&= mode !== undefined;
    if (!mode || (here && (here.graph === PLAN_MODE ? here.step === mode.step : goesOn)))
      return this.#summaryOf(turn, goesOn || mode !== undefined);
    return { type: "door typed", door: mode };
  }

  /** Shows the machine a fact that may move the agent. Returns the stay that it opened. */
  #move(fact: Observation, { stay }: Account, turn: Turn): OpenStay | undefined {
    if (isModeSwitch(fact)) {
      this.#isPlanning = fact.type === "planning-started";
      const door = modeEnteredBy(fact, turn);
      return door && door.step !== this.#place?.in?.step ? this.#send({ type: "door invoked", door }, fact) : undefined;
    }
    if (fact.type === "command-invoked") {
      const door = this.#doorOf(fact);
      return door && this.#send({ type: "door invoked", door }, fact);
    }
    const named = stay === this.#stays.at(-1) ? this.#signalledBy(fact) : undefined;
    if (named) {
      const { graph, step } = stay.opening.in ?? {};
      const isThere = graph?.workflow.id === named.graph.workflow.id && step?.name === named.step.name;
      return isThere ? undefined : this.#send({ type: "door invoked", door: named }, fact);
    }
    // A notice for a stay that was left says nothing of where the agent is now.
    const signal = stay === this.#stays.at(-1) ? this.#signalOf(fact) : undefined;
    // Most signals are the step's own, and sending an event costs more than seeing that.
    const { graph, step } = stay.opening.in ?? {};
    if (!signal || !step || graph?.stepsMentioning(signal).includes(step)) return undefined;
    return this.#send({ type: "signal", signal }, fact);
  }

  #send(event: StayEvent, fact: Observation): OpenStay | undefined {
    this.#actor.send(event);
    const { place } = this.#actor.getSnapshot().context;
    if (place === null || place === this.#place) return undefined;
    this.#place = place;
    const id = digest(`${this.#session.harness} ${this.#session.id} ${fact.type} ${fact.key}`).slice(0, 10);
    const stay = new OpenStay(
      { id, in: place.in, fact, branch: this.#branch, turnIndex: this.#log.last },
      this.#setting,
    );
    this.#stays.push(stay);
    return stay;
  }

  #summaryOf({ facts }: Turn, goesOn: boolean): StayEvent {
    const edited = this.#stays.at(-1)?.edited;
    const rewrites = (fact: Observation): boolean =>
      fact.type === "file-written" && !!edited?.has(withForwardSlashes(fact.path));
    const editsThrough = (fact: Observation): boolean =>
      fact.type === "subagent-launched" &&
      !!this.#delegations.byCall.get(fact.key)?.some((child) => child.facts.some(rewrites));
    return {
      type: "turn without a typed door",
      doors: facts.flatMap((fact) => this.#doorOf(fact) ?? this.#signalledBy(fact) ?? []),
      signals: facts.flatMap((fact) => this.#signalOf(fact) ?? []),
      editsSameFile: facts.some((fact) => rewrites(fact) || editsThrough(fact)),
      carriesOn: goesOn,
    };
  }

  #doorOf(fact: Observation): StepRef | undefined {
    return fact.type === "command-invoked" ? this.#doorCalled(fact.name, fact.at) : undefined;
  }

  /** A script opens a session by naming a step's file. Later in a session, a person may only be talking about it. */
  #scriptedDoorOf(turn: Turn, facts: readonly Observation[]): StepRef | undefined {
    const name = this.#place ? undefined : commandNamedBy(turn);
    if (name === undefined || facts.some((fact) => this.#doorOf(fact))) return undefined;
    return this.#doorCalled(name, turn.start?.at ?? null);
  }

  /** A door that several workflows share enters the one that the agent is in. */
  #doorCalled(name: string, at: number | null): StepRef | undefined {
    const doors = this.#workflows.at(at).flatMap((graph) => {
      const step = graph.stepEnteredBy(name);
      return step ? [{ graph, step }] : [];
    });
    return doors.find(({ graph }) => graph.workflow.id === this.#place?.in?.graph.workflow.id) ?? doors[0];
  }

  /** The step that this fact signals, according to a person's correction. */
  #signalledBy(fact: Observation): StepRef | undefined {
    if (fact.type !== "subagent-launched" && fact.type !== "file-written") return undefined;
    for (const graph of this.#workflows.at(fact.at)) {
      if (!graph.hasSignals) continue;
      const step = graph.stepSignalledBy(
        fact.type === "file-written"
          ? { file: withForwardSlashes(fact.path) }
          : { agent: this.#roleOf(fact.key, fact.role) },
      );
      if (step) return { graph, step };
    }
    return undefined;
  }

  #loopOf({ start }: Turn): StepRef | undefined {
    for (const graph of this.#workflows.at(start?.at ?? null)) {
      const step = graph.stepPlayedBy(start?.prompt);
      if (step) return { graph, step };
    }
    return undefined;
  }

  #signalOf(fact: Observation): StepHint | undefined {
    const graph = this.#place?.in?.graph;
    if (graph && fact.type === "subagent-launched") return { agent: this.#roleOf(fact.key, fact.role) };
    const file = graph && fact.type === "file-written" ? withForwardSlashes(fact.path) : undefined;
    return file !== undefined && graph?.isStateFile(file) ? { file } : undefined;
  }

  #roleOf(call: string, asked: string | undefined): string {
    return asked ?? this.#delegations.byCall.get(call)?.[0]?.role ?? UNNAMED;
  }

  /** Records a fact, and all that the sub-agents it launched went on to do. Returns the account for the next one. */
  #charge(fact: Observation, account: Account, clock: AgentClock): Account {
    const { stay, label } = account;
    // A sub-agent's own records tell when it worked, and its launch may report a night at a permission prompt.
    if (fact.type === "call-timed" && this.#delegations.byCall.has(fact.key)) return account;
    stay.record(fact, label, clock);
    this.#log.note(fact, label);
    if (fact.agent === undefined && changesBranch(fact)) {
      this.#branch = fact.branch;
      return label.branch === fact.branch ? account : { stay, label: { ...label, branch: fact.branch } };
    }
    if (fact.type === "work-started" && this.#delegations.unseen.has(fact.key)) stay.unseenSubagents++;
    if (fact.type === "command-invoked")
      return label.command === fact.name ? account : { stay, label: { ...label, command: fact.name } };
    if ((fact.type !== "subagent-launched" && fact.type !== "work-started") || this.#launchers.has(fact.key))
      return account;
    this.#launchers.set(fact.key, account);
    if (fact.type === "subagent-launched") stay.noteSubagent(this.#roleOf(fact.key, fact.role), fact);
    // A plain tool call can start many sub-agents, and names none of them.
    for (const child of this.#delegations.byCall.get(fact.key) ?? [])
      this.#chargeDelegation(child, account, fact.type === "work-started");
    return account;
  }

  #chargeDelegation(delegation: SubagentWork, { stay, label }: Account, isUnlisted: boolean): void {
    if (this.#charged.has(delegation)) return;
    this.#charged.add(delegation);
    const subagent = delegation.role ?? (delegation.isLaunched ? UNNAMED : undefined);
    if (isUnlisted && subagent !== undefined) stay.noteSubagent(subagent);
    const clock = newClock();
    let account: Account = { stay, label: { ...label, subagent } };
    for (const fact of delegation.facts) account = this.#charge(fact, account, clock);
  }

  #chargeByTime(delegation: SubagentWork): void {
    const request = delegation.facts.find(({ type }) => type === "request-made");
    if (!request) return;
    if (this.#log.last < 0) this.#log.open(request, undefined, false);
    if (!this.#place) this.#send(this.#summaryOf({ start: null, facts: [] }, false), request);
    const at = firstTime(delegation.facts);
    const stay = this.#stays.findLast(({ opening }) => (opening.fact.at ?? at) <= at) ?? this.#stays[0];
    if (!stay) return;
    const { fact, branch } = stay.opening;
    const command = fact.type === "command-invoked" ? fact.name : undefined;
    this.#chargeDelegation(
      delegation,
      { stay, label: { turn: delegation.facts[0]?.at ?? null, turnIndex: this.#log.openAt(at), branch, command } },
      true,
    );
  }
}
