// What follows from the end of a turn. Only a few fixed words in a reply mean anything, and the rest is data.
import { excerpt } from "../../base/text/excerpt.ts";
import { charterOf } from "./charter.ts";
import type { Move } from "./events.ts";
import { sending } from "./moves.ts";
import { LEAD, type SquadMember, type SquadState, trialOf } from "./state.ts";

const MAX_KEPT = 32_000;

/** Splits a reply into lines, without the marks that models put around a word. */
const linesOf = (reply: string): string[] =>
  reply
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/[*`#]|^\s*[-_]+|_+\s*$/g, "").trim())
    .filter((line) => line !== "");

/** "Pass 1: the parser", "Fail-fast is kept" and a test runner's "PASS a.test.js" only start like a verdict. */
function verdictOf(line = ""): boolean | undefined {
  const [, word, rest = ""] = /^(?:verdict\W*)?(pass|fail)\b(.*)/i.exec(line) ?? [];
  const isSetApart = /^\W*$|^\s*[.!:,;(—–]|^\s+-\s/.test(rest);
  if (word === undefined || (!isSetApart && word !== "FAIL")) return undefined;
  if (/fail/i.test(word)) return false;
  return /^:\s*\d|\bFAIL/.test(rest) ? undefined : true;
}

function verdictIn(reply: string): boolean | undefined {
  const lines = linesOf(reply);
  const verdicts = [verdictOf(lines.at(-1)), verdictOf(lines[0])];
  return verdicts.includes(false) ? false : verdicts.find(Boolean);
}

/** The reason follows the word BLOCKED. Failing that it is above the word, or below it. */
function blockerIn(lines: readonly string[]): string | undefined {
  const [, after] = /^BLOCKED\b\W*(.*)/.exec(lines.at(-1) ?? "") ?? [];
  if (after !== undefined) return excerpt(after) ?? excerpt(lines.at(-2)) ?? "it did not say why";
  const heading = lines.findLastIndex((line) => /^BLOCKED\W*$/.test(line));
  return heading < 0 ? undefined : (excerpt(lines.slice(heading + 1).join(" ")) ?? undefined);
}

function* reporting(squad: SquadState, member: SquadMember, reply: string): Generator<Move> {
  const state = [...squad.tasks.values()].find(({ status, agent }) => status === "in progress" && agent === member.id);
  const lines = linesOf(reply);
  const last = lines.at(-1) ?? "";
  const why = blockerIn(lines);
  const letter = { from: member.name, fromAgent: member.id, to: LEAD };
  if (state && /^DONE\W+(.*?)[.!]?$/.exec(last)?.[1] === state.task.id) {
    yield sending(squad, { ...letter, kind: "report", text: `${state.task.id} done` });
    yield { type: "task-reported", task: state.task.id, agent: member.id };
  } else if (why !== undefined) {
    yield sending(squad, { ...letter, kind: "blocker", text: `blocked${state ? ` on ${state.task.id}` : ""}: ${why}` });
    if (state) yield { type: "task-blocked", task: state.task.id };
  } else if (member.turn?.purpose === "checkpoint" && last !== "")
    yield sending(squad, { ...letter, kind: "report", text: `checkpoint: ${excerpt(reply)}` });
}

/** `file` is the handoff that the agent wrote in this turn, if any. Apply each move before drawing the next. */
export function* movesAfter(squad: SquadState, member: SquadMember, reply: string, file?: string): Generator<Move> {
  const { purpose, subject, isRecalled } = member.turn ?? {};
  const text = isRecalled ? "" : reply.trim().slice(-MAX_KEPT);
  if (purpose === "charter") {
    const seat = squad.seats.get(subject ?? "");
    const version = seat?.rotation?.version ?? 1;
    const by = member.kind === "deputy" ? "deputy" : "forge";
    if (seat && text !== "")
      yield {
        type: "charter-written",
        name: seat.teammate.name,
        version,
        text: charterOf(squad, seat, version, text),
        by,
      };
  } else if (purpose === "handoff") {
    const handoff = file?.trim().slice(0, MAX_KEPT) || text;
    if (handoff !== "") yield { type: "handoff-received", name: member.name, text: handoff };
  } else if (purpose === "review") {
    const passed = verdictIn(text);
    if (subject && passed !== undefined && trialOf(squad, subject)?.review === "due")
      yield { type: "review-ended", subject, passed, output: text };
  } else if (purpose !== undefined) yield* reporting(squad, member, text);
  yield { type: "turn-ended", agent: member.id };
}
