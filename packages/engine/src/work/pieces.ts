// Gives each stretch of each session to a piece of work, in the order of time.
import { groupBy } from "../merge/order.ts";
import { CONVENTIONAL, type Common, commonAmong } from "./common.ts";
import { doorLeads } from "./doors.ts";
import { Partition } from "./partition.ts";
import { signalOf } from "./signals.ts";
import { ownBranchOf, stretchesOf } from "./stretches.ts";
import { compareSubjects, keyOf } from "./subjects.ts";
import { Trail } from "./trail.ts";
import { edits, says, type Turn, works } from "./turn.ts";

const DAY = 86_400_000;
/** How long a piece can lie idle and still be taken up, on strong evidence and on weak. */
const PATIENCE = { named: 30 * DAY, workflow: 7 * DAY, files: 2 * DAY };
const MAX_CANDIDATES = 30;

const firstOf = ({ turns }: Trail): Turn => turns[0] as Turn;

/** The turns up to the first that did any work. */
function openingOf({ turns }: Trail): Turn[] {
  const end = turns.findIndex(works);
  return end < 0 ? turns : turns.slice(0, end + 1);
}

const repairs = (stretch: Trail): boolean => openingOf(stretch).some(signalOf);

class Linker {
  readonly pieces: Trail[] = [];
  readonly #common: Common;
  readonly #byKey = new Map<string, Trail>();
  /** The latest to be worked on come last. */
  readonly #recent = new Set<Trail>();

  constructor(common: Common) {
    this.#common = common;
  }

  link(stretch: Trail): void {
    const known = this.#named(stretch) ?? this.#continued(stretch);
    const isWork =
      stretch.subjects.size > 0 ||
      stretch.step !== undefined ||
      stretch.turns.some((turn) => works(turn) || turn.plan || turn.command);
    if (!known && !isWork) return;
    const piece = known ?? new Trail();
    if (!known) this.pieces.push(piece);
    for (const turn of stretch.turns) piece.add(turn);
    const { session } = firstOf(stretch);
    const renamed = stretch.turns.flatMap(({ acts }) =>
      acts.flatMap(({ kind, branch }) => (kind === "rename-branch" && branch ? branch : [])),
    );
    const keys = [
      ...stretch.subjects.keys(),
      ...[...stretch.branches, ...renamed, ...(this.#branchOf(stretch) ?? [])].map((name) => `branch ${name}`),
      ...session.teams.map(({ name }) => `team ${name}`),
      `session ${session.id}`,
    ];
    for (const key of keys) this.#byKey.set(key, piece);
    this.#recent.delete(piece);
    this.#recent.add(piece);
    if (this.#recent.size > MAX_CANDIDATES) this.#recent.delete(this.#recent.values().next().value as Trail);
  }

  #branchOf(stretch: Trail): [string] | undefined {
    const name = stretch.branches.size > 0 ? ownBranchOf(stretch, this.#common) : stretch.turns.at(-1)?.branch;
    return name && !this.#common.isBranch(name) ? [name] : undefined;
  }

  #named(stretch: Trail): Trail | undefined {
    const first = firstOf(stretch);
    const { session, at, plan, index } = first;
    const find = (key: string): Trail | undefined => {
      const piece = this.#byKey.get(key);
      return piece && (at ?? 0) - (piece.endedAt ?? at ?? 0) <= PATIENCE.named ? piece : undefined;
    };
    const subjects = [...stretch.subjects.values()];
    const fits = (piece: Trail | undefined): Trail | undefined =>
      piece &&
      compareSubjects(
        piece.subjects,
        subjects.filter(({ kind }) => kind !== "plan"),
      ) !== "other" &&
      doorLeads(piece, first) !== "elsewhere"
        ? piece
        : undefined;
    const [branch] = this.#branchOf(stretch) ?? [];
    const teams = session.teams.filter(({ role }) => role === "teammate");
    return (
      (plan?.from === undefined ? undefined : find(`session ${plan.from}`)) ??
      [...subjects.map(keyOf), ...teams.map(({ name }) => `team ${name}`)].map(find).find(Boolean) ??
      (branch === undefined ? undefined : fits(find(`branch ${branch}`))) ??
      (index === 0 && session.parent !== null ? fits(find(`session ${session.parent}`)) : undefined)
    );
  }

  #continued(stretch: Trail): Trail | undefined {
    const first = firstOf(stretch);
    const { at, session } = first;
    if (at === null) return undefined;
    const [branch] = this.#branchOf(stretch) ?? [];
    const subjects = [...stretch.subjects.values()].filter(({ kind }) => kind !== "plan");
    const idleFor = ({ endedAt }: Trail): number => at - (endedAt ?? Number.NEGATIVE_INFINITY);
    const candidates = [...this.#recent].reverse().filter((piece) => {
      const own = ownBranchOf(piece, this.#common);
      const isElsewhere = own !== undefined && branch !== undefined && own !== branch;
      return !isElsewhere && compareSubjects(piece.subjects, subjects) !== "other";
    });
    const here = candidates.filter(
      (piece) => piece.turns.at(-1)?.session.checkout === session.checkout && idleFor(piece) >= 0,
    );

    const door = stretch.turns.find(({ steps }) => steps.length > 0);
    if (door && first.index === 0 && openingOf(stretch).includes(door)) {
      const inWorkflow = here.filter(
        (piece) =>
          idleFor(piece) <= PATIENCE.workflow && piece.step?.graph.workflow.id === door.steps[0]?.graph.workflow.id,
      );
      const piece = inWorkflow.find(({ args }) => args.has(door.typed?.args ?? "")) ?? inWorkflow[0];
      if (piece && doorLeads(piece, door) === "on") return piece;
    }
    const near = here.filter((piece) => idleFor(piece) <= PATIENCE.files);
    const own = [...stretch.files].filter((file) => !this.#common.isFile(file));
    const overlap = ({ files }: Trail): number => own.filter((file) => files.has(file)).length / (own.length || 1);
    const opening = openingOf(stretch);
    if (repairs(stretch) || opening.some((turn) => turn.plan && says(turn, "repair"))) {
      const [best] = near.toSorted((one, other) => overlap(other) - overlap(one));
      if (best && overlap(best) >= 0.5) return best;
    }
    const onlyFinishes = !stretch.turns.some(edits) && stretch.turns.some(works);
    const reviews = opening.some((turn) => signalOf(turn)?.startsWith("review"));
    return first.index === 0 && (onlyFinishes || reviews) ? near.find(({ files }) => files.size > 0) : undefined;
  }
}

export function findPieces(turns: readonly Turn[]): { partition: Partition; common: Common } {
  const sessions = [...groupBy(turns, ({ session }) => session).values()];
  const cut = (common: Common): Trail[] =>
    sessions.flatMap((own) => stretchesOf(own, common)).sort((one, other) => firstOf(one).rank - firstOf(other).rank);
  // Which branches carry many pieces shows when each is taken for one that does.
  const common = commonAmong(cut({ ...CONVENTIONAL, isBranch: () => true }), (stretch) => !repairs(stretch));
  const linker = new Linker(common);
  for (const stretch of cut(common)) linker.link(stretch);
  const partition = new Partition();
  for (const piece of linker.pieces) partition.gather(piece.turns);
  return { partition, common };
}
