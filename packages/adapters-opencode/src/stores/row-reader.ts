// Reads one row of an OpenCode 2 session. Much of what a row means depends on the rows before it.

import type { Host, JsonObject, Loss, Observation } from "@escouade/engine/adapter";
import { asObject, asObjects, asText, asTime, excerpt, fingerprint, modeFacts } from "@escouade/engine/adapter";
import type { LoopbackPort } from "../records/local-model.ts";
import type { Place } from "../records/place.ts";
import { isPlanning, type Matcher, promptText, turnFacts } from "../records/prompt.ts";
import { completionOf, endFacts, isSummary, replyFacts } from "../records/reply.ts";
import { errorOf, messageOf, promptPartsOf, replyPartsOf, withSkills } from "../records/row.ts";
import { callOf, childOf, LAUNCHERS } from "../records/tool.ts";
import { hasUsage, request } from "../records/usage.ts";
import { isCopy } from "./lineage.ts";
import { CHILD, type Entry, type Store, type Thread } from "./store.ts";
import { folderIn } from "./tables-v2.ts";

const CONTENT_TYPES = new Set(["text", "reasoning", "tool"]);
/** Rows that give no fact of their own. A `shell` row is a command that the person ran. */
const QUIET_TYPES = new Set(["agent-switched", "model-switched", "shell"]);
/** The rows that a turn's course shows in. A message of version 1 has no type. */
const COURSE = new Set([undefined, "user", "skill", "assistant", "idle"]);

export interface RowContext {
  readonly store: Store;
  readonly thread: Thread;
  readonly match: Matcher;
  readonly portOf: LoopbackPort;
  readonly overhear: Host["overhear"];
  lose(reason: Loss["reason"], detail?: string): void;
}

export class RowReader {
  readonly #context: RowContext;
  readonly #thread: Thread;
  readonly #row: JsonObject;
  readonly #place: Place;
  readonly #index: number;

  constructor(context: RowContext, row: JsonObject, place: Place) {
    this.#context = context;
    this.#thread = context.thread;
    this.#row = row;
    this.#place = place;
    this.#index = place.line - 1;
  }

  /** A row is rewritten until it is complete, or until later work shows that it was abandoned. */
  isSettled(type: string): boolean {
    // A reply's row is written some time after it began, so it may yet come before a child.
    if (type === CHILD) return this.#isFollowedBy((next) => next !== CHILD);
    const isRunning =
      type === "assistant" ? !completionOf(this.#row) : type === "compaction" && this.#row.status === "running";
    return !isRunning || this.#isFollowedBy((next) => next === undefined || next === "assistant" || next === "idle");
  }

  facts(type: string): Observation[] {
    if (type === "user") return this.#promptFacts();
    if (type === "skill") return this.#skillFacts();
    if (type === "assistant") return this.#replyFacts();
    if (type === "idle") return this.#idleFacts();
    if (type === "compaction") return this.#compactionFacts();
    if (type === "synthetic") return this.#noticeFacts();
    if (type === "location-switched") return this.#moveFacts();
    if (type === CHILD) return this.#subtaskFacts();
    if (!QUIET_TYPES.has(type)) this.#context.lose("unknown", type);
    return [];
  }

  /** The entries before this one, latest first. */
  *#earlier(): Generator<Entry> {
    for (let index = this.#index - 1; index >= 0; index--) {
      const entry = this.#thread.messages[index];
      if (entry) yield entry;
    }
  }

  *#later(): Generator<Entry> {
    for (let index = this.#index + 1; index < this.#thread.messages.length; index++) {
      const entry = this.#thread.messages[index];
      if (entry) yield entry;
    }
  }

  #isFollowedBy(matches: (type: Entry["type"]) => boolean): boolean {
    for (const { type } of this.#later()) if (matches(type)) return true;
    return false;
  }

  #latest(matches: (entry: Entry) => boolean): Entry | undefined {
    for (const entry of this.#earlier()) if (matches(entry)) return entry;
    return undefined;
  }

  #recordOf(entry: Entry | undefined): JsonObject {
    return (entry && this.#context.store.message(this.#thread.session.id, entry)) ?? {};
  }

  #isReply(entry: Entry): boolean {
    if (entry.type !== undefined) return entry.type === "assistant";
    const message = this.#recordOf(entry);
    return message.role === "assistant" && !isSummary(message);
  }

  #previous(): Entry | undefined {
    return this.#latest((entry) => COURSE.has(entry.type));
  }

  #hasEnded(entry: Entry | undefined): boolean {
    if (!entry || entry.type === "idle" || entry.type === undefined || isCopy(this.#thread.session, entry)) return true;
    return entry.type === "assistant" && endFacts(messageOf(this.#recordOf(entry)), this.#place).length > 0;
  }

  #hear(by: "person" | "agent", text: string | undefined): void {
    const { line, agent } = this.#place;
    if (agent === undefined) this.#context.overhear?.({ session: this.#thread.session.id, line, by, text: text ?? "" });
  }

  #promptFacts(): Observation[] {
    const { session } = this.#thread;
    const place = this.#place;
    const parts = promptPartsOf(this.#row);
    const facts = turnFacts(parts, place, this.#context.match);
    this.#hear("person", promptText(parts));
    if (place.agent === undefined) return withSkills(facts, this.#row, place);
    const previous = this.#previous();
    if (previous && !isCopy(session, previous)) return facts;
    const task = fingerprint(promptText(parts));
    return [{ type: "subagent-started", ...place, key: session.id, role: excerpt(session.role), task }, ...facts];
  }

  /** A skill that a person picked, with no prompt. */
  #skillFacts(): Observation[] {
    const place = this.#place;
    const name = excerpt(asText(this.#row.skill) ?? asText(this.#row.name));
    if (name === undefined || place.agent !== undefined) return [];
    return [
      { type: "turn-started", ...place, origin: "person" },
      { type: "command-invoked", ...place, name, by: "person" },
    ];
  }

  #replyFacts(): Observation[] {
    const move = this.#thread.moves.findLast(({ created }) => created <= (this.#place.at ?? 0));
    const cwd = folderIn(this.#recordOf(move)) ?? this.#thread.session.cwd;
    const named = new Set(this.#launchesIn(this.#thread.messages[this.#index]).map(childOf));
    const parts = replyPartsOf(this.#row, this.#place.key).map((part) => this.#withChild(part, named));
    this.#hear("agent", asText(parts.findLast(({ type }) => type === "text")?.text));
    if (completionOf(this.#row))
      for (const { type } of asObjects(this.#row.content))
        if (!CONTENT_TYPES.has(asText(type) ?? "")) this.#context.lose("unknown", asText(type));
    return [
      ...this.#openingFacts(),
      ...replyFacts(messageOf(this.#row, cwd), parts, this.#place, this.#context.portOf),
    ];
  }

  /** A call names its sub-agent only when it comes back. Until then, the child is the new session with its prompt. */
  #withChild(part: JsonObject, named: Set<string | undefined>): JsonObject {
    const call = callOf(part);
    if (!call || !LAUNCHERS.has(call.tool) || call.state.status !== "running" || call.input.background === true)
      return part;
    for (const { id, type } of this.#later()) {
      if (type !== CHILD || named.has(id) || promptText(this.#taskOf(id) ?? []) !== asText(call.input.prompt)?.trim())
        continue;
      named.add(id);
      return { ...part, state: { ...call.state, metadata: { sessionID: id } } };
    }
    return part;
  }

  /** Only a turn's first reply shows the prompt's mode, or that a note of the harness's own woke the agent. */
  #openingFacts(): Observation[] {
    const previous = this.#previous();
    const placeOf = ({ id, created }: Entry): Place => ({ ...this.#place, key: id, at: asTime(created) ?? null });
    if (previous?.type === "user" || previous?.type === "skill") {
      if (this.#place.agent !== undefined) return [];
      const wasPlanning = isPlanning(this.#recordOf(this.#latest((entry) => this.#isReply(entry))));
      return modeFacts({ isPlanning: isPlanning(this.#row), wasPlanning }, placeOf(previous));
    }
    const note = this.#latest((entry) => entry === previous || entry.type === "synthetic");
    if (!note || note === previous || !this.#hasEnded(previous)) return [];
    // After a broken or cut-off answer, the harness asks for the rest within the same turn.
    if (previous?.type === "assistant" && this.#recordOf(previous).finish !== "stop") return [];
    const { source, childID, jobID } = asObject(this.#recordOf(note).metadata) ?? {};
    const from = asText(childID);
    const origin = from || jobID || source === "shell" ? "notice" : "harness";
    return [{ type: "turn-started", ...placeOf(note), origin, from, call: from && this.#launchOf(from) }];
  }

  /** A turn's last reply says how it ended, and `idle` may be missing. So this counts only where no reply did. */
  #idleFacts(): Observation[] {
    if (this.#hasEnded(this.#previous())) return [];
    const { outcome, error } = this.#row;
    if (outcome === "failed" && asObject(error)) return endFacts({ error: errorOf(asObject(error)) }, this.#place);
    const ending = outcome === "failed" || outcome === "interrupted" ? outcome : "done";
    return [{ type: "turn-ended", ...this.#place, outcome: ending }];
  }

  /** A summary is the harness's own work, and is paid for even if it fails. A failed one does not name its model. */
  #compactionFacts(): Observation[] {
    const { status, reason } = this.#row;
    const place = this.#place;
    const known = this.#row.model
      ? this.#row
      : this.#recordOf(this.#latest((entry) => entry.type === "model-switched" || this.#isReply(entry)));
    const model = known.modelID ? known : messageOf(known);
    const usage = messageOf(this.#row);
    const apart = { ...place, agent: place.agent ?? place.key };
    const facts: Observation[] = hasUsage(usage) ? [request(model, usage, apart, this.#context.portOf)] : [];
    const trigger = reason === "auto" || reason === "manual" ? reason : undefined;
    return status === "completed" ? [...facts, { type: "context-compacted", ...place, trigger }] : facts;
  }

  #noticeFacts(): Observation[] {
    const { childID, state } = asObject(this.#row.metadata) ?? {};
    const child = asText(childID);
    const key = child && this.#launchOf(child);
    const outcome = state === "completed" ? "done" : state === "error" ? "failed" : "interrupted";
    return key ? [{ type: "work-ended", ...this.#place, key, outcome }] : [];
  }

  #moveFacts(): Observation[] {
    const folder = folderIn(this.#row);
    return folder && this.#place.agent === undefined ? [{ type: "place-changed", ...this.#place, folder }] : [];
  }

  #launchesIn(entry: Entry | undefined) {
    const parts = entry?.type === "assistant" ? replyPartsOf(this.#recordOf(entry), entry.id) : [];
    return parts.flatMap((part) => callOf(part) ?? []).filter(({ tool }) => LAUNCHERS.has(tool));
  }

  /** The key of the call that last set a sub-agent to work. A subtask has no call, and goes by its session's id. */
  #launchOf(child: string): string {
    const born = this.#context.store.session(child)?.created ?? 0;
    for (const entry of this.#earlier()) {
      const call = this.#launchesIn(entry).findLast((one) => childOf(one) === child);
      if (call) return call.key;
      if (entry.type === "assistant" && entry.created < born) break;
    }
    return child;
  }

  #taskOf(child: string): JsonObject[] | undefined {
    const { store } = this.#context;
    const session = store.session(child);
    const entry = store.messagesOf(child).find((one) => one.type === "user" && session && !isCopy(session, one));
    const row = entry && store.message(child, entry);
    return row && promptPartsOf(row);
  }

  /** A typed command that runs as a sub-agent leaves no row here. Its expansion is the sub-agent's prompt. */
  #subtaskFacts(): Observation[] {
    const place = this.#place;
    const { key: child, at } = place;
    const calls = this.#launchesIn(this.#latest(({ type }) => type === "assistant"));
    // A call that failed does not name its child.
    const isCalled = calls.some((call) =>
      childOf(call) ? childOf(call) === child : (call.end ?? Infinity) >= (at ?? 0),
    );
    const parts = isCalled ? undefined : this.#taskOf(child);
    const typed = parts && place.agent === undefined ? turnFacts(parts, place, this.#context.match) : [];
    if (!parts || !typed.some(({ type }) => type === "command-invoked")) return [];
    this.#hear("person", promptText(parts));
    const role = excerpt(this.#context.store.session(child)?.role);
    return [
      ...typed,
      { type: "subagent-launched", ...place, role, task: fingerprint(promptText(parts)) },
      { type: "work-started", ...place, child, background: true },
      { type: "turn-ended", ...place, outcome: "done" },
    ];
  }
}
