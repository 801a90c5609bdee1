// From a project's sessions to its pieces of work and their runs.
import { groupBy } from "../merge/order.ts";
import { foldRuns, type Pin } from "../run/fold.ts";
import type { Machines, PlacedTrack, Run } from "../run/run.ts";
import type { WorkflowHistory } from "../workflow/history.ts";
import type { Common } from "./common.ts";
import { type Correction, correctPieces, type TurnIndex } from "./corrections.ts";
import { type Delivered, Deliveries } from "./delivery.ts";
import { type Name, nameOf } from "./naming.ts";
import type { Partition } from "./partition.ts";
import { findPieces } from "./pieces.ts";
import { findRework, type Verdict } from "./rework.ts";
import { type Turn, turnsOf, type WorkSession } from "./turn.ts";

/** A squad or a plan that Escouade ran. */
export interface Crew {
  readonly name: string;
  readonly sessions: readonly string[];
}

export interface WorkRules {
  readonly workflows: WorkflowHistory;
  readonly corrections: readonly Correction[];
}

/** Its id is that of its first turn. */
export interface Piece extends Name, Delivered {
  readonly id: string;
  readonly project: string | null;
  readonly turns: readonly Turn[];
  /** What was inferred or marked. A workflow's returns are in its runs. */
  readonly rework: ReadonlyMap<Turn, Verdict>;
  /** The turns of which a person has said whether they are rework. */
  readonly marked: ReadonlySet<Turn>;
}

/** The pieces as the turns and the corrections give them, which is all that runs depend on. */
export class Draft implements TurnIndex {
  readonly sessions: readonly WorkSession[];
  readonly turns: readonly Turn[];
  readonly byId: ReadonlyMap<string, Turn>;
  readonly byStay: ReadonlyMap<string, Turn>;
  readonly partition: Partition;
  readonly common: Common;
  readonly #rules: WorkRules;

  constructor(sessions: readonly WorkSession[], rules: WorkRules) {
    this.#rules = rules;
    this.sessions = sessions;
    this.turns = turnsOf(sessions, rules.workflows);
    this.byId = new Map(this.turns.map((turn) => [turn.id, turn]));
    this.byStay = new Map(
      sessions.flatMap(({ stays, turns }) =>
        stays.map(({ id, turnIndex }) => [id, this.byId.get(turns[turnIndex]?.id ?? "") as Turn] as const),
      ),
    );
    ({ partition: this.partition, common: this.common } = findPieces(this.turns));
    correctPieces(this.partition, rules.corrections, this);
  }

  pieceOfStay(stay: string): string {
    const turn = this.byStay.get(stay);
    return (this.partition.pieceOf(turn)?.[0] ?? turn)?.id ?? stay;
  }

  /** Of some of its sessions. `pins` give the stays that are settled to their runs. */
  runsOf(sessions: readonly PlacedTrack[], machines: Machines, pins: readonly Pin[] = []): Run[] {
    const { workflows, corrections } = this.#rules;
    const all = [...corrections.filter((one) => one.type === "run-corrected"), ...pins];
    return foldRuns(sessions, workflows, { pins: all, pieceOf: ({ id }) => this.pieceOfStay(id) }, machines);
  }
}

/** A prompt loop is one piece, and in any other run a lap begins the next. */
function followRuns({ partition, byStay }: Draft, runs: readonly Run[]): void {
  for (const { stays } of runs) {
    const turns = stays.map(({ stay }) => byStay.get(stay.id) as Turn);
    if (stays[0]?.graph.workflow.kind === "prompt")
      partition.gather([...new Set(turns.map((turn) => partition.pieceOf(turn) ?? [turn]))].flat());
    else
      for (const [index, turn] of turns.entries()) {
        const before = turns[index - 1];
        const isLap = stays[index]?.passage.kind === "lap" && turn !== before;
        if (isLap && partition.pieceOf(turn) === partition.pieceOf(before)) partition.split(turn);
      }
  }
}

export function foldWork(
  sessions: readonly PlacedTrack[],
  rules: WorkRules,
  crews: readonly Crew[],
  machines: Machines,
): { runs: Run[]; pieces: Piece[] } {
  const draft = new Draft(sessions, rules);
  const { partition, common, turns: all } = draft;
  const runs = draft.runsOf(sessions, machines);
  followRuns(draft, runs);
  const bySession = groupBy(all, ({ session }) => session.id);
  for (const crew of crews) partition.gather(crew.sessions.flatMap((id) => bySession.get(id) ?? []));
  // A person's word also outranks the runs and the crews. That on runs has had its say.
  correctPieces(
    partition,
    rules.corrections.filter(({ type }) => type !== "run-corrected"),
    draft,
  );

  const crewOf = new Map(crews.flatMap(({ name, sessions: ids }) => ids.map((id) => [id, name] as const)));
  const marks = new Map(
    rules.corrections.flatMap((one) => (one.type === "rework-marked" ? [[one.turn, one.cause] as const] : [])),
  );
  const deliveries = new Deliveries(all, common);
  const pieces = partition.all().map((turns): Piece => {
    const crew = crewOf.get(turns[0]?.session.id ?? "");
    // The engine writes a crew's prompts, and its own post-mortem has its strikes.
    const rework = findRework(turns.filter(({ session }) => !crewOf.has(session.id)));
    const marked = new Set(turns.filter(({ id }) => marks.has(id)));
    for (const turn of marked) {
      const cause = marks.get(turn.id);
      if (cause) rework.set(turn, { cause, signal: "marked", shownBy: turn });
      else rework.delete(turn);
    }
    const name: Name = crew === undefined ? nameOf(turns, common) : { name: crew, namedBy: "team" };
    return {
      id: turns[0]?.id ?? "",
      project: sessions[0]?.project ?? null,
      turns,
      ...name,
      ...deliveries.of(turns),
      rework,
      marked,
    };
  });
  const names = new Map(pieces.map(({ id, name }) => [id, name]));
  for (const run of runs) run.pieceName = names.get(draft.pieceOfStay(run.id));
  return { runs, pieces };
}
