// What an adapter may report. Import its types freely; importing its values loads Effect.
import { Schema } from "effect";
import { CUES, OPERATIONS } from "./vocabulary.ts";

const about = <S extends Schema.Top>(description: string, schema: S) => schema.annotate({ description });
const maybe = <S extends Schema.Top>(description: string, schema: S) => Schema.optional(about(description, schema));

const Name = Schema.NonEmptyString;
const Count = Schema.Natural;
const Amount = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0));

export const Tokens = Schema.Struct({
  input: about("Prompt tokens that were neither read from the cache nor written to it.", Count),
  output: about("Reply tokens, reasoning included.", Count),
  cacheRead: Count,
  cacheWrite: Count,
}).annotate({ identifier: "Tokens", description: "Four buckets that never overlap." });
export type Tokens = typeof Tokens.Type;

function observation<const Type extends string, const Fields extends Schema.Struct.Fields>(
  type: Type,
  description: string,
  fields: Fields,
) {
  return Schema.Struct({
    type: Schema.Literal(type),
    key: about("The same wherever this fact is seen, and unique among the harness's facts of its type.", Name),
    at: about("Epoch milliseconds, or null when the harness does not say.", Schema.NullOr(Schema.Finite)),
    line: about("Where the fact was read: a line of the file, or the rank of a row.", Count),
    agent: maybe("The sub-agent whose fact this is. Absent for the session's own agent.", Name),
    ...fields,
  }).annotate({ description });
}

const PROMPT_FACTS = {
  cues: maybe(
    "What kind of prompt a person gave. Without it, whether the turn is rework is unknown.",
    Schema.Array(Schema.Literals(CUES)),
  ),
  documents: maybe("The paths of the documents that it names.", Schema.Array(Name)),
  tickets: maybe("The tickets that it names, such as `SHOP-12`, `#12` or `story 3.5`.", Schema.Array(Name)),
  pullRequests: maybe("The pull requests that it names.", Schema.Array(Count)),
};

export const Observation = Schema.Union([
  observation("session-seen", "The session exists. For each field, the first value reported counts.", {
    cwd: maybe("The folder that it started in.", Name),
    repository: maybe("Its repository, for when the disk can no longer tell.", Name),
    remote: maybe("What `remoteKey` gives for its repository's URL, by which a removed worktree is known.", Name),
    commit: maybe("The commit that it started on.", Name),
    branch: Schema.optional(Name),
    version: maybe("The harness's version.", Name),
    parent: maybe("The session that this one was forked from.", Name),
    original: maybe("The session of another harness that its `imported` turns were copied from.", Name),
    task: maybe(
      "The fingerprint of its first prompt, where a sub-agent can be stored as a session with no other mark.",
      Name,
    ),
    team: maybe("The harness's own team that it works in.", Name),
    name: maybe("Its name in that team.", Name),
    unconfirmed: maybe(
      "The id may be a sub-agent's. It is no session until it is seen without this mark, has a prompt or has spent.",
      Schema.Literal(true),
    ),
  }),
  observation("session-titled", "The session got a title. A person's title outlasts the harness's.", {
    title: Name,
    by: Schema.Literals(["person", "harness"]),
    quoted: maybe("It may be a prompt's own words, so no other agent is shown it.", Schema.Literal(true)),
  }),
  observation("session-ended", "The harness closed the session. It may yet be resumed.", {}),
  observation("history-copied", "All that this source has shown of the session so far was a copy.", {
    from: maybe("The session that it was copied from.", Name),
  }),
  observation("turn-started", "A prompt reached the agent.", {
    origin: about(
      "Who wrote it: a person or their script, the harness (a notice that background work ended, or anything else), a teammate, or a sub-agent's parent.",
      Schema.Literals(["person", "notice", "harness", "peer", "parent"]),
    ),
    branch: Schema.optional(Name),
    prompt: maybe("The fingerprint of its text.", Name),
    id: maybe("What other channels call this turn, if that is not its key. With neither, `prompt` matches them.", Name),
    imported: maybe(
      "It is a copy, which counts only if the session's `original` was never read.",
      Schema.Literal(true),
    ),
    call: maybe("For a notice, the tool call that launched the work.", Name),
    from: maybe("The sub-agent or teammate that it is about, or from.", Name),
    primary: maybe(
      "It comes from the harness's fuller store. A transcript of the same session then only fills its gaps.",
      Schema.Literal(true),
    ),
    ...PROMPT_FACTS,
  }),
  observation("prompt-added", "A person wrote while the agent worked, and it joined the turn under way.", PROMPT_FACTS),
  observation("place-changed", "From here on, the agent works on this branch and in this folder.", {
    branch: maybe("Absent on a detached head, and outside a repository.", Name),
    folder: maybe("Absent if it has not changed.", Name),
    moved: maybe("The session itself was moved to `folder`, which no `cd` in a shell does.", Schema.Literal(true)),
  }),
  observation("planning-started", "The agent went into the harness's plan mode.", {}),
  observation("plan-proposed", "The agent showed its plan.", { title: maybe("An excerpt of its title.", Name) }),
  observation("planning-ended", "The agent left plan mode, or was handed a plan that another session made.", {
    accepted: maybe("A person accepted the plan.", Schema.Literal(true)),
    title: maybe("An excerpt of the plan's title.", Name),
    from: maybe("The session that made the plan, if that is another.", Name),
  }),
  observation("turn-ended", "The agent stopped.", {
    outcome: Schema.Literals(["done", "interrupted", "failed"]),
    followUp: maybe(
      "A hook began this turn as the last one ended, and nothing showed its start.",
      Schema.Literal(true),
    ),
  }),
  observation(
    "command-invoked",
    "A command or skill was loaded. A typed one follows its `turn-started`, and has the same key; further ones in that prompt add `/1`, `/2`.",
    {
      name: about("Without its `/` or `$`.", Name),
      args: maybe("An excerpt of its arguments.", Name),
      guessed: maybe(
        "The harness did not confirm it. It counts if it is a known door, and has `args` only if a file defines it.",
        Schema.Literal(true),
      ),
      by: Schema.Literals(["person", "agent"]),
    },
  ),
  observation("question-asked", "The agent asked something, in its reply or with a tool.", {
    call: maybe("The question tool's call.", Name),
  }),
  observation("question-answered", "A question tool came back with an answer. The key is the call's id.", {}),
  observation("request-made", "A model answered. Report it again, under the same key, if its usage grows.", {
    model: Schema.NullOr(Name),
    tokens: Tokens,
    unreadable: maybe("A count could not be read, so `tokens` is too low and gives no price.", Schema.Literal(true)),
    partial: maybe(
      "With `unreadable`: the harness never recorded the rest, so nothing is damaged.",
      Schema.Literal(true),
    ),
    longCacheWrite: maybe("The part of `cacheWrite` that is kept for an hour.", Count),
    searches: maybe("Web searches, which are billed apart.", Count),
    tier: maybe("A service tier with its own price, such as `fast`.", Name),
    region: maybe("Where it was pinned to run, such as `us`, which may cost more. Absent for anywhere.", Name),
    costUsd: maybe("The harness's own figure. 0 says that the request was free.", Amount),
    sums: maybe("It is the sum of this many requests from all over the session, so it belongs to no one step.", Count),
    wholeTurn: maybe(
      "It is the sum of a turn's requests, so it never gets a long prompt's rate.",
      Schema.Literal(true),
    ),
  }),
  observation("model-used", "A model worked in this turn, for a harness whose usage may name none.", {
    model: Name,
    tier: maybe("A service tier with its own price, such as `fast`.", Name),
  }),
  observation("units-spent", "The account's plan was charged in units of its own, since the last such fact.", {
    unit: about("In the plural, such as `AI credits`.", Name),
    amount: Amount,
  }),
  observation("request-failed", "A call to a model failed, whether or not it was tried again.", {
    status: maybe("Its HTTP status.", Count),
    error: maybe("An excerpt of the error.", Name),
  }),
  observation("cost-totalled", "The harness wrote what the session has cost so far, with what a fork inherited.", {
    costUsd: Amount,
    model: maybe("The one model that the total is for.", Name),
    tokens: Schema.optional(Tokens),
  }),
  observation("tool-called", "The agent called a tool. The key is the call's id.", {
    tool: Name,
    fingerprint: maybe("The fingerprint of a shell command.", Name),
    program: maybe("What that command runs, such as `npm test`.", Name),
    programs: maybe("All that it runs, in order, if that is more than one program.", Schema.Array(Name)),
  }),
  observation(
    "operation-done",
    "A call checked, committed, pushed or the like. The key is the call's id, `/` and a rank.",
    {
      operation: Schema.Literals(OPERATIONS),
      failed: maybe("The call failed, and nothing shows that this part of it worked.", Schema.Literal(true)),
      pullRequests: maybe("Those that it was about, where it says.", Schema.Array(Count)),
      ticket: Schema.optional(Name),
      branch: maybe("The one that it switched to, merged, or gave as the new name.", Name),
      title: maybe("An excerpt of a commit's subject or a pull request's title.", Name),
    },
  ),
  observation("call-timed", "The harness shows that a call really ran up to this instant. The key is the call's id.", {
    ranMs: about("For how long, without any wait for permission.", Count),
  }),
  observation("tool-ended", "A tool call came back. The key is the call's id.", {
    outcome: Schema.Literals(["ok", "failed", "denied"]),
    error: maybe("An excerpt of the error.", Name),
  }),
  observation("permission-asked", "A tool call is waiting for a person. Any later fact of that agent ends the wait.", {
    tool: Schema.optional(Name),
  }),
  observation("permission-answered", "A request for permission was answered. The key is the call's id.", {
    granted: Schema.Boolean,
    waitedMs: maybe("Absent when the harness does not show when the answer came.", Count),
  }),
  observation("attempt-refused", "A brake refused what would have been the fact with this key.", {
    of: Schema.Literals(["turn-started", "command-invoked", "subagent-launched"]),
    name: maybe("The command, or the sub-agent's role.", Name),
  }),
  observation("file-written", "A tool wrote or deleted a file.", {
    path: Name,
    phase: maybe("The phase that the new text declares.", Amount),
    previousPhase: maybe("The phase that the replaced text declared.", Amount),
  }),
  observation("subagent-launched", "The agent asked for a sub-agent. The key is the call's id.", {
    role: maybe("The sub-agent's type, such as `reviewer`.", Name),
    task: maybe("The fingerprint of its prompt.", Name),
    apart: maybe(
      "It may be stored as a session of its own, known only by that session's `task`.",
      Schema.Literal(true),
    ),
  }),
  observation("work-started", "A call started a sub-agent, or left work running. The key is the call's id.", {
    child: maybe("The sub-agent's `agent`, `name` or `group`. A session with this id is that sub-agent.", Name),
    background: maybe("The call does not wait for that sub-agent.", Schema.Literal(true)),
    team: maybe("The harness's own team that the child joined, under the name in `child`.", Name),
  }),
  observation("subagent-started", "What a sub-agent's own records say of it.", {
    call: maybe("The call that launched it.", Name),
    role: Schema.optional(Name),
    task: maybe("The fingerprint of its prompt.", Name),
    name: maybe("Its name in a team.", Name),
    group: maybe("Shared by the sub-agents that one call started.", Name),
  }),
  observation("work-ended", "Work that a call had left running ended. The key is the call's id.", {
    outcome: Schema.Literals(["done", "interrupted", "failed"]),
  }),
  observation("message-sent", "The agent wrote to a teammate.", {
    to: Name,
    kind: maybe("For a message of the harness's own protocol, its type.", Name),
  }),
  observation("message-received", "A teammate's message reached the agent.", {
    from: Name,
    kind: maybe("For a message that the harness composed, its type.", Name),
  }),
  observation("task-updated", "The agent added a task to its team's list, or changed one. The key is the call's id.", {
    task: about("Its id in the list.", Name),
    title: maybe("An excerpt of its title.", Name),
    details: maybe("The fingerprint of its description.", Name),
    owner: maybe("A teammate's name.", Name),
    status: Schema.optional(Schema.Literals(["open", "started", "completed", "dropped"])),
    refusal: maybe("An excerpt of why a check did not let it be completed.", Name),
  }),
  observation("teammate-left", "The lead learned that a teammate had shut down.", { name: Name }),
  observation("team-ended", "The lead disbanded its team.", {}),
  observation("context-compacted", "The conversation was replaced by a summary.", {
    trigger: Schema.optional(Schema.Literals(["manual", "auto"])),
    tokensBefore: Schema.optional(Count),
  }),
]).annotate({ identifier: "Observation", description: "A fact about a session, as its harness shows it." });
export type Observation = typeof Observation.Type;

export type Observed<Type extends Observation["type"]> = Extract<Observation, { readonly type: Type }>;
