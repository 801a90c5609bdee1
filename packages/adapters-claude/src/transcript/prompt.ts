// A `user` record that holds no tool result. Few of them were typed by a person.
import {
  asObject,
  asObjects,
  asText,
  excerpt,
  fingerprint,
  type JsonObject,
  type Observed,
  type PromptFacts,
  parseObject,
  promptFacts,
} from "@escouade/engine/adapter";
import { endByNotice } from "./background.ts";
import { handOverOf, readMode } from "./plan-mode.ts";
import { branchOf, readMove, readPlace } from "./session.ts";
import { type Command, type Line, placeOf } from "./state.ts";
import { tag } from "./tag.ts";

const ADDED_CONTEXT = /^\s*<(system-reminder|system[-_]instruction|ide_\w+)>[^]*?<\/\1>\s*/;
const LOCAL_OUTPUT =
  /^(?:<(?:local-command-|bash-|user-memory-input|user-prompt-submit-hook)|Caveat: The messages below)/;
const BARE_COMMAND = /^\/([\p{L}\p{N}][\p{L}\p{N}:._-]*)(?:\s+([^]*))?$/u;
/** "/tmp is full" is a prompt, and none of its text may be kept. */
const ROOT_FOLDER =
  /^\/(?:Applications|Library|Users|Volumes|bin|boot|etc|home|lib|media|mnt|opt|private|proc|root|sbin|srv|sys|tmp|usr|var)(?:\s|$)/;
const PHASE = /^(?:phase )?\d{1,2}(?:\.\d)?$/i;
const PEER_MESSAGE = /<teammate-message teammate_id="([^"]+)"[^>]*>([^<]*)/g;
/** The harness's own commands that can be written without their tags. */
const BUILT_IN =
  /^(?:add-dir|agents|btw|clear|compact|config|context|cost|doctor|effort|exit|export|fast|help|hooks|login|logout|mcp|memory|model|permissions|plugin|quit|rename|resume|rewind|status|theme|usage)$/;

/** A message's text, without the context that the harness or an editor put before it. */
export function promptText(content: unknown): string {
  let text =
    asText(content) ??
    asObjects(content)
      .flatMap((block) => asText(block.text) ?? [])
      .join("\n");
  for (let before = ""; before !== text; text = text.replace(ADDED_CONTEXT, "")) before = text;
  return text.trim();
}

export function commandOf(name: string | undefined, args: string | undefined): Command | undefined {
  const plain = excerpt(name?.replace(/^\//, ""));
  return plain === undefined ? undefined : { name: plain, args: excerpt(args) };
}

export function bareCommand(text: string): Command | undefined {
  const found = BARE_COMMAND.exec(text);
  return commandOf(found?.[1], found?.[2]);
}

type Start = Pick<Observed<"turn-started">, "origin" | "prompt" | "call" | "from"> & PromptFacts;

function startTurn(record: JsonObject, line: Line, start: Start, command?: Command): void {
  const { agent, state } = line;
  const wasResting = !state.turnIsOpen;
  if (agent === undefined) Object.assign(state, { turnIsOpen: true, branch: branchOf(record) ?? state.branch });
  const id = agent ? undefined : asText(record.promptId);
  line.observe({ type: "turn-started", ...placeOf(line), id, branch: branchOf(record), ...start });
  if (command) line.observe({ type: "command-invoked", ...placeOf(line), ...command, by: "person" });
  if (wasResting) readMove(record, line);
  if (start.origin === "person") readMode(record, line);
}

export function endTurn(line: Line, key: string, outcome: Observed<"turn-ended">["outcome"]): void {
  if (line.agent === undefined) line.state.turnIsOpen = false;
  line.observe({ type: "turn-ended", ...placeOf(line, key), outcome });
}

/** The undecided command was followed by its body or by a reply, so it was a prompt after all. */
export function confirmCommand(record: JsonObject, line: Line): void {
  const { undecided } = line.state;
  if (!undecided || line.agent !== undefined) return;
  line.state.undecided = null;
  const { command, facts, ...place } = undecided;
  startTurn(record, { ...line, ...place }, { origin: "person", ...facts }, command);
}

/** Reports the end of background work, and returns what the notice is about. */
export function readNotice(text: string, line: Line): Pick<Start, "call" | "from"> {
  const call = tag(text, "tool-use-id");
  const status = tag(text, "status");
  if (call !== undefined && status !== undefined) {
    const outcome = status === "completed" ? "done" : status === "failed" ? "failed" : "interrupted";
    line.observe({ type: "work-ended", ...placeOf(line, call), outcome });
  }
  return { call, from: tag(text, "task-id") };
}

function readPeerMessages(record: JsonObject, text: string, line: Line): void {
  const messages = [...text.matchAll(PEER_MESSAGE)];
  startTurn(record, line, { origin: "peer", from: excerpt(messages[0]?.[1]) });
  messages.forEach(([, sender, body = ""], index) => {
    const kind = asText(parseObject(body)?.type)?.match(/^[a-z_]{1,40}$/)?.[0];
    const from = excerpt(sender) ?? "teammate";
    const place = placeOf(line, `${line.key}:${index}`);
    line.observe({ type: "message-received", ...place, from, kind });
    if (kind === "shutdown_approved") line.observe({ type: "teammate-left", ...place, name: from });
  });
}

function readTaggedCommand(record: JsonObject, text: string, command: Command, line: Line): void {
  const { state, key, at } = line;
  if (command.name === state.loaded || record.sourceToolUseID !== undefined) return;
  // The harness's own commands put their name first, and start no turn.
  const mayBeBuiltIn = text.startsWith("<command-name>") && record.turnOrigin === undefined;
  const args = tag(text, "command-args") ?? "";
  const facts = promptFacts(args);
  if (!mayBeBuiltIn)
    startTurn(record, line, { origin: "person", prompt: fingerprint(`/${command.name} ${args}`), ...facts }, command);
  else if (!BUILT_IN.test(command.name)) state.undecided = { command, facts, key, at, line: line.line };
}

/** What follows a word that only looks like a command is conversation, unless it is a mere number. */
function guessAt({ name, args }: Command, record: JsonObject, line: Line): Command {
  const folder = asText(record.cwd) ?? line.state.folder ?? undefined;
  const isKept = args !== undefined && (PHASE.test(args) || line.isDefined(name, folder));
  return { name, args: isKept ? args : undefined, guessed: true };
}

export function readPrompt(record: JsonObject, content: unknown, line: Line): void {
  if (record.isCompactSummary === true) return;
  const text = promptText(content);
  const origin = asText(asObject(record.origin)?.kind) ?? asText(record.turnOrigin);
  const isTyped = origin === "human" || origin === "sdk";
  const isLocalOutput = !isTyped && LOCAL_OUTPUT.test(text);
  if (record.isMeta === true && origin === undefined && !isLocalOutput) return confirmCommand(record, line);
  // Some of the harness's own commands print a line and then set the agent to work.
  if (!isLocalOutput || line.state.turnIsOpen) line.state.undecided = null;
  if (isLocalOutput) return;

  if (!isTyped) {
    if (text.startsWith("[Request interrupted by user")) {
      // A shell may have changed folder since the last reply, which the next prompt must not take for a move.
      if (record.cwd !== line.state.folder) readPlace(record, line);
      return endTurn(line, line.key, "interrupted");
    }
    if (text.startsWith("<task-notification>") || origin?.startsWith("task")) {
      startTurn(record, line, { origin: "notice", ...readNotice(text, line) });
      return endByNotice(text, line);
    }
    if (text.slice(0, 200).includes("<teammate-message ")) return readPeerMessages(record, text, line);
  }
  if (line.agent !== undefined) return startTurn(record, line, { origin: "parent" });

  const tagged =
    /^<command-(?:message|name)>/.test(text) && commandOf(tag(text, "command-name"), tag(text, "command-args"));
  line.overhear?.({
    session: line.session,
    line: line.line,
    by: "person",
    text: tagged ? `/${tagged.name} ${tag(text, "command-args") ?? ""}` : text,
  });
  if (tagged) return readTaggedCommand(record, text, tagged, line);
  // A skill that runs in a forked context leaves no tags.
  const bare = ROOT_FOLDER.test(text) ? undefined : bareCommand(text);
  if (bare && BUILT_IN.test(bare.name)) return;
  const prompt = fingerprint(text);
  const command = bare && guessAt(bare, record, line);
  if (!isTyped && origin !== undefined) return startTurn(record, line, { origin: "harness", prompt }, command);
  const handOver = handOverOf(record, text, line);
  const hasImage = asObjects(content).some((block) => block.type === "image");
  // A plan is the agent's own text, so only its title can tell what the person wanted.
  const facts = promptFacts(handOver ? (handOver.title ?? "") : bare ? text.replace(/^\S+/, "") : text, { hasImage });
  startTurn(record, line, { origin: "person", prompt, ...facts }, command);
  if (handOver) line.observe(handOver);
}
