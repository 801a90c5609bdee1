import type { Grouping } from "@escouade/engine/core";
import type { Replay } from "@escouade/engine/runtime";
import { joined, type Section, type Setting } from "../../../shell/views/setting.ts";
import { emptyView } from "./empty.ts";
import { findings } from "./findings.ts";
import { groupsTable, sessionsTable } from "./groups.ts";
import { headline, isWindowed } from "./headline.ts";
import { notes } from "./notes.ts";
import { hasEveryId, pageOf, teamworkPage } from "./pages.ts";
import { plansTable } from "./plan-replay.ts";
import { peopleIn, type ShareKey, sharesTable } from "./shares.ts";
import { squadsTable } from "./squad-replay.ts";
import { timeTable } from "./time.ts";
import { turnTables } from "./turns.ts";
import { inferredNote, noPieceLine, refinedNote, workTable } from "./work.ts";

const ALL = Number.POSITIVE_INFINITY;
const MAX_TEAMWORK_FINDINGS = 20;
const MAX_BRIEF_FINDINGS = 4;

function groupedBy(by: Grouping | ShareKey, result: Replay, setting: Setting): Section {
  const { postmortem } = result;
  if (by === "person" || by === "machine") return sharesTable(postmortem, by, ALL, setting);
  if (by === "session") return sessionsTable(postmortem, ALL, setting);
  if (by !== "work") return groupsTable(postmortem, by, ALL, setting);
  const listing = { title: "piece of work", limit: ALL, isWhole: hasEveryId(result) };
  return [...workTable(postmortem, listing, setting), ...noPieceLine(postmortem, setting, 0)];
}

export function replayView(
  result: Replay,
  by: Grouping | ShareKey | undefined,
  setting: Setting,
  withTurns = false,
): string[] {
  const { postmortem, subject } = result;
  let offersCommands = false;
  const shown = { ...setting, onOffer: () => void (offersCommands = true) };
  const asked = [
    ...(by ? [groupedBy(by, result, shown)] : []),
    ...(withTurns ? turnTables(postmortem, subject.kind === "work", shown) : []),
  ];
  // What was asked for takes the place of the page's own sections.
  const isAsked = asked.length > 0;
  const ofPage = isAsked ? setting : shown;
  const teamwork = teamworkPage(result, ofPage);
  if (!teamwork && postmortem.sessions.length === 0) return joined(emptyView(result, setting));
  const page = teamwork ?? pageOf(result, ofPage);
  const teams = teamwork ? [] : [squadsTable(postmortem, ofPage), plansTable(postmortem, ofPage)];
  const isBrief = setting.isDemo && page.isOverview;
  const time = postmortem.time && page.isOverview ? { ...postmortem.time, parts: [] } : postmortem.time;
  const sameWindow = "Give those commands the same --since and --until to see the same figures.";
  const first = [
    ...(isAsked || !page.lead ? inferredNote(result) : []),
    ...refinedNote(result),
    ...(offersCommands && isWindowed(postmortem) ? [sameWindow] : []),
    ...(page.notes ?? []),
  ];
  return joined([
    headline([...page.title, peopleIn(postmortem)], postmortem, setting, page.verdict),
    ...(isAsked ? asked : (page.lead ?? [])),
    findings(postmortem, setting, teamwork ? MAX_TEAMWORK_FINDINGS : isBrief ? MAX_BRIEF_FINDINGS : undefined),
    ...(isAsked ? [] : [...page.body, ...teams, isBrief ? [] : timeTable({ ...postmortem, time }, setting)]),
    notes(postmortem, first, setting),
  ]);
}
