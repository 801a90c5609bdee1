// What a turn's calls did: their outcomes, the files that they wrote, and the sub-agents that they ran.
import {
  asCount,
  asObject,
  asText,
  callTimed,
  excerpt,
  type Observation,
  operationsDone,
  operationsOfCall,
  pathOfEditorUri,
  type Write,
} from "@escouade/engine/adapter";
import { factsOfCall, isQuestion, type Place, roleOf, SUBAGENT_TOOL, shellOf, skillFacts } from "../calls.ts";
import { factsOfWrites, writesOf } from "../writes.ts";
import type { Call } from "./calls.ts";
import type { Turn } from "./turn.ts";

/** The values of `isConfirmed.type` for a call that was denied, and one that was skipped. */
const REFUSALS = new Set<unknown>([0, 5]);
const EDITS = new Set<unknown>(["textEditGroup", "notebookEditGroup"]);

export const keyOfCall = (turn: Turn, id: string): string => `${turn.key}:${id}`;

/** A model spells a path on Windows in any case, and with either slash. */
const plain = (path: string): string => path.replaceAll("\\", "/").toLowerCase();

export const editedFiles = ({ parts }: Turn): string[] =>
  parts.flatMap(({ kind, uri }) => (EDITS.has(kind) ? (pathOfEditorUri(uri) ?? []) : []));

function factsOfResult({ tool, args, part }: Call, place: Place): { facts: Observation[]; worked: boolean } {
  const { isConfirmed, resultDetails, toolSpecificData } = part ?? {};
  if (isConfirmed === false || REFUSALS.has(asObject(isConfirmed)?.type))
    return { facts: [{ type: "tool-ended", ...place, outcome: "denied" }], worked: false };
  const { terminalCommandState, terminalCommandOutput } = asObject(toolSpecificData) ?? {};
  const { exitCode, duration } = asObject(terminalCommandState) ?? {};
  const error = typeof exitCode === "number" && exitCode !== 0 ? `exit code ${exitCode}` : undefined;
  const failed = error !== undefined || asObject(resultDetails)?.isError === true;
  const output = asText(asObject(terminalCommandOutput)?.text);
  const ranMs = asCount(duration);
  const startedAt = asCount(asObject(terminalCommandState)?.timestamp);
  const facts: Observation[] = [
    ...(startedAt && ranMs ? callTimed(ranMs, { ...place, at: startedAt + ranMs }) : []),
    { type: "tool-ended", ...place, outcome: failed ? "failed" : "ok", error },
    ...operationsDone(operationsOfCall(tool, args, shellOf(tool, args)), { ...place, failed, output }),
    ...(failed ? [] : skillFacts(tool, args, place)),
  ];
  return { facts, worked: !failed };
}

function factsOfSubagent({ tool, args }: Call, { key, at, line }: Place): Observation[] {
  if (tool !== SUBAGENT_TOOL) return [];
  return [{ type: "subagent-started", key, at, line, agent: key, call: key, role: excerpt(roleOf(args)) }];
}

export function factsOfCalls(turn: Turn, calls: readonly Call[], cwd: string | undefined): Observation[] {
  const { line } = turn;
  const edited = new Map(editedFiles(turn).map((path) => [plain(path), path]));
  const unclaimed = new Map(edited);
  // An edit that failed looks like one that worked, except that the chat shows no change to the file.
  const confirmed = (write: Write): Write[] => {
    const path = edited.get(plain(write.path));
    unclaimed.delete(plain(write.path));
    return path === undefined ? [] : [{ ...write, path }];
  };
  const launches = new Map(calls.map(({ id, at }) => [id, at]));
  const ofCalls = calls.flatMap((call): Observation[] => {
    const { id, tool, args, parent } = call;
    const at = launches.get(parent ?? id) ?? call.at;
    const place = { key: keyOfCall(turn, id), at, line, agent: parent && keyOfCall(turn, parent) };
    const { facts, worked } = factsOfResult(call, place);
    const asked: Observation[] = isQuestion(tool) ? [{ type: "question-asked", ...place, call: place.key }] : [];
    const isAnswered = isQuestion(tool) && worked && turn.outcome === "done";
    return [
      ...factsOfCall(tool, args, place),
      ...asked,
      ...factsOfSubagent(call, place),
      ...facts,
      ...(isAnswered ? [{ type: "question-answered" as const, ...place }] : []),
      ...(worked ? factsOfWrites(writesOf(tool, args, cwd).flatMap(confirmed), place) : []),
    ];
  });
  const others = Array.from(unclaimed.values(), (path) => ({ path }));
  return [...ofCalls, ...factsOfWrites(others, { key: `${turn.key}:edits`, at: turn.endedAt ?? turn.at, line })];
}
