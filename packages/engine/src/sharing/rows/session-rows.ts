// One session as rows. Its own machine judges it, with its own workflows and prices, so the team sees the same figures.

import { groupBy } from "../../base/collections.ts";
import { modelFamily } from "../../domain/money/model-name.ts";
import type { FoldedRun, PlacedTrack } from "../../domain/run/run.ts";
import type { Item, LedgerEntry } from "../../domain/stay/ledger.ts";
import type { Track } from "../../domain/stay/track.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import type { Passage } from "../../domain/workflow/machine.ts";
import type { Workflow } from "../../domain/workflow/schema.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import { coverageOf } from "../../projections/postmortem/coverage.ts";
import { costliestTurns } from "../../projections/postmortem/groups.ts";
import { type RunIndex, rowsOf, type StayRow, spendOf } from "../../projections/postmortem/rows.ts";
import { nameOf } from "../../projections/postmortem/runs.ts";
import { hasUnknownStep } from "../../projections/postmortem/session-summary.ts";
import type { Trace } from "../../projections/postmortem/trace.ts";
import type { Portion } from "../../projections/postmortem/turn-costs.ts";
import { DAY_MS, DAY_ZERO } from "../database/schema/tables.ts";
import { Redactor } from "../redact/redactor.ts";
import { packFacts } from "./facts.ts";
import { keyOf, sessionKey } from "./keys.ts";
import { type LabelRow, type RecordRow, type RowOrigin, type Rows, some, spendFigures, tokenFigures } from "./rows.ts";
import type { ProjectWork, TurnPlace } from "./work-rows.ts";

/** A day past this one does not fit its column. */
const LAST_DAY = 1e8;

/** What a project's runs say of its stays, and its pieces of its turns. */
export interface ProjectVerdicts {
  readonly index: RunIndex;
  readonly findings: ReadonlyMap<string | null, Postmortem["findings"]>;
  readonly returns: ReadonlyMap<string, number | null>;
  readonly work: ProjectWork;
}

/** Under which key a session is kept, and the state of its facts, which are read only if it is to be sent. */
interface RecordVersion {
  readonly key: string;
  readonly revision: string;
  /** Null if some of the facts are left to other records. */
  readonly wholeAt: string | null;
}

/** A session as stored. With the bodies of the others in its runs and pieces, it gives the post-mortem back. */
export interface SessionBody {
  readonly track: Track;
  readonly hasExcerpts: boolean;
  readonly abilities: Adapter["abilities"] | undefined;
  /** For each stay, its place in its run. */
  readonly places: readonly (readonly [key: string, id: string, rank: number, passage: Passage] | null)[];
  readonly workflows: Readonly<Record<string, Workflow>>;
  /** For each turn, its place in its piece. */
  readonly turnPlaces: readonly (TurnPlace | null)[];
}

/** A run's id is too short to tell it from all of a team's. */
const runKey = ({ id, stays: [first] }: FoldedRun): string => keyOf("run", first?.session.id, id);

function dayOf(at: number | null, until = at): number | undefined {
  if (at === null || until === null) return undefined;
  const day = Math.floor((at - DAY_ZERO) / DAY_MS);
  return day >= 0 && day < LAST_DAY && until <= DAY_ZERO + (day + 1) * DAY_MS ? day : undefined;
}

export class SessionRows {
  readonly record: RecordRow;
  readonly #origin: RowOrigin;
  readonly #redactor: Redactor;
  readonly #key: string;
  readonly #rows: readonly StayRow[];
  readonly #body: string;
  readonly #labels = new Map<string, LabelRow>();
  readonly #labelKeys = new Map<string, string>();
  readonly #stays;
  readonly #work: ProjectWork;
  readonly #ofPieces: Required<Pick<Rows, "parts" | "rounds">>;

  constructor(
    session: PlacedTrack,
    origin: RowOrigin,
    verdicts: ProjectVerdicts,
    abilities: SessionBody["abilities"],
    { key, revision, wholeAt }: RecordVersion,
  ) {
    const { sender, privacy, clone, project } = origin;
    const coverage = coverageOf(session, abilities);
    const redactor = new Redactor(sender, privacy, session.folder);
    const rows = rowsOf(session, coverage, verdicts.index, ALWAYS);
    this.#origin = origin;
    this.#redactor = redactor;
    this.#key = key;
    this.#rows = rows;
    this.#work = verdicts.work;
    const { counts, turnPlaces, ...ofPieces } = verdicts.work.rowsOf(session, rows, key);
    this.#ofPieces = ofPieces;

    const graphs = new Set(rows.flatMap(({ inRun }) => inRun?.graph ?? []));
    const body: SessionBody = {
      track: redactor.track(session, (turn) => verdicts.work.redacted.filesOf(turn)),
      hasExcerpts: sender.excerpts,
      abilities,
      places: rows.map(({ stay, run, inRun }) =>
        run && inRun
          ? [runKey(run), run.id, verdicts.index.get(stay)?.index ?? 0, redactor.passage(inRun.passage)]
          : null,
      ),
      workflows: Object.fromEntries([...graphs].map(({ version, workflow }) => [version, redactor.workflow(workflow)])),
      turnPlaces,
    };
    this.#body = JSON.stringify(body);
    this.#stays = rows.map((row, index) => this.#stayRow(row, index, verdicts, coverage.missing));

    const { requests, costUsd } = spendOf(rows);
    this.record = {
      key: this.#key,
      copy_of: key === sessionKey(session) ? null : sessionKey(session),
      whole_at: wholeAt,
      kind: "session",
      id: session.id,
      harness: session.harness,
      name: body.track.title,
      clone,
      project,
      person: sender.person,
      machine: sender.machine,
      digest: keyOf(this.#body, this.#stays, ofPieces, revision, sender, clone, project, redactor.privateInside),
      weight: [rows.reduce((sum, { view }) => sum + view.turns, requests), session.endedAt ?? 0],
      is_rewritten: wholeAt === null,
      has_excerpts: sender.excerpts,
      began: session.startedAt,
      ended: session.endedAt,
      cost_usd: rows.length > 0 ? costUsd : null,
      turn_usd: costliestTurns(rows)[0]?.costUsd ?? null,
      branch: session.branch,
      missing: coverage.missing,
      has_run: rows.some(({ run }) => run),
      has_unknown_step: hasUnknownStep({ missing: coverage.missing, stays: rows.map(({ view }) => view) }),
      ...counts,
    };
  }

  /** `items` are by stay, and come from the same fold as the trace. */
  with(trace: Trace, items: readonly (readonly [Item, stay: string])[]): Rows {
    const byStay = groupBy(items, ([, stay]) => stay);
    const openings = this.#stays.map(({ session, stay, label, began: at, stays, returns, unmetered, broken }) => ({
      session,
      stay,
      label,
      at,
      day: dayOf(at),
      stays,
      returns,
      unmetered,
      broken,
    }));
    const amounts = this.#rows.flatMap((row, index) =>
      (byStay.get(row.stay.id) ?? []).map(([item]) => this.#amountRow(row, index, item)),
    );
    return {
      record: this.record,
      body: this.#body,
      facts: packFacts(trace, this.#redactor),
      labels: this.#labels,
      stays: this.#stays,
      amounts: [...openings, ...this.#unpaidTurns(), ...amounts],
      ...this.#ofPieces,
      events: trace.moments.length,
    };
  }

  /** If a harness shows no cost or time, a turn with no amount must leave its verdict's sums unknown, not zero. */
  #unpaidTurns() {
    const paid = new Set(this.#rows.flatMap(({ ledger }) => ledger.map(({ turnIndex }) => turnIndex)));
    return this.#rows.flatMap((row, index) => {
      const { session, stay, shown } = row;
      if (stay === session.remainder || (shown.cost && shown.time)) return [];
      return session.turns.slice(stay.turnIndex, session.stays[index + 1]?.turnIndex).flatMap(({ at }, offset) => {
        if (paid.has(stay.turnIndex + offset)) return [];
        const label = this.#labelOf(row, index, this.#work.index.verdictOn(row, stay.turnIndex + offset));
        return { session: this.#key, stay: index, label, at, day: dayOf(at) };
      });
    });
  }

  #stayRow(row: StayRow, index: number, verdicts: ProjectVerdicts, missing: readonly string[]) {
    const { session, view, run, inRun, stay } = row;
    const isUnmetered =
      stay.unseenSubagents > 0 || (missing.includes("cost") && view.tokens === null && view.costUsd === null);
    const findings = verdicts.findings.get(view.id) ?? [];
    const rank = verdicts.index.get(stay)?.index ?? 0;
    const isFirst = run?.stays[0]?.stay === stay;
    return {
      session: this.#key,
      stay: index,
      id: view.id,
      label: this.#labelOf(row, index),
      run: run && runKey(run),
      run_id: view.run,
      door: view.door,
      outcome: view.outcome,
      run_name: isFirst
        ? this.#redactor.excerpt(nameOf({ ...run, pieceName: verdicts.work.nameAt(session, stay) }) || null)
        : undefined,
      came_from: view.returned?.from ?? (inRun && run?.stays[rank - 1]?.step.name),
      is_return: view.return,
      is_lap: view.lap,
      is_over_max: view.overMax,
      return_count: view.returned?.count,
      relaunches: some(view.relaunches),
      began: view.startedAt,
      ended: view.endedAt,
      return_usd: verdicts.returns.get(view.id),
      finding_usd: findings[0]?.costUsd,
      findings: some(findings.length),
      ...spendFigures(view),
      waiting_ms: some(view.waitingMs),
      turns: some(view.turns),
      stays: 1,
      returns: some(Number(view.return) + view.relaunches),
      unmetered: some(Number(isUnmetered && !session.remainder)),
      broken: some(findings.filter(({ isBrokenRule }) => isBrokenRule).length),
    };
  }

  #amountRow(row: StayRow, index: number, item: Item) {
    const { at, until, entry, requests, unpriced } = item;
    const piece = entry && this.#work.index.pieceOf(row.session, entry);
    const verdict = entry ? this.#work.index.verdictOn(row, entry.turnIndex) : null;
    return {
      session: this.#key,
      stay: index,
      label: this.#labelOf(row, index, verdict, entry, item.unit),
      day: dayOf(at, until),
      at,
      ends: until,
      slot: until === undefined ? undefined : entry?.slot,
      turn: entry?.turn,
      turn_index: entry?.turnIndex,
      piece: piece && this.#work.keyOf(piece),
      branch: entry && (entry.branch ?? row.session.branch),
      requests,
      ...tokenFigures(item.tokens),
      cost_usd: unpriced ? undefined : item.costUsd,
      estimated_usd: some(item.estimatedUsd),
      unpriced: some(unpriced),
      units: item.units,
      active_ms: some(item.activeMs),
      busy_ms: until === undefined || at === null ? undefined : until - at,
      turns: some(item.turns),
      waiting_ms: some(item.waitingMs),
    };
  }

  #labelOf(
    { session, view, shown, inRun }: StayRow,
    index: number,
    verdict: Portion["verdict"] | null = null,
    entry?: LedgerEntry,
    unit?: string,
  ): string {
    const { model = null, subagent = null, command = null } = entry ?? {};
    const name = JSON.stringify([index, verdict, !entry, model, subagent, command, unit]);
    const known = this.#labelKeys.get(name);
    if (known) return known;
    const { sender, project } = this.#origin;
    const row: LabelRow = {
      person: sender.person,
      machine: sender.machine,
      project,
      harness: session.harness,
      workflow: view.workflow,
      step: view.step,
      step_order: inRun?.step.order ?? null,
      is_rework: view.rework,
      verdict,
      shows_cost: shown.cost,
      shows_time: shown.time,
      in_ledger: entry !== undefined,
      model,
      family: model && modelFamily(model),
      subagent,
      command,
      unit: unit ?? null,
    };
    const key = keyOf(row);
    this.#labelKeys.set(name, key);
    this.#labels.set(key, row);
    return key;
  }
}
