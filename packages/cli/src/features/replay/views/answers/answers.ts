// The page of a post-mortem that was asked a question: the answers take the place of its tables.

import { basename } from "node:path";
import { sessionNamer, shortId, type WorkView } from "@escouade/engine/core";
import type { Replay } from "@escouade/engine/runtime";
import { placeOf, projectName } from "../../../../shell/views/paths.ts";
import { joined, type Setting } from "../../../../shell/views/setting.ts";
import { findings } from "../findings.ts";
import { harnesses, headline, period } from "../headline.ts";
import { notes } from "../notes.ts";
import { type Passage, passageView } from "../passage.ts";
import { turnTables } from "../turns.ts";
import { inferredNote, refinedNote } from "../work.ts";
import { atPassage } from "./at.ts";
import { comparePassage } from "./compare.ts";
import { explainPassages, signalsPassage } from "./explain.ts";
import { whatIfPassage } from "./what-if.ts";

/** The piece of work that a post-mortem is of. */
export const pieceIn = ({ postmortem, subject }: Replay): WorkView | undefined =>
  subject.kind === "work" ? postmortem.work[0] : undefined;

export function passagesOf(result: Replay): Passage[] {
  const { postmortem } = result;
  const piece = pieceIn(result);
  const { at, compare, whatIf = [], explain } = postmortem;
  return [
    ...(at ? [atPassage(at, postmortem)] : []),
    ...(compare ? [comparePassage(compare, postmortem)] : []),
    ...whatIf.map(whatIfPassage),
    ...(piece && (explain?.kind === "cost" || explain?.kind === "rework") ? [signalsPassage(piece)] : []),
    ...(explain ? explainPassages(explain, postmortem) : []),
  ];
}

export function titleOf(result: Replay, setting: Setting): string[] {
  const { postmortem, subject } = result;
  const { work, sessions, runs, squads, plans } = postmortem;
  const called = sessionNamer(postmortem);
  const all = [...squads, ...plans, ...work, ...runs, ...sessions.map((one) => ({ ...one, name: called(one) }))];
  const own = "id" in subject ? all.find(({ id }) => id === subject.id) : undefined;
  const projects = [
    ...new Set(own ? [own.project] : "project" in subject ? [subject.project] : all.map(({ project }) => project)),
  ];
  const count = postmortem.everyone?.projects ?? projects.length;
  return [
    count > Math.min(2, projects.length) ? `${count} projects` : projects.map(projectName).join(", "),
    pieceIn(result)?.name ?? ("id" in subject ? `${subject.kind} ${own?.name || shortId(subject.id)}` : ""),
    harnesses(postmortem, setting),
    period(postmortem, pieceIn(result)),
  ];
}

export function answersView(result: Replay, setting: Setting, withTurns = false): string[] {
  const { postmortem } = result;
  // The demo's files are gone by the time that the output is read.
  const shorten = (file: string): string => (setting.isDemo ? basename(file) : placeOf(file, setting));
  return joined([
    headline(titleOf(result, setting), postmortem, setting).filter((line) => line !== ""),
    ...passagesOf(result).map((passage) => passageView(passage, setting.screen, shorten)),
    ...(withTurns ? turnTables(postmortem, result.subject.kind === "work", setting) : []),
    findings(postmortem, setting),
    notes(postmortem, [...inferredNote(result), ...refinedNote(result)], setting),
  ]);
}
