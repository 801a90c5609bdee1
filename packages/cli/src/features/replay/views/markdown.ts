import { printable } from "@escouade/engine/core";
import { pathRemover, type Replay } from "@escouade/engine/runtime";
import { joined, type Setting } from "../../../shell/views/setting.ts";
import { passagesOf, pieceIn, titleOf } from "./answers/answers.ts";
import { foremost, priceOf } from "./findings.ts";
import { headline } from "./headline.ts";
import { escaped, escapedProse } from "./markdown-text.ts";
import { notes } from "./notes.ts";
import { stepsPassage } from "./overview.ts";
import { type Block, isGrid, omitted, type Passage, placeLabel } from "./passage.ts";
import { roundsPassage } from "./piece.ts";
import { planPassage } from "./plan-replay.ts";
import { peoplePassage } from "./shares.ts";
import { squadPassage } from "./squad-replay.ts";
import { timePassage } from "./time.ts";
import { turnsPassage } from "./turns.ts";
import { inferredNote, refinedNote, workPassages } from "./work.ts";

const MAX_FINDINGS = 10;
const MAX_TEAMS = 3;

export function markdownOf(result: Replay, given: Setting, withTurns = false): string[] {
  const { postmortem } = result;
  const { sessions, squads, plans, findings, at } = postmortem;
  const setting: Setting = { ...given, screen: { width: Number.POSITIVE_INFINITY, paint: (_, text) => text } };
  const projects = new Set([...sessions, ...squads, ...plans].flatMap(({ project }) => project ?? []));
  const withoutPaths = pathRemover(setting.isEveryone ? [] : [...projects], setting.home);
  const prose = (text: string): string => escapedProse(withoutPaths(printable(text)));
  const cells = (texts: readonly string[]): string =>
    `| ${texts.map((text) => escaped(withoutPaths(printable(text)))).join(" | ")} |`;
  const linesOf = (block: Block): string[] => {
    if (typeof block === "string") return [prose(block)];
    if (!isGrid(block)) {
      const place = placeLabel(block.file.split(/[\\/]/).at(-1) ?? "", block.line);
      return [`- ${prose(`${place} ${block.what ?? ""}`)}`];
    }
    const rule = `|${block.columns.map(({ isFigure }) => (isFigure ? " --: |" : " --- |")).join("")}`;
    return [cells(block.columns.map(({ title }) => title)), rule, ...block.rows.map(cells)];
  };

  const [title = "", spent = ""] = headline(titleOf(result, setting), postmortem, setting);
  const isEmpty = sessions.length + squads.length + plans.length === 0;
  const items = foremost(findings, MAX_FINDINGS).flatMap((one) => [
    `- **${one.isBrokenRule ? "Broken rule" : "Advice"}:** ${prose(`${one.message} ${priceOf(one)}`)}`,
    `  - ${prose(one.action)}`,
  ]);
  const teams = [
    ...squads.slice(-MAX_TEAMS).map((squad) => squadPassage(squad, postmortem)),
    ...plans.slice(-MAX_TEAMS).map(planPassage),
  ];
  // A squad's and a plan's own views are of how they ended, which an instant must not show.
  const passages = [
    peoplePassage(postmortem),
    stepsPassage(postmortem),
    ...(at ? [] : teams),
    timePassage(postmortem),
    ...passagesOf(result),
    ...(withTurns ? [turnsPassage(postmortem)] : []),
  ];
  const small = notes(postmortem, [...inferredNote(result), ...refinedNote(result)], setting).join(" ");
  const piece = pieceIn(result);
  const sectionsOf = ({ title: heading, blocks }: Passage): string[][] =>
    blocks.length > 0 ? [[`### ${prose(heading)}`], ...blocks.map(linesOf)] : [];
  // A squad or a plan is one piece of work, and has a passage of its own.
  const isTeam = ["squad", "plan", "folder"].includes(result.subject.kind);
  return joined([
    [`## ${prose(title)}`],
    spent === "" ? [] : [`**${prose(spent)}**`],
    ...(piece ? [roundsPassage(piece, postmortem)] : isTeam ? [] : workPassages(postmortem)).flatMap(sectionsOf),
    items.length > 0 ? ["### Findings", "", ...items] : [isEmpty ? "Nothing was recorded." : "No findings."],
    omitted(findings.length - MAX_FINDINGS),
    ...passages.flatMap(sectionsOf),
    small === "" ? [] : [`_${prose(small)}_`],
  ]);
}
