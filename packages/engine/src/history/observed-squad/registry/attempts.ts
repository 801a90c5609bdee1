// Turns the attempts, strikes and changes of plan in a hand-kept registry into squad events.

import { taskCalled } from "../../../domain/squad/stand-ins.ts";
import { attemptOf, holderOf, type SquadMember, strikesOn, type TaskState } from "../../../domain/squad/state.ts";
import type { SquadPlayer } from "../../../projections/squad/findings.ts";
import type { ParsedRegistry } from "./parse.ts";
import { changesPlan, type StrikePhrase, strikeIn, triesAgain, wordsIn } from "./phrases.ts";
import type { LogEntry } from "./timeline.ts";

const UNNAMED = "an unnamed task";
const MAX_UNLOGGED = 3;

export class Attempts {
  readonly #player: SquadPlayer;
  readonly #parsed: ParsedRegistry;
  /** The task that each teammate was last said to be on, and how many strikes it has had in all. */
  readonly #current = new Map<string, string>();
  readonly #struck = new Map<string, number>();

  constructor(player: SquadPlayer, parsed: ParsedRegistry) {
    this.#parsed = parsed;
    this.#player = player;
  }

  /** Returns false if the line records a strike but names no teammate. */
  readDecision(entry: LogEntry): boolean {
    const strike = strikeIn(entry.text);
    const [task] = this.#tasksIn(entry.text);
    const name = this.#subjectOf(entry, strike?.index ?? 0) ?? this.#player.squad.tasks.get(task ?? "")?.task.owner;
    const isChange = changesPlan(entry.text) || /^state resolved\b.*\bstrike/i.test(entry.text);
    if (name && strike) this.#strike(entry, name, strike, task);
    if (isChange && !strike?.isNewApproach) this.#changePlan(entry, name);
    else if (name && !strike && triesAgain(entry.text)) this.#attempt(entry, name, task ?? this.#taskOf(name));
    return !strike || Boolean(name);
  }

  readReport(entry: LogEntry, name: string): void {
    const [task] = this.#tasksIn(entry.text);
    if (task !== undefined && this.#player.squad.tasks.get(task)?.task.owner === name) this.#current.set(name, task);
    if (changesPlan(entry.text)) return this.#changePlan(entry, name);
    // Within one minute, nothing tells whether the lead's change of plan came first.
    if (triesAgain(entry.text) && !this.#parsed.log.some(({ at, text }) => at === entry.at && changesPlan(text)))
      this.#attempt(entry, name, task ?? this.#taskOf(name));
  }

  #tasksIn(text: string): string[] {
    const ids = [...this.#player.squad.tasks.keys()];
    return wordsIn(text).flatMap(
      ({ word }) => ids.find((id) => id.toLowerCase() === word) ?? (/^t\d+$/.test(word) ? word.toUpperCase() : []),
    );
  }

  /** The teammate named last before a place in the line, else first after it, else its writer. */
  #subjectOf({ from, text }: LogEntry, place: number): string | undefined {
    const { seats, members } = this.#player.squad;
    const named = wordsIn(text).flatMap(({ word, index }) => {
      const name = seats.has(word) ? word : members.get(word)?.name;
      return name === undefined || seats.get(name)?.kind !== "teammate" ? [] : { name, index };
    });
    const writer = seats.get(from.toLowerCase())?.teammate.name;
    return (named.findLast(({ index }) => index < place) ?? named[0])?.name ?? writer;
  }

  #taskOf(name: string): string {
    const own = [...this.#player.squad.tasks.values()].filter(({ task }) => task.owner === name);
    return this.#current.get(name) ?? (own.length === 1 ? own[0]?.task.id : undefined) ?? UNNAMED;
  }

  /** A first strike often leaves the task to be named by the second. */
  #taskOfNextStrike(entry: LogEntry, name: string, number: number): string | undefined {
    for (const later of this.#parsed.log) {
      const strike = later.line > entry.line ? strikeIn(later.text) : undefined;
      if (!strike || this.#subjectOf(later, strike.index) !== name) continue;
      if ((strike.number ?? 0) <= number) return undefined;
      const [task] = this.#tasksIn(later.text);
      if (task !== undefined || this.#current.has(name)) return task;
    }
    return undefined;
  }

  #assign(at: number, name: string, id: string): [TaskState, SquadMember] | undefined {
    const { tasks, seats } = this.#player.squad;
    const task = tasks.get(id)?.task ?? taskCalled(id);
    if (task.owner !== name) this.#player.play(at, { type: "task-planned", task: { ...task, owner: name } });
    this.#current.set(name, id);
    const state = tasks.get(id);
    const member = holderOf(seats.get(name)) ?? seats.get(name)?.members.at(-1);
    return state && member && [state, member];
  }

  #attempt(entry: LogEntry, name: string, subject: string): void {
    // With no strike behind it, a retry adds nothing but a doubtful task.
    if (!this.#struck.has(name)) return;
    const [, member] = this.#assign(entry.at, name, subject) ?? [];
    if (!member) return;
    const move = { type: "turn-asked", agent: member.id, purpose: "work", subject, text: "", messages: [] } as const;
    this.#player.play(entry.at, move, this.#parsed.evidence(entry.file, entry.line));
  }

  #strike(entry: LogEntry, name: string, { number, reason: given, isNewApproach }: StrikePhrase, named?: string): void {
    const isSequel = number !== null && number > 1 && this.#current.has(name) && this.#struck.has(name);
    const unnamed = (): string | undefined =>
      number === null || isSequel ? undefined : this.#taskOfNextStrike(entry, name, number);
    const id = named ?? unnamed() ?? this.#taskOf(name);
    const [state, member] = this.#assign(entry.at, name, id) ?? [];
    if (!state || !member) return;
    const reason = given.startsWith(`${id}: `) ? given.slice(id.length + 2) : given;
    const standing = strikesOn(state, attemptOf(state.task, member));
    // A count that starts again is for another approach, unless the same agent failed in the same words.
    // A successor's first strike may be for work that it inherited.
    const isRepeat = reason === state.strikes.at(-1)?.reason && member.predecessor === null;
    if (isNewApproach || (number === 1 && standing > 0 && !isRepeat)) this.#replan(entry, state);
    else if (number !== null && number <= standing && (changesPlan(entry.text) || !/fail|again|same/i.test(entry.text)))
      return;
    const before = this.#struck.get(name) ?? 0;
    const unlogged = isNewApproach ? 0 : Math.min(MAX_UNLOGGED, Math.max(0, (number ?? 0) - before - 1));
    this.#struck.set(name, before + unlogged + 1);
    for (const why of [...Array.from({ length: unlogged }, () => "not logged"), reason]) {
      this.#attempt(entry, name, id);
      this.#player.play(entry.at, { type: "strike-recorded", task: id, reason: why });
    }
  }

  /** A change of plan applies to the tasks that the line names, else to the teammate's, else to all. */
  #changePlan(entry: LogEntry, name: string | null | undefined): void {
    const named = this.#tasksIn(entry.text);
    for (const state of this.#player.squad.tasks.values()) {
      const isOwn = !name || state.task.owner === name;
      const isMeant = named.includes(state.task.id) || (isOwn && (named.length === 0 || state.task.id === UNNAMED));
      if (isMeant && state.strikes.length > 0) this.#replan(entry, state);
    }
  }

  #replan({ at, file, line }: LogEntry, { task }: TaskState): void {
    this.#player.play(at, { type: "task-planned", task: { ...task, details: `As changed by ${file}:${line}` } });
  }
}
