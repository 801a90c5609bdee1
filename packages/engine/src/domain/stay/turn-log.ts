// What each turn of a session shows of its piece of work. A turn here is a person's prompt and all that it led to.

import { digest } from "../../base/text/hash.ts";
import { type References, referencesIn } from "../../base/text/references.ts";
import type { Observation, Observed } from "../../harness/observation.ts";
import type { Cue, OperationKind } from "../../harness/vocabulary.ts";
import type { Session } from "../session/session.ts";
import type { WorkLabel } from "./ledger.ts";
import { type StaySetting, withForwardSlashes } from "./stay.ts";

const MAX_FILES = 60;
const MAX_ACTS = 200;
const REVIEWER = /review|audit|critic/i;

/** Something that the agent or a sub-agent did. An `edit` stands for all the edits up to the next act. */
export interface TurnAct extends Pick<Observed<"operation-done">, "failed" | "pullRequests" | "ticket" | "title"> {
  readonly kind: OperationKind | "edit" | "launch-reviewer";
  readonly line: number;
  /** The branch that the act was done on, and the branch that it named. */
  readonly on?: string | undefined;
  readonly branch?: string | undefined;
}

export interface TurnRecord extends References {
  readonly id: string;
  readonly file: string;
  readonly line: number;
  readonly at: number | null;
  readonly endedAt: number | null;
  /** Null where the prompt was read before cues were recorded, or by an adapter that records none. */
  readonly cues: readonly Cue[] | null;
  /** The cues of what was typed in mid-turn. */
  readonly addedCues: readonly Cue[];
  /** Whether its prompt answers, goes on with or asks about the turn before. */
  readonly carriesOn: boolean;
  readonly typed: { readonly name: string; readonly args: string } | null;
  /** The command that most of the turn ran under, and all the commands that it ran under. */
  readonly command: string | null;
  readonly commands: readonly string[];
  /** The branch that the turn ended on. */
  readonly branch: string | null;
  /** The project's files that the turn wrote, relative to the checkout. */
  readonly files: readonly string[];
  readonly acts: readonly TurnAct[];
  readonly plan: {
    readonly title?: string | undefined;
    readonly from?: string | undefined;
    readonly isHandedOver: boolean;
  } | null;
}

type Draft = { -readonly [Key in keyof TurnRecord]: TurnRecord[Key] } & { files: string[]; acts: TurnAct[] };

function withReferences(known: References, more: References): References {
  const both = <Item>(one?: readonly Item[], other?: readonly Item[]) =>
    other ? [...new Set([...(one ?? []), ...other])] : one;
  return {
    documents: both(known.documents, more.documents),
    tickets: both(known.tickets, more.tickets),
    pullRequests: both(known.pullRequests, more.pullRequests),
  };
}

export class TurnLog {
  readonly #turns: Draft[] = [];
  readonly #shares: Map<string | undefined, number>[] = [];
  readonly #session: Session;
  readonly #setting: StaySetting;
  #folder: string | null;

  constructor(session: Session, setting: StaySetting) {
    this.#session = session;
    this.#setting = setting;
    this.#folder = setting.folder;
  }

  get last(): number {
    return this.#turns.length - 1;
  }

  openAt(time: number): number {
    return Math.max(
      0,
      this.#turns.findLastIndex(({ at }) => (at ?? time) <= time),
    );
  }

  open(first: Observation, typed: Observed<"command-invoked"> | undefined, carriesOn: boolean): void {
    const prompt = first.type === "turn-started" && first.origin === "person" ? first : undefined;
    // What an older reading kept of a command's arguments still names its documents and tickets.
    const named = prompt?.cues ? prompt : referencesIn(typed?.args ?? "");
    this.#shares.push(new Map());
    this.#turns.push({
      id: digest(`${this.#session.harness} ${this.#session.id} turn ${first.key}`).slice(0, 10),
      file: this.#setting.sourceOf(first),
      line: first.line,
      at: first.at,
      endedAt: first.at,
      cues: prompt ? (prompt.cues ?? null) : [],
      addedCues: [],
      carriesOn,
      ...withReferences({}, named),
      typed: typed ? { name: typed.name, args: typed.args ?? "" } : null,
      command: null,
      commands: [],
      branch: null,
      files: [],
      acts: [],
      plan: null,
    });
  }

  note(fact: Observation, label: WorkLabel): void {
    const { turnIndex = -1, branch: on, command } = label;
    const turn = this.#turns[turnIndex];
    if (!turn) return;
    const act = (one: Omit<TurnAct, "line" | "on">): void => {
      const last = turn.acts.at(-1);
      const isRepeat =
        last?.kind === one.kind &&
        last.on === on &&
        last.failed === one.failed &&
        /^(?:edit|check|read-ci)$/.test(one.kind);
      if (isRepeat) return;
      // How a long turn ended matters more than its middle.
      if (turn.acts.length >= MAX_ACTS) turn.acts.splice(MAX_ACTS / 2, 1);
      turn.acts.push({ ...one, line: fact.agent === undefined ? fact.line : (last?.line ?? turn.line), on });
    };
    if (fact.agent === undefined) {
      turn.branch = on ?? null;
      if (command !== undefined && !turn.commands.includes(command)) turn.commands = [...turn.commands, command];
    }
    if (fact.at !== null) turn.endedAt = Math.max(turn.endedAt ?? fact.at, fact.at);
    switch (fact.type) {
      case "request-made":
        return this.count(label);
      case "file-written": {
        const path = this.#inProject(withForwardSlashes(fact.path));
        if (path === undefined) return;
        if (turn.files.length < MAX_FILES && !turn.files.includes(path)) turn.files.push(path);
        return act({ kind: "edit" });
      }
      case "operation-done": {
        const { operation: kind, failed, pullRequests, ticket, title, branch } = fact;
        return act({ kind, failed, pullRequests, ticket, title, branch });
      }
      case "subagent-launched":
        return REVIEWER.test(fact.role ?? "") ? act({ kind: "launch-reviewer" }) : undefined;
      case "prompt-added":
        Object.assign(turn, withReferences(turn, fact), {
          addedCues: [...new Set([...turn.addedCues, ...(fact.cues ?? [])])],
        });
        return;
      case "place-changed":
        if (fact.folder !== undefined) this.#moveTo(withForwardSlashes(fact.folder));
        return;
      case "plan-proposed":
        turn.plan = { isHandedOver: false, ...turn.plan, title: fact.title ?? turn.plan?.title };
        return;
      case "planning-ended":
        if (fact.accepted) turn.plan ??= { title: fact.title, from: fact.from, isHandedOver: turnIndex === 0 };
        return;
    }
  }

  /** Counts a request towards its command. The command with the most requests becomes the turn's. */
  count({ turnIndex = -1, command }: WorkLabel): void {
    const shares = this.#shares[turnIndex];
    shares?.set(command, (shares.get(command) ?? 0) + 1);
  }

  close(): TurnRecord[] {
    return this.#turns.map((turn, index) => {
      const [most] = [...(this.#shares[index] ?? [])].reverse().sort(([, one], [, other]) => other - one);
      return { ...turn, command: (most ? most[0] : turn.commands.at(-1)) ?? null };
    });
  }

  /** A sub-folder is the same checkout. Any other folder is a worktree, in which the same files have the same names. */
  #moveTo(folder: string): void {
    const home = this.#setting.folder;
    const isInside = (root: string | null): boolean => root !== null && `${folder}/`.startsWith(`${root}/`);
    if (isInside(home) && !/worktrees?\//.test(folder.slice(home?.length))) this.#folder = home;
    else if (this.#folder === home || !isInside(this.#folder)) this.#folder = folder;
  }

  /** Undefined for a file that is elsewhere, such as a harness's own plan or a scratch file. */
  #inProject(path: string): string | undefined {
    const roots = [this.#folder, this.#setting.folder].filter((root) => root !== null);
    const root = roots.find((one) => path.startsWith(`${one}/`));
    if (root !== undefined) return path.slice(root.length + 1);
    const isScratch = /^(?:\/private)?\/(?:tmp|var\/folders)\/[^/]*$|\/\.\w+\/(?:plans|projects)\//.test(path);
    return isScratch ? undefined : path;
  }
}
