// What may leave this machine. Each field is named, so that a new one does not compile until it has been judged.
import { getOrCreate } from "../../base/collections.ts";

import { referencesIn } from "../../base/text/references.ts";
import { maskKeys, maskSecrets } from "../../base/text/secrets.ts";
import { type Stay, withForwardSlashes } from "../../domain/stay/stay.ts";
import type { Track } from "../../domain/stay/track.ts";
import type { TurnRecord } from "../../domain/stay/turn-log.ts";
import type { Passage } from "../../domain/workflow/machine.ts";
import type { Workflow } from "../../domain/workflow/schema.ts";
import type { Observation } from "../../harness/observation.ts";
import type { Finding } from "../../projections/documents/finding.ts";
import type { PathLink } from "../../projections/documents/postmortem.ts";
import { isLimit, TOO_MANY_REQUESTS } from "../../projections/why/lanes.ts";
import type { Privacy } from "../../store/project/privacy.ts";

type FieldOf<Fact> = Fact extends unknown ? keyof Fact : never;

/** A key may hold a path, and a short text's fingerprint can be guessed, so both are sent as mere numbers. */
const FIELDS: Readonly<Record<FieldOf<Observation>, "fact" | "excerpt" | "path" | "numbered" | "never">> = {
  ...each("fact", "type", "at", "line", "agent", "branch", "version", "parent", "team", "name", "by", "quoted"),
  ...each("fact", "from", "origin", "outcome", "guessed", "model", "tokens", "longCacheWrite", "tier"),
  ...each("fact", "searches", "costUsd", "sums", "unit", "amount", "status", "tool", "program", "granted", "waitedMs"),
  ...each("fact", "of", "phase", "previousPhase", "role", "apart", "child", "background", "group", "to", "kind"),
  ...each("fact", "owner", "trigger", "tokensBefore", "cues", "accepted", "programs", "operation", "failed", "ranMs"),
  ...each("fact", "pullRequests", "imported", "unreadable", "partial", "region", "wholeTurn"),
  ...each("fact", "unconfirmed", "primary", "followUp"),
  ...each("excerpt", "title", "args", "error", "refusal"),
  ...each("path", "path"),
  ...each("numbered", "key", "id", "call", "fingerprint", "prompt", "task", "details"),
  ...each("never", "cwd", "repository", "folder", "documents", "tickets", "ticket"),
  ...each("never", "remote", "commit", "moved", "original"),
};

const VERDICTS = new Map(Object.entries(FIELDS));

function each<const Verdict, const Name extends string>(verdict: Verdict, ...names: Name[]): Record<Name, Verdict> {
  return Object.fromEntries(names.map((name) => [name, verdict])) as Record<Name, Verdict>;
}

/** Keeps the order of `keys`, since a record's digest depends on it. */
const pick = <From, Key extends keyof From>(from: From, ...keys: Key[]): Pick<From, Key> =>
  Object.fromEntries(keys.map((key) => [key, from[key]])) as Pick<From, Key>;

/** The fields of a squad's or a plan's post-mortem that hold an id, a name or a state. Any other text is an excerpt. */
const NAMES = new Set(
  "id name source phase outcome status archetype model owner agent by harness kind seat who commit session sessions squad plan run stay work".split(
    " ",
  ),
);

const NOT_SHARED = "(not shared)";
const SOME_DOCUMENT = "not-shared.md";

/** A path from the root, from a home or from a drive, but not a web address's. In quotes it may have spaces. */
const ROOTED =
  /(?<=["'`])(?:file:\/\/)?(?:~|[a-z]:)?[\\/][^"'`\\/]+[\\/][^"'`]*|(?:file:\/\/\/?(?=\/|[a-z]:)|(?<![\w./~-]))(?:~|[a-z]:)?(?:[\\/][^\s\\/"'`:,;()]+){2,}/gi;

/** The person and the machine that the history comes from. */
export interface Sharer {
  readonly person: string;
  readonly machine: string;
  /** Whether excerpts may leave. */
  readonly excerpts: boolean;
}

/** Redacts the parts of one record. */
export class Redactor {
  readonly #sender: Sharer;
  readonly #privacy: Privacy;
  readonly #folder: string | null;
  readonly #numbers = new Map<string, number>();

  /** `folder` has forward slashes. */
  constructor(sender: Sharer, privacy: Privacy, folder: string | null) {
    this.#sender = sender;
    this.#privacy = privacy;
    this.#folder = folder;
  }

  /** The private projects whose files would otherwise be named. */
  get privateInside(): string[] {
    return this.#privacy.roots.filter((root) => withForwardSlashes(root).startsWith(`${this.#folder}/`));
  }

  /** Undefined unless the user lets excerpts leave. */
  excerpt(text: string | null): string | undefined {
    if (text === null || !this.#sender.excerpts) return undefined;
    const redacted = maskSecrets(text).replace(ROOTED, (path) => this.#inside(path.replace(/^file:\/\//i, "")) ?? "…");
    // A path with spaces and no quotes has no end to find.
    return this.#privacy.roots.some((root) => text.includes(root)) ? NOT_SHARED : redacted;
  }

  /** A path relative to the session's folder. A file that is anywhere else keeps only its extension. */
  path(path: string): string {
    return (
      this.#inside(maskKeys(path)) ?? `/elsewhere/${this.#numberOf(path)}${/\.[a-z]{1,8}$/i.exec(path)?.[0] ?? ""}`
    );
  }

  isInside(path: string): boolean {
    return this.#inside(path) !== undefined;
  }

  /** Where a fact was read, as the machine and the file's base name. */
  source(file: string): string {
    return `${this.#sender.machine}:${file.split(/[\\/]/).at(-1)}`;
  }

  fact(fact: Observation): Observation {
    const redacted: Record<string, unknown> = { ...fact };
    for (const name in redacted) {
      const verdict = VERDICTS.get(name);
      if (verdict === "fact" || redacted[name] === undefined) continue;
      const text = String(redacted[name]);
      if (verdict === "numbered") redacted[name] = String(this.#numberOf(text));
      else
        redacted[name] = verdict === "path" ? this.path(text) : verdict === "excerpt" ? this.excerpt(text) : undefined;
    }
    // An operation's key is its call's key and a position, and only the former is replaced.
    if (fact.type === "operation-done")
      redacted.key = fact.key.replace(/^.*(?=\/)|^[^/]*$/s, (call) => String(this.#numberOf(call)));
    if (fact.type === "request-failed" && isLimit(fact)) redacted.status = TOO_MANY_REQUESTS;
    return redacted as Observation;
  }

  /** `filesOf` gives a turn's files as they may leave. */
  track(track: Track, filesOf: (turn: TurnRecord) => readonly string[]): Track {
    return {
      ...pick(track, "harness", "id", "isTitleQuoted", "parent", "branch", "teams"),
      turns: track.turns.map((turn) => this.#turn(turn, filesOf(turn))),
      ...pick(track, "channels", "startedAt", "endedAt", "metered"),
      title: this.excerpt(track.title) ?? null,
      folder: track.folder === null ? null : ".",
      compactions: track.compactions,
      stays: track.stays.map((stay) => this.#stay(stay)),
      remainder: track.remainder && this.#stay(track.remainder),
      summedUntil: track.summedUntil,
    };
  }

  passage({ kind, from, rework, count, declared, max, condition }: Passage): Passage {
    return { kind, from, rework, count, declared, max, condition: this.excerpt(condition) ?? null };
  }

  /** Keeps a workflow's graph, and none of the text that it was found in. */
  workflow({ id, name, kind, steps, transitions }: Workflow): Workflow {
    const blank = { description: "", path: "", agents: [], reads: [], writes: [] };
    return {
      id,
      name,
      kind,
      harness: null,
      repo: "",
      doors: [],
      stateFiles: [],
      exit: null,
      promptLoop: null,
      steps: steps.map((step) => ({ name: step.name, command: step.command, order: step.order, ...blank })),
      transitions: transitions.map(({ from, to, back, max, condition }) => ({
        from,
        to,
        back,
        max,
        // A condition makes a step optional, so a placeholder must show that there is one.
        condition: condition === null ? null : (this.excerpt(condition) ?? NOT_SHARED),
      })),
    };
  }

  /** Redacts any part of a squad's or a plan's post-mortem. */
  teamwork<Value>(value: Value, field = ""): Value {
    if (Array.isArray(value)) return value.map((item: unknown) => this.teamwork(item, field)) as Value;
    if (typeof value === "string") {
      if (field === "files") return this.path(value) as Value;
      if (field === "file") return this.source(value) as Value;
      return (NAMES.has(field) ? maskKeys(value) : (this.excerpt(value) ?? NOT_SHARED)) as Value;
    }
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.teamwork(item, name)])) as Value;
  }

  link(link: PathLink): PathLink {
    return { ...this.teamwork(link), what: this.excerpt(link.what) ?? maskSecrets(link.what.replace(/: [^]*/, "")) };
  }

  finding(finding: Finding, subject: string): Finding {
    const redacted = this.teamwork(finding);
    if (this.#sender.excerpts) return redacted;
    const action = `Ask ${this.#sender.person}, whose machine has the details.`;
    return { ...redacted, message: `${subject}: ${finding.kind.replaceAll("-", " ")}.`, action };
  }

  /** Leaves out the documents, tickets, plans and titles that placed the turn in its piece. */
  #turn(turn: TurnRecord, files: readonly string[]): TurnRecord {
    return {
      id: turn.id,
      file: this.source(turn.file),
      ...pick(turn, "line", "at", "endedAt", "cues", "addedCues", "carriesOn"),
      typed: turn.typed && { name: turn.typed.name, args: "" },
      ...pick(turn, "command", "commands", "branch"),
      files,
      acts: turn.acts.map((act) => ({ kind: act.kind, failed: act.failed, line: act.line })),
      plan: null,
    };
  }

  #stay(stay: Stay): Stay {
    return {
      ...pick(stay, "id", "version", "step", "door", "branch", "at", "turnIndex", "unseenSubagents"),
      ...pick(stay, "endedAt", "spans", "ending", "turns", "waitingMs", "subagents"),
      ...pick(stay, "filesWritten", "phases", "ledger", "unmeteredIn", "untimedIn"),
      args: this.#args(stay.args),
      opened: { file: this.source(stay.opened.file), line: stay.opened.line },
      did: stay.did.map((item) => (item.startsWith("file:") ? `file:${this.path(item.slice(5))}` : item)),
      relaunches: stay.relaunches.map((launch) => ({ ...launch, file: this.source(launch.file) })),
    };
  }

  /** A door that is given a document skips no step, so the arguments must still show that there was one. */
  #args(args: string): string {
    const redacted = this.excerpt(args) ?? "";
    const namesDocument = (text: string): boolean => !!referencesIn(text).documents?.length;
    return namesDocument(args) && !namesDocument(redacted) ? `${redacted} ${SOME_DOCUMENT}`.trim() : redacted;
  }

  #inside(path: string): string | undefined {
    const plain = withForwardSlashes(path);
    const start = `${this.#folder}/`;
    const near = this.#folder !== null && plain.startsWith(start) ? plain.slice(start.length) : plain;
    const isOutside = /^(?:[/~]|[a-z]:)|(?:^|\/)\.\.\//i.test(near);
    return isOutside || this.#privacy.realmOf(path, start + near) !== null ? undefined : near;
  }

  /** Equal texts get equal numbers, which say nothing else of them. */
  #numberOf(text: string): number {
    return getOrCreate(this.#numbers, text, () => this.#numbers.size + 1);
  }
}
