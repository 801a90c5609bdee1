// Chooses the sections that suit each kind of subject.

import {
  brokenRulesIn,
  hasInferredCause,
  isOneRun,
  type PlanView,
  type Postmortem,
  pieceNamer,
  piecesOfWork,
  plural,
  type RunView,
  type SessionView,
  sessionNamer,
  sessionSummaryOf,
  sumBy,
  type WorkView,
} from "@escouade/engine/core";
import type { Replay } from "@escouade/engine/runtime";
import { wrap } from "../../../shell/terminal/text.ts";
import { moment } from "../../../shell/views/figures.ts";
import { projectName } from "../../../shell/views/paths.ts";
import { dimmed, type Section, type Setting } from "../../../shell/views/setting.ts";
import { pathLine, pathTable } from "./critical-path.ts";
import { breakdown, sessionsTable, turnsTable } from "./groups.ts";
import { harnesses, isWindowed, period, piecesIn } from "./headline.ts";
import { opener } from "./opener.ts";
import { outsideLine, runsTable, stepTables } from "./overview.ts";
import { factsOf, pieceSessions, roundsTable, runLines } from "./piece.ts";
import { planNotes, planSections, plansTable, planTitle, planVerdict } from "./plan-replay.ts";
import { sharesTable } from "./shares.ts";
import { squadNotes, squadSections, squadsTable, squadTitle, verdictOn } from "./squad-replay.ts";
import { staysTable } from "./stays.ts";
import { checkedLine } from "./time.ts";
import { causesTable, inferredNote, noPieceLine, workTable } from "./work.ts";

const MAX_SHARES = 10;
const MAX_PIECES = 5;
const MAX_GROUPS = 3;
const MAX_WORKFLOWS = 2;

interface Page {
  readonly title: readonly string[];
  /** `lead` comes before the findings, and `body` after them. */
  readonly lead?: readonly Section[];
  readonly body: readonly Section[];
  /** An overview gives the time in all, and not step by step. */
  readonly isOverview?: boolean;
  /** `verdict` comes before the cost, and `notes` after all else. */
  readonly verdict?: string;
  readonly notes?: readonly string[];
}

const when = (postmortem: Postmortem, startedAt: number | null): string =>
  isWindowed(postmortem) ? period(postmortem) : moment(startedAt);

export const hasEveryId = ({ subject, postmortem }: Replay): boolean =>
  (subject.kind === "project" || subject.kind === "everything") && !isWindowed(postmortem);

/** The causes of rework, and the pieces. Within a run or a session, a piece has only what was spent there. */
function workSections(result: Replay, setting: Setting): Section[] {
  const { postmortem, subject } = result;
  const title = "id" in subject ? `work in this ${subject.kind}` : piecesIn(postmortem) > 1 ? "costliest work" : "work";
  const listing = { title, limit: MAX_PIECES, isWhole: hasEveryId(result) };
  // The stays of a single run show its returns better.
  const isInStays = postmortem.runs.length === 1 && !hasInferredCause(postmortem.causes);
  return [
    isInStays ? [] : [...causesTable(postmortem, setting), ...dimmed(inferredNote(result), setting)],
    postmortem.work.length > 0 ? [...workTable(postmortem, listing, setting), ...noPieceLine(postmortem, setting)] : [],
  ];
}

function piecePage(piece: WorkView, result: Replay, setting: Setting): Page {
  const { postmortem } = result;
  return {
    title: [
      projectName(piece.project),
      pieceNamer(postmortem)(piece),
      harnesses(postmortem, setting),
      period(postmortem, piece),
    ],
    lead: [
      wrap(factsOf(piece), setting.screen.width),
      [...roundsTable(piece, postmortem, setting), ...dimmed(inferredNote(result), setting)],
    ],
    body: [pieceSessions(postmortem, setting), ...stepTables(postmortem, setting), runLines(postmortem, setting)],
  };
}

function runPage(run: RunView, postmortem: Postmortem, setting: Setting): Page {
  const stays = new Map(postmortem.sessions.flatMap((session) => session.stays.map((stay) => [stay.id, stay])));
  const own = run.stays.flatMap((id) => stays.get(id) ?? []);
  const about = `Run ${run.id}, "${run.name}", in ${plural(postmortem.sessions.length, "session")}.`;
  return {
    title: [
      projectName(run.project),
      run.steps.join(" → "),
      harnesses(postmortem, setting),
      when(postmortem, run.startedAt),
    ],
    body: [
      staysTable(own, setting),
      wrap([about, ...checkedLine(run)].join(" "), setting.screen.width),
      pathLine(postmortem, setting),
    ],
  };
}

function sessionPage(session: SessionView, postmortem: Postmortem, setting: Setting): Page {
  const open = opener(postmortem, setting);
  const title = [
    projectName(session.project),
    sessionNamer(postmortem)(session) ?? "",
    plural(session.turns, "turn"),
    harnesses(postmortem, setting),
    when(postmortem, session.startedAt),
  ];
  if (postmortem.runs.length === 0)
    return { title, body: [...breakdown(postmortem, setting), turnsTable(postmortem, 5, setting)] };
  const runs = postmortem.runs.flatMap(({ id, name }) =>
    wrap(`Part of the run "${name}": ${open(id)}`, setting.screen.width),
  );
  return { title, body: [staysTable(session.stays, setting), runs] };
}

function overviewPage({ postmortem, subject }: Replay, setting: Setting): Page {
  const { totals, steps } = postmortem;
  const { runs, sessions, projects } = sessionSummaryOf(postmortem);
  const where = subject.kind === "project" ? projectName(subject.project) : plural(projects, "project");
  const pieces = piecesIn(postmortem);
  const what = pieces > 0 ? piecesOfWork(pieces) : runs > 0 ? plural(runs, "run") : plural(totals.turns, "turn");
  const inSteps = sumBy(steps, "costUsd");
  // When the workflows explain little of the bill, the rest needs explaining too.
  const isMostlyOutside = runs === 0 || inSteps < 0.8 * (totals.costUsd ?? 0);
  // The demo's overview is what a newcomer sees first, so it stays short.
  const groups = isMostlyOutside && !setting.isDemo ? breakdown(postmortem, setting, MAX_GROUPS) : [];
  const inPlaceOfWork = (): Section[] => [
    runsTable(postmortem, setting),
    ...(isMostlyOutside ? [sessionsTable(postmortem, 5, setting), ...breakdown(postmortem, setting)] : []),
    runs === 0 ? turnsTable(postmortem, 3, setting) : [],
  ];
  return {
    title: [where, `${what} in ${plural(sessions, "session")}`, harnesses(postmortem, setting), period(postmortem)],
    isOverview: true,
    body: [
      sharesTable(postmortem, "person", MAX_SHARES, setting),
      sharesTable(postmortem, "machine", MAX_SHARES, setting),
      ...stepTables(postmortem, setting, MAX_WORKFLOWS),
      runs > 0 ? outsideLine(postmortem, setting) : [],
      ...(pieces === 0 ? inPlaceOfWork() : groups),
    ],
  };
}

function squadsPage(postmortem: Postmortem, setting: Setting): Page {
  const { squads } = postmortem;
  const broken = brokenRulesIn(postmortem.findings);
  const [squad] = squads;
  if (squad && squads.length === 1)
    return {
      title: squadTitle(squad),
      verdict: verdictOn(squad, postmortem),
      body: [...squadSections(squad, setting), pathTable(postmortem, setting)],
      notes: squadNotes(squad, setting),
    };
  const projects = new Set(squads.map(({ project }) => projectName(project)));
  return {
    title: [[...projects].join(", "), plural(squads.length, "squad")],
    verdict: broken > 0 ? `${plural(broken, "broken rule")}.` : "No broken rule found.",
    body: [squadsTable(postmortem, setting)],
  };
}

const planPage = (plan: PlanView, postmortem: Postmortem, setting: Setting): Page => ({
  title: planTitle(plan),
  verdict: planVerdict(plan, postmortem),
  body: [...planSections(plan, setting), pathTable(postmortem, setting)],
  notes: planNotes(plan, postmortem),
});

/** The page of a squad or a plan. Undefined where the sessions come first, and squads and plans are only listed. */
export function teamworkPage({ postmortem, subject }: Replay, setting: Setting): Page | undefined {
  const { sessions, squads, plans } = postmortem;
  if (sessions.length > 0 && !["squad", "folder", "plan"].includes(subject.kind)) return undefined;
  const [plan] = plans;
  if (!plan) return squads.length > 0 ? squadsPage(postmortem, setting) : undefined;
  if (plans.length + squads.length === 1) return planPage(plan, postmortem, setting);
  const projects = new Set([...squads, ...plans].map(({ project }) => projectName(project)));
  return {
    title: [
      [...projects].join(", "),
      squads.length > 0 ? plural(squads.length, "squad") : "",
      plural(plans.length, "plan"),
    ],
    body: [squadsTable(postmortem, setting), plansTable(postmortem, setting)],
  };
}

export function pageOf(result: Replay, setting: Setting): Page {
  const { postmortem, subject } = result;
  const { sessions, runs, work, everyone } = postmortem;
  const [run] = runs;
  const [session] = sessions;
  const [piece] = work;
  if (piece && subject.kind === "work") return piecePage(piece, result, setting);
  const lead = workSections(result, setting);
  if (!everyone && run && isOneRun(postmortem) && subject.kind !== "session")
    return { ...runPage(run, postmortem, setting), lead };
  if (!everyone && session && sessions.length === 1 && (runs.length <= 1 || subject.kind === "session"))
    return { ...sessionPage(session, postmortem, setting), lead };
  return { ...overviewPage(result, setting), lead };
}
