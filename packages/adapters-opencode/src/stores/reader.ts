// Reads a store's sessions, each from where its last reading stopped.

import type { Host, Json, JsonObject, Observation, Piece } from "@escouade/engine/adapter";
import { asObject, asText, asTime, excerpt, fingerprint, modeFacts, Report } from "@escouade/engine/adapter";
import { type Config, configSeenFrom } from "../config/config.ts";
import { commandMatcher } from "../config/templates.ts";
import { definitionsSeenFrom } from "../definitions.ts";
import type { Place } from "../records/place.ts";
import { isPlanning, isPrompt, type Matcher, promptText, turnFacts } from "../records/prompt.ts";
import { compactionFacts, completionOf, isSummary, replyFacts } from "../records/reply.ts";
import { type Session, type Spend, sessionSeen, sessionTitled } from "../records/session.ts";
import { NO_SPEND, plus, spendOf, unlistedRequest } from "../records/unlisted.ts";
import type { CommandLog } from "./command-log.ts";
import { isCopy, originOf, rootOf } from "./lineage.ts";
import { type RowContext, RowReader } from "./row-reader.ts";
import { CHILD, type Entry, type Listing, type Store, type Thread } from "./store.ts";

const PIECE_RECORDS = 20_000;
const PART_TYPES = new Set(
  "text reasoning tool step-start step-finish patch file subtask compaction snapshot agent retry".split(" "),
);

/**
 * How far a session has been read: how many messages are settled and when the last of them was created, then digests
 * of the title, of the facts of the message under way, and of the revision that was read to its end. Last comes what
 * its rows have cost. A tuple, since there is one for every session.
 */
type Mark = [settled: number, last: number, title: string, underWay: string, revision: string, listed?: Spend];

interface Position {
  readonly marks: readonly [string, Mark][];
  /** The unread tables that have been reported. */
  readonly unread: readonly string[];
}

interface Reading {
  readonly facts: readonly Observation[];
  readonly isSettled: boolean;
  readonly spend?: Spend;
}

const SKIPPED: Reading = { facts: [], isSettled: true };

const digestOf = (text: string | undefined): string => (text ? fingerprint(text).slice(0, 6) : "");

export class StoreReader {
  readonly #store: Store;
  readonly #host: Host;
  readonly #log: CommandLog | undefined;
  readonly #report = new Report();
  readonly #marks: Map<string, Mark>;
  readonly #unread: Set<string>;
  readonly #matchers = new Map<string | undefined, Matcher>();
  readonly #configs = new Map<string | undefined, Config>();
  #records = 0;

  constructor(store: Store, position: Json | null, host: Host, log?: CommandLog) {
    this.#store = store;
    this.#host = host;
    this.#log = log;
    const stored = structuredClone(position) as Position | null;
    this.#marks = new Map(stored?.marks);
    this.#unread = new Set(stored?.unread);
  }

  /** `unread` names the tables that hold something and are not understood. */
  *read(listings: readonly Listing[], unread: readonly string[] = []): Generator<Piece> {
    for (const table of unread) {
      if (!this.#unread.has(table)) this.#report.lose("unknown", 1, table);
      this.#unread.add(table);
    }
    const present = new Set(listings.map(({ session }) => session.id));
    for (const id of this.#marks.keys()) if (!present.has(id)) this.#marks.delete(id);
    for (const listing of listings) {
      const mark = this.#marks.get(listing.session.id);
      if (mark?.[4] !== fingerprint(listing.revision) || mark[2] !== digestOf(listing.session.title))
        yield* this.#follow(listing);
    }
    yield this.#piece();
  }

  #piece(): Piece {
    this.#records = 0;
    return this.#report.piece({ marks: [...this.#marks], unread: [...this.#unread] });
  }

  *#follow({ session, revision }: Listing): Generator<Piece> {
    const messages = this.#store.messagesOf(session.id);
    if (messages.length === 0) return;
    const root = rootOf(this.#store, session);
    const moves = messages.filter((entry) => entry.type === "location-switched" && !isCopy(session, entry));
    const thread = { session, agent: root === session.id ? undefined : session.id, messages, moves };
    const mark: Mark = this.#marks.get(session.id) ?? [0, 0, "", "", ""];
    // An undo deletes messages. What they cost was spent, so their facts stay, and the rest repeat under their keys.
    const hasShifted = (messages[mark[0] - 1]?.created ?? 0) !== mark[1];
    // A row must not repeat: its cost has been added up, and it may be the copy of a deleted message of version 1.
    const rowsReadUntil = hasShifted ? mark[1] : -1;
    if (hasShifted) mark.splice(0, 2, 0, 0);
    const from = mark[0];
    mark[4] = "";

    const hasCopies = messages.slice(from, from + 1).some((entry) => isCopy(session, entry));
    if (thread.agent === undefined && (!this.#marks.has(session.id) || hasCopies))
      this.#report.observe(root, { ...sessionSeen(session), parent: originOf(this.#store, session, messages) });
    const title = mark[2] === digestOf(session.title) ? undefined : sessionTitled(session);
    if (title) this.#report.observe(root, title);
    mark[2] = digestOf(session.title);
    this.#marks.set(session.id, mark);

    for (const [offset, entry] of messages.slice(from).entries()) {
      if (this.#records >= PIECE_RECORDS && entry.created > rowsReadUntil) yield this.#piece();
      const rank = from + offset + 1;
      const isRow = entry.type !== undefined && entry.type !== CHILD;
      const isSkipped = isCopy(session, entry) || (isRow && entry.created <= rowsReadUntil);
      const { facts, isSettled, spend } = isSkipped ? SKIPPED : this.#readEntry(thread, entry, rank);
      const underWay = isSettled ? "" : digestOf(JSON.stringify(facts));
      if (isSettled || underWay !== mark[3]) for (const fact of facts) this.#report.observe(root, fact);
      mark[3] = underWay;
      if (!isSettled) return;
      mark.splice(0, 2, rank, entry.created);
      if (spend && session.spent) mark[5] = plus(mark[5] ?? NO_SPEND, spend);
    }
    mark[4] = fingerprint(revision);
    const start = messages.find((entry) => entry.type === "assistant" && !isCopy(session, entry));
    const unlisted = start && unlistedRequest(session, mark[5] ?? NO_SPEND, start.created);
    if (unlisted) this.#report.observe(root, thread.agent ? { ...unlisted, agent: thread.agent } : unlisted);
  }

  #readEntry(thread: Thread, entry: Entry, line: number): Reading {
    const { session, agent } = thread;
    const record = this.#store.message(session.id, entry);
    const place = { key: entry.id, at: asTime(entry.created) ?? null, line, agent };
    if (entry.type === undefined) return this.#readMessage(thread, record, place);
    if (!record) {
      this.#report.lose("damaged", line);
      return SKIPPED;
    }
    const context: RowContext = {
      store: this.#store,
      thread,
      match: (text) => this.#matcherFor(session)(text),
      portOf: (provider) => this.#configFor(session).loopbackPorts.get(provider),
      overhear: this.#host.overhear,
      lose: (reason, detail) => this.#report.lose(reason, line, detail),
    };
    const reader = new RowReader(context, record, place);
    const facts = reader.facts(entry.type);
    this.#records += 1 + facts.length;
    return { facts, isSettled: reader.isSettled(entry.type), spend: spendOf(record) };
  }

  #readMessage(thread: Thread, message: JsonObject | undefined, place: Place): Reading {
    const { session, agent, messages } = thread;
    const { key: id, line } = place;
    const records = this.#store.partsOf(session.id, id);
    const parts = records.filter((part) => part !== undefined);
    const isLast = line === messages.length;
    this.#records += 1 + records.length;

    if (isLast && (!message || parts.length < records.length)) this.#report.lose("unfinished", line);
    if (!message) {
      if (!isLast) this.#report.lose("damaged", line);
      return { facts: [], isSettled: !isLast };
    }
    if (agent === undefined && this.#host.overhear && !isSummary(message)) {
      const by = message.role === "user" ? "person" : "agent";
      const text = by === "person" ? promptText(parts) : asText(parts.findLast(({ type }) => type === "text")?.text);
      this.#host.overhear({ session: session.id, line, by, text: text ?? "" });
    }
    if (message.role === "user") {
      // A message is stored before its parts, and they are stored one by one.
      if (isLast && promptText(parts) === "") return { facts: [], isSettled: false };
      this.#countLosses(records, line);
      return { facts: this.#promptFacts(thread, message, parts, place), isSettled: true };
    }
    if (message.role !== "assistant" || !asObject(message.time)) {
      this.#report.lose("unknown", line, `message ${asText(message.role) ?? "without a role"}`);
      return { facts: [], isSettled: true };
    }
    // A prompt can be queued behind a reply under way, so only a later reply shows that one was abandoned.
    const isSettled =
      completionOf(message) !== undefined ||
      messages
        .slice(line)
        .some((later) => (later.type ?? this.#store.message(session.id, later)?.role) === "assistant");
    if (isSettled) this.#countLosses(records, line);
    return { facts: this.#replyFacts(thread, message, parts, place), isSettled };
  }

  #countLosses(parts: readonly (JsonObject | undefined)[], line: number): void {
    for (const part of parts) {
      const type = asText(part?.type);
      if (!part) this.#report.lose("damaged", line);
      else if (!PART_TYPES.has(type ?? "")) this.#report.lose("unknown", line, type);
    }
  }

  /** The message before this rank, but for summaries, which have an agent of their own. */
  #before({ session, messages }: Thread, rank: number): JsonObject | undefined {
    for (let index = rank - 2; index >= 0; index--) {
      const entry = messages[index];
      if (entry?.type !== undefined && entry.type !== "assistant") continue;
      const message = entry && this.#store.message(session.id, entry);
      if (!message || !isSummary(message)) return message;
    }
    return undefined;
  }

  #promptFacts(thread: Thread, message: JsonObject, parts: JsonObject[], place: Place): Observation[] {
    const { session, messages } = thread;
    const logged = this.#log?.(session.id, place.at ?? 0, messages[place.line - 2]?.created ?? 0);
    const facts = turnFacts(parts, place, (text) => this.#matcherFor(session)(text), logged);
    if (!isPrompt(parts)) return facts;
    if (place.agent === undefined) {
      // Early releases name the mode only in replies, so their prompts end nothing.
      const wasPlanning = message.agent !== undefined && isPlanning(this.#before(thread, place.line));
      return [...facts, ...modeFacts({ isPlanning: isPlanning(message), wasPlanning }, place)];
    }
    if (place.line > 1) return facts;
    const role = excerpt(asText(message.agent));
    const task = fingerprint(promptText(parts));
    return [{ type: "subagent-started", ...place, key: session.id, role, task }, ...facts];
  }

  #replyFacts({ session }: Thread, message: JsonObject, parts: JsonObject[], place: Place): Observation[] {
    const portOf = (provider: string) => this.#configFor(session).loopbackPorts.get(provider);
    if (!isSummary(message)) return replyFacts(message, parts, place, portOf);
    // A summary is the harness's own work. As part of a turn, it would hide the question or interruption before it.
    const facts = replyFacts(message, parts, { ...place, agent: place.agent ?? place.key }, portOf);
    const at = completionOf(message);
    if (at === undefined) return facts;
    const request = this.#store.partsOf(session.id, asText(message.parentID) ?? "");
    const cause = request.find((part) => part?.type === "compaction");
    return [...facts.filter(({ type }) => type !== "turn-ended"), ...compactionFacts(message, { ...place, at }, cause)];
  }

  #configFor({ cwd, repository }: Session): Config {
    const config = this.#configs.get(cwd) ?? configSeenFrom(this.#host, cwd, repository);
    this.#configs.set(cwd, config);
    return config;
  }

  #matcherFor(session: Session): Matcher {
    const { cwd, repository } = session;
    const matcher =
      this.#matchers.get(cwd) ??
      commandMatcher(definitionsSeenFrom(this.#host, cwd, repository), this.#configFor(session).commands);
    this.#matchers.set(cwd, matcher);
    return matcher;
  }
}
