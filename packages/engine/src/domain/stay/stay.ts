import type { Channel } from "../../harness/kit/contract.ts";
import type { Observation } from "../../harness/observation.ts";
import { isTimedEnd } from "../session/facts.ts";
import type { Turn, TurnEnding } from "../session/turns.ts";
import { roleKey } from "../workflow/graph.ts";
import { type CheckerLaunch, CheckerLaunches } from "./checker.ts";
import type { Pricing } from "./estimate.ts";
import { type AgentClock, type Item, type LedgerEntry, StayLedger, type TimeSpan, type WorkLabel } from "./ledger.ts";
import type { StepRef } from "./machine.ts";
import { isInside, type Window } from "./window.ts";

const MAX_DID = 12;

/** A stay as its own session shows it. Whether it is a return depends on its run, and is decided later. */
export interface Stay {
  readonly id: string;
  /** The version of the workflow that it began under. Null, like `step`, when outside. */
  readonly version: string | null;
  readonly step: string | null;
  /** The command or skill that opened it, and its arguments. */
  readonly door: string | null;
  readonly args: string;
  readonly branch: string | null;
  readonly at: number | null;
  /** The index, in its track, of the turn that the stay began in. */
  readonly turnIndex: number;
  /** Where the fact that opened it was read. */
  readonly opened: { readonly file: string; readonly line: number };
  readonly endedAt: number | null;
  readonly spans: readonly TimeSpan[];
  readonly ending: TurnEnding;
  /** How many prompts a person gave. Like `waitingMs` and the ledger, this counts only what is inside the window. */
  readonly turns: number;
  /** Time known to have gone on a permission or a question. Little of a long wait counts as active. */
  readonly waitingMs: number;
  /** The role of each sub-agent, once per launch. */
  readonly subagents: readonly string[];
  /** How many sub-agents left no record of their usage. */
  readonly unseenSubagents: number;
  readonly did: readonly string[];
  readonly filesWritten: number;
  /** Each time that the step's checking sub-agent was launched again. */
  readonly relaunches: readonly CheckerLaunch[];
  /** The phases that the stay wrote to state files. */
  readonly phases: readonly { readonly phase: number; readonly previous?: number | undefined }[];
  readonly ledger: readonly LedgerEntry[];
  /** The channels that showed a turn with no request, or with no end time. Their abilities say if that is a gap. */
  readonly unmeteredIn: readonly Channel[];
  readonly untimedIn: readonly Channel[];
}

interface Opening {
  readonly id: string;
  readonly in: StepRef | null;
  readonly fact: Observation;
  readonly branch: string | undefined;
  readonly turnIndex: number;
}

export interface StaySetting {
  readonly pricing: Pricing;
  readonly window: Window;
  /** The session's folder, with forward slashes. Files under it are shown by their relative path. */
  readonly folder: string | null;
  sourceOf(fact: Observation): string;
  /** Called with each fact as it is given to a stay. */
  readonly onFact?: ((fact: Observation, stay: string, label: WorkLabel) => void) | undefined;
  readonly itemise?: ((item: Item, stay: string) => void) | undefined;
}

export const withForwardSlashes = (path: string): string => path.replaceAll("\\", "/");

/** Gathers the facts that fall to one stay. */
export class OpenStay {
  readonly opening: Opening;
  readonly edited = new Set<string>();
  ending: TurnEnding = "done";
  unseenSubagents = 0;
  readonly #setting: StaySetting;
  readonly #ledger: StayLedger;
  readonly #checker: string | undefined;
  readonly #did = new Set<string>();
  readonly #subagents: string[] = [];
  readonly #phases: Stay["phases"][number][] = [];
  readonly #checks = new CheckerLaunches();
  readonly #questions = new Map<string, number | null>();
  readonly #unmeteredIn = new Set<Channel>();
  readonly #untimedIn = new Set<Channel>();
  #turns = 0;
  #waitingMs = 0;

  constructor(opening: Opening, setting: StaySetting) {
    this.opening = opening;
    this.#setting = setting;
    const { pricing, window, itemise } = setting;
    this.#ledger = new StayLedger(pricing, window, itemise && ((item) => itemise(item, opening.id)));
    const { graph, step } = opening.in ?? {};
    const selfReturn =
      step && graph?.workflow.kind === "cycle" ? graph.declaredReturn(step.name, step.name) : undefined;
    const checker = selfReturn && (selfReturn.checker ?? step?.agents.at(-1)?.name);
    this.#checker = checker && roleKey(checker);
  }

  record(fact: Observation, label: WorkLabel, clock: AgentClock): void {
    this.#setting.onFact?.(fact, this.opening.id, label);
    this.#checks.observe(fact);
    switch (fact.type) {
      case "request-made":
        return this.#ledger.charge(fact, label, clock);
      case "units-spent":
        return this.#ledger.chargeUnits(fact, label, clock);
      case "file-written":
        return this.#noteWrite(withForwardSlashes(fact.path), fact.phase, fact.previousPhase);
      case "turn-started":
        if (fact.origin === "person" && fact.agent === undefined) this.#count(fact, 1, 0);
        clock.now = clock.activeAt = fact.at;
        return;
      case "tool-called":
      case "tool-ended":
        return this.#ledger.noteActivity(fact.at, label, clock);
      case "call-timed":
        return this.#ledger.noteActivity(fact.at, label, clock, fact.ranMs);
      case "turn-ended":
        this.#ledger.tick(fact.at, label, clock);
        clock.now = null;
        return;
      case "command-invoked":
        if (fact !== this.opening.fact) this.#did.add(`skill:${fact.name}`);
        return;
      case "question-asked":
        if (fact.call) this.#questions.set(fact.call, fact.at);
        return;
      case "question-answered": {
        const askedAt = this.#questions.get(fact.key);
        if (askedAt && fact.at !== null) this.#count(fact, 0, Math.max(0, fact.at - askedAt));
        return;
      }
      case "permission-answered":
        if (!this.#questions.has(fact.key) && fact.waitedMs) this.#count(fact, 0, fact.waitedMs);
        return;
    }
  }

  /** Counts the time up to the fact that moved the agent on. */
  leave(at: number | null, label: WorkLabel, clock: AgentClock): void {
    this.#ledger.tick(at, label, clock);
  }

  noteTurn({ facts }: Turn, channel: Channel): void {
    if (!facts.some(({ type }) => type === "request-made")) this.#unmeteredIn.add(channel);
    if (!facts.some(isTimedEnd)) this.#untimedIn.add(channel);
  }

  /** A stream reports usage at a turn's end, so the share of a stay that is left in mid-turn falls to a later stay. */
  noteLeftEarly(channel: Channel): void {
    if (channel === "acp" && this.#ledger.lastRequestAt === 0) this.#unmeteredIn.add(channel);
  }

  /** Only a launch by the session's own agent can be a round of checking. */
  noteSubagent(role: string, launch?: Observation): void {
    this.#subagents.push(role);
    this.#did.add(`agent:${role}`);
    if (!launch || launch.agent !== undefined || roleKey(role) !== this.#checker) return;
    this.#checks.add(launch.key, { role, at: launch.at, file: this.#setting.sourceOf(launch), line: launch.line });
  }

  close(): Stay {
    const { id, in: place, fact, branch, turnIndex } = this.opening;
    const door = place && fact.type === "command-invoked" ? fact : undefined;
    const spans = this.#ledger.close();
    const lastWork = Math.max(spans.at(-1)?.[1] ?? 0, this.#ledger.lastRequestAt, fact.at ?? 0);
    return {
      id,
      version: place?.graph.version ?? null,
      step: place?.step.name ?? null,
      door: door?.name ?? null,
      args: door?.args ?? "",
      branch: branch ?? null,
      at: fact.at,
      turnIndex,
      opened: { file: this.#setting.sourceOf(fact), line: fact.line },
      endedAt: lastWork || null,
      spans,
      ending: this.ending,
      turns: this.#turns,
      waitingMs: this.#waitingMs,
      subagents: this.#subagents,
      unseenSubagents: this.unseenSubagents,
      did: [...this.#did].slice(0, MAX_DID),
      filesWritten: this.edited.size,
      relaunches: this.#checks.relaunches,
      phases: this.#phases,
      ledger: this.#ledger.entries,
      unmeteredIn: [...this.#unmeteredIn],
      untimedIn: [...this.#untimedIn],
    };
  }

  #count({ at }: Observation, turns: number, waitingMs: number): void {
    if (!isInside(this.#setting.window, at)) return;
    this.#turns += turns;
    this.#waitingMs += waitingMs;
    this.#setting.itemise?.({ at, turns, waitingMs }, this.opening.id);
  }

  #noteWrite(path: string, phase: number | undefined, previous: number | undefined): void {
    if (phase !== undefined && this.opening.in?.graph.isStateFile(path)) this.#phases.push({ phase, previous });
    if (this.edited.has(path)) return;
    this.edited.add(path);
    const { folder } = this.#setting;
    this.#did.add(`file:${folder !== null && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path}`);
  }
}
