// Turns, their prompts and their skills, and the order in which the facts inside them are reported.
import {
  asCount,
  asksQuestion,
  asObject,
  asText,
  excerpt,
  fingerprint,
  type JsonObject,
  modeFacts,
  type Observation,
  type Observed,
  planTitle,
} from "@escouade/engine/adapter";
import { mentionsIn, skillKey } from "../skills.ts";
import { factsOfTyped, handOverIn, isAcceptance, requestIn } from "../typed-prompt.ts";
import { keyOf, type Line, type PendingSkill, type Prompt, placeOf, type Turn } from "./state.ts";

const MAX_HELD = 200;
const IMPORTED_TURN = "external-import-turn-";

/** Compaction can run before a turn's prompt, so what no prompt started has a key of its own. */
export const unpromptedKey = (turn: string): string => `${turn}:unprompted`;

/** Only a UUID is sure to be unique among threads. */
export const turnKey = (thread: string, id: string): string => (id.length < 32 ? `${thread}:${id}` : id);

const emit = ({ state, report }: Line, fact: Observation): void => report.observe(state.session, fact);

/** Reports a fact of the current turn, after the turn's start and its command. */
export function observe(line: Line, fact: Observation): void {
  const { turn, prompt } = line.state;
  if (prompt) settlePrompt(line);
  if (turn && !turn.opened) {
    turn.opened = "unprompted";
    // As a notice, a turn such as `/compact` leaves the agent in its step.
    emit(line, { type: "turn-started", ...placeOf(line, unpromptedKey(turn.id)), at: turn.at, origin: "notice" });
  }
  emit(line, fact);
}

/**
 * Reports a fact that can move the agent to another step. Some versions write a request's usage only after its calls
 * have run, and the request belongs to the step being left, so the fact waits for it.
 */
export function observeEffect(line: Line, fact: Observation): void {
  const { held } = line.state;
  if (!held) observe(line, fact);
  else if (held.push(fact) > MAX_HELD) releaseEffects(line);
}

export function releaseEffects(line: Line): void {
  const { held } = line.state;
  line.state.held = undefined;
  if (held) for (const fact of held) observe(line, fact);
}

function closeTurn(line: Line): void {
  const { state, at } = line;
  settlePrompt(line);
  releaseEffects(line);
  const { turn } = state;
  if (turn?.asks) observe(line, { type: "question-asked", ...placeOf(line, turn.id), at: turn.isMarked ? at : null });
  state.turn = undefined;
}

function openTurn(id: string | undefined, isMarked: boolean, line: Line): Turn {
  closeTurn(line);
  const { state, at } = line;
  const key = id === undefined ? keyOf(line) : turnKey(state.thread, id);
  const turn: Turn = { id: key, at, isMarked, imported: id?.startsWith(IMPORTED_TURN) || undefined };
  state.turn = turn;
  if (state.agent !== undefined) {
    turn.opened = "prompted";
    emit(line, { type: "turn-started", ...placeOf(line, key), origin: "parent" });
  }
  return turn;
}

export function readTurnStart(payload: JsonObject, line: Line): void {
  openTurn(asText(payload.turn_id), true, line);
  const mode = asText(payload.collaboration_mode_kind);
  if (mode !== undefined) line.state.isPlanning = mode === "plan";
}

export function readTurnEnd(payload: JsonObject, line: Line): void {
  const { state } = line;
  if (payload.error) readError(asObject(payload.error) ?? { message: payload.error }, line);
  const { turn } = state;
  if (turn) turn.asks ||= asksQuestion(asText(payload.last_agent_message) ?? "");
  closeTurn(line);
  // A shell escape is a turn in which the agent does nothing.
  if (turn && !turn.opened) return;
  const outcome: Observed<"turn-ended">["outcome"] =
    payload.type === "turn_aborted" ? "interrupted" : payload.error || turn?.failed ? "failed" : "done";
  emit(line, { type: "turn-ended", ...placeOf(line, turn?.id), outcome });
}

export function readError(error: JsonObject, line: Line): void {
  const { state } = line;
  if (state.turn?.failed) return;
  if (state.turn) state.turn.failed = true;
  const [info] = Object.values(asObject(error.codex_error_info) ?? {});
  const status = asCount(asObject(info)?.http_status_code);
  observe(line, { type: "request-failed", ...placeOf(line), status, error: excerpt(asText(error.message)) });
}

/** A turn with a marked end has its last reply there. */
export function readReply(text: string | undefined, { state, line, overhear }: Line): void {
  state.inheritsTotal = false;
  if (text && state.agent === undefined) overhear?.({ session: state.session, line, by: "agent", text });
  if (state.turn && !state.turn.isMarked) state.turn.asks = asksQuestion(text ?? "");
}

/** Codex asks whether to carry out a plan that it proposes. */
export function readPlan(item: JsonObject, line: Line): void {
  const { state, at } = line;
  if (state.turn) state.turn.asks = true;
  if (state.agent !== undefined) return;
  const title = planTitle(asText(item.text));
  observe(line, { type: "plan-proposed", key: keyOf(line), at, line: line.line, title });
  state.plan = { title };
}

export function readPrompt(text: string, hasImage: boolean, line: Line): void {
  const { state } = line;
  const prompt = text ? fingerprint(text) : undefined;
  // A migrated file can have a prompt in both forms.
  if (state.prompt && state.prompt.fingerprint === prompt && !state.prompt.mentions.some(({ name }) => name)) return;
  settlePrompt(line);
  releaseEffects(line);
  const turn = state.turn?.isMarked ? state.turn : openTurn(undefined, false, line);
  if (state.agent !== undefined) return;

  const steers = turn.opened === "prompted";
  const key = steers ? keyOf(line) : turn.id;
  const at = turn.opened ? line.at : turn.at;
  turn.opened = "prompted";
  const expansion = state.expandsPrompts ? line.expansionOf(text, state.cwd) : undefined;
  line.overhear?.({
    session: state.session,
    line: line.line,
    by: "person",
    text: expansion ? `/${expansion.name} ${expansion.args ?? ""}` : requestIn(text),
  });
  const facts = factsOfTyped(expansion ? (expansion.args ?? "") : text, hasImage);
  const { imported } = turn;
  if (!steers)
    emit(line, { type: "turn-started", key, at, line: line.line, origin: "person", prompt, imported, ...facts });
  const accepts = state.plan && isAcceptance(text) ? ({ accepted: true, ...state.plan } as const) : handOverIn(text);
  const named = expansion ? [expansion] : mentionsIn(text);
  const mentions = named.map(({ name, args }) => ({ fingerprint: fingerprint(name), args }));
  state.prompt = { key, at, line: line.line, fingerprint: prompt, facts, accepts, steers, mentions, reported: 0 };
  if (expansion) readSkill(expansion.name, line);
}

/** Skills are injected in any order, and reported in the order of the prompt, whose first door is the one entered. */
export function readSkill(name: string, line: Line): void {
  const { prompt, agent } = line.state;
  if (agent !== undefined) return observe(line, { type: "command-invoked", ...placeOf(line), name, by: "agent" });
  if (!prompt) return;
  const { mentions } = prompt;
  const print = fingerprint(name);
  const mention = mentions.find((one) => one.fingerprint === print);
  if (mention) mention.name = name;
  else mentions.push({ fingerprint: print, args: mentions[0]?.args, name });
  for (const skill of mentions) {
    if (skill.name === undefined) break;
    reportSkill(prompt, skill, line);
  }
}

function reportSkill(prompt: Prompt, skill: PendingSkill, line: Line): void {
  const { name, args } = skill;
  if (name === undefined || skill.isReported) return;
  skill.isReported = true;
  const rank = prompt.reported++;
  const place = { key: prompt.key, at: prompt.at, line: prompt.line };
  // Words typed into a running turn are part of it, unless they load a skill.
  if (prompt.steers && rank === 0)
    emit(line, { type: "turn-started", ...place, origin: "person", prompt: prompt.fingerprint, ...prompt.facts });
  emit(line, { type: "command-invoked", ...place, key: skillKey(prompt.key, rank), name, args, by: "person" });
}

function settlePrompt(line: Line): void {
  const { prompt } = line.state;
  line.state.prompt = undefined;
  if (!prompt) return;
  for (const skill of prompt.mentions) reportSkill(prompt, skill, line);
  if (!prompt.steers) reportSettings(prompt, line);
  else if (prompt.reported === 0)
    emit(line, { type: "prompt-added", key: prompt.key, at: prompt.at, line: prompt.line, ...prompt.facts });
}

/** The folder and the mode of a turn. Some versions write them before its prompt, and others after. */
function reportSettings({ key, at, line: promptLine, accepts }: Prompt, line: Line): void {
  const { state } = line;
  const { cwd, isPlanning = false, wasPlanning = false } = state;
  const place = { key, at, line: promptLine };
  // Codex names a branch only when the thread starts, so that of another folder is unknown.
  if (cwd !== state.folder) emit(line, { type: "place-changed", ...place, folder: cwd, moved: true });
  if (accepts && !isPlanning) emit(line, { type: "planning-ended", ...place, ...accepts });
  else for (const fact of modeFacts({ isPlanning, wasPlanning }, place)) emit(line, fact);
  Object.assign(state, { folder: cwd, wasPlanning: isPlanning, plan: isPlanning ? state.plan : undefined });
}

export function readCompaction(_: JsonObject, line: Line): void {
  const trigger = line.state.turn?.opened === "prompted" ? "auto" : undefined;
  observe(line, { type: "context-compacted", ...placeOf(line), trigger });
}
