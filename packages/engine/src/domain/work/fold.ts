// From a project's sessions to its pieces of work and their runs.
import { groupBy } from "../../base/collections.ts";
import type { Machines, PlacedTrack, Run } from "../run/run.ts";
import { correctPieces } from "./corrections.ts";
import { Deliveries, type DeliveryState } from "./delivery.ts";
import { DraftPieces, type WorkRules } from "./draft.ts";
import { nameOf, type PieceName } from "./naming.ts";
import { refinementsIn, refinePieces } from "./refinements.ts";
import { findRework, type ReworkVerdict } from "./rework.ts";
import type { WorkTurn } from "./turn.ts";

/** A squad, a plan or a second reading that Escouade ran. */
export interface AgentGroup {
  readonly name: string;
  readonly sessions: readonly string[];
}

/** A piece of work. Its id is that of its first turn. */
export interface Piece extends PieceName, DeliveryState {
  readonly id: string;
  readonly project: string | null;
  readonly turns: readonly WorkTurn[];
  /** The rework that was inferred or marked. A workflow's returns are in its runs. */
  readonly rework: ReadonlyMap<WorkTurn, ReworkVerdict>;
  /** The turns that a person has marked as rework, or as none. */
  readonly marked: ReadonlySet<WorkTurn>;
  /** The turns that a model has read. A team's database does not say. */
  readonly refined?: ReadonlySet<WorkTurn>;
}

/** A prompt loop is one piece, and in any other run a lap begins the next. */
function followRuns({ partition, byStay }: DraftPieces, runs: readonly Run[]): void {
  for (const { stays } of runs) {
    const turns = stays.map(({ stay }) => byStay.get(stay.id) as WorkTurn);
    if (stays[0]?.graph.workflow.kind === "prompt") partition.join(turns);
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
  groups: readonly AgentGroup[],
  machines: Machines,
): { runs: Run[]; pieces: Piece[] } {
  const draft = new DraftPieces(sessions, rules);
  const { partition, common, turns: all } = draft;
  const runs = draft.runsOf(sessions, machines);
  followRuns(draft, runs);
  const marks = new Map(
    rules.corrections.flatMap((one) => (one.type === "rework-marked" ? [[one.turn, one.cause] as const] : [])),
  );
  // A model's reading comes after the runs, so that it never changes what a brake counts.
  const refinements = refinementsIn(rules.corrections, draft.byId);
  for (const refinement of refinements) refinePieces(partition, refinement, ({ id }) => marks.has(id));
  const labels = new Map(refinements.flatMap((refinement) => [...refinement]));
  const bySession = groupBy(all, ({ session }) => session.id);
  for (const group of groups) partition.gather(group.sessions.flatMap((id) => bySession.get(id) ?? []));
  // A person's corrections also outrank all of these. Corrections of runs have already been applied.
  const ofPieces = rules.corrections.filter(({ type }) => type !== "run-corrected");
  correctPieces(partition, ofPieces, draft);

  const groupOf = new Map(groups.flatMap(({ name, sessions: ids }) => ids.map((id) => [id, name] as const)));
  const deliveries = new Deliveries(all, common);
  const pieces = partition.all().map((turns): Piece => {
    const group = groupOf.get(turns[0]?.session.id ?? "");
    // The engine writes the prompts of a squad or a plan, whose own post-mortem shows the strikes.
    const rework = findRework(turns.filter(({ session }) => !groupOf.has(session.id)));
    const marked = new Set(turns.filter(({ id }) => marks.has(id)));
    const refined = new Set(turns.filter((turn) => labels.has(turn)));
    for (const turn of [...refined, ...marked]) {
      const cause = marked.has(turn) ? marks.get(turn.id) : labels.get(turn)?.cause;
      if (cause) rework.set(turn, { cause, signal: marked.has(turn) ? "marked" : "model", shownBy: turn });
      else rework.delete(turn);
    }
    const name: PieceName = group === undefined ? nameOf(turns, common) : { name: group, namedBy: "team" };
    return {
      id: turns[0]?.id ?? "",
      project: sessions[0]?.project ?? null,
      turns,
      ...name,
      ...deliveries.of(turns),
      rework,
      marked,
      refined,
    };
  });
  const names = new Map(pieces.map(({ id, name }) => [id, name]));
  for (const run of runs) run.pieceName = names.get(draft.pieceOfStay(run.id));
  return { runs, pieces };
}
