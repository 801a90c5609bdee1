// Gives a stretch of a session to the piece of work that it takes up, or starts a piece with it.
import { type CommonNames, isProse, isTrunk } from "./common.ts";
import { doorLeads, isRequest } from "./doors.ts";
import { signalOf } from "./signals.ts";
import { ownBranchOf } from "./stretches.ts";
import { compareSubjects, keyOf, type WorkSubject } from "./subjects.ts";
import { Trail } from "./trail.ts";
import { edits, type WorkTurn, works } from "./turn.ts";

const DAY = 86_400_000;
/** How long a piece can lie idle and still be taken up, by each kind of evidence. */
export const PATIENCE = { named: 30 * DAY, workflow: 7 * DAY, files: 2 * DAY };
/** Weak evidence is compared with only this many of the latest pieces. */
export const MAX_RECENT = 30;
/** A repair belongs to the piece that wrote this share of its files. */
const SAME_FILES = 0.5;

export const firstOf = ({ turns }: Trail): WorkTurn => turns[0] as WorkTurn;

/** The turns up to the first that did any work. */
export function openingOf({ turns }: Trail): WorkTurn[] {
  const end = turns.findIndex(works);
  return end < 0 ? turns : turns.slice(0, end + 1);
}

/** Talk that names nothing and runs no command serves no piece. */
const isWork = ({ subjects, step, turns }: Trail): boolean =>
  subjects.size > 0 || step !== undefined || turns.some((turn) => works(turn) || turn.plan || turn.command);

const ofKinds = ({ subjects }: Trail, ...kinds: WorkSubject["kind"][]): WorkSubject[] =>
  [...subjects.values()].filter(({ kind }) => kinds.includes(kind));

/** Stretches must be linked in the order that they began. */
export class Linker {
  readonly pieces: Trail[] = [];
  readonly #common: CommonNames;
  /** The piece that each subject, branch, team, session and door's very arguments was last seen with. */
  readonly #byKey = new Map<string, Trail>();
  /** The pieces that were worked on lately, the latest last. */
  readonly #recent = new Set<Trail>();

  constructor(common: CommonNames) {
    this.#common = common;
  }

  link(stretch: Trail): void {
    const known = this.#named(stretch) ?? this.#continued(stretch);
    if (!known && !isWork(stretch)) return;
    const piece = known ?? new Trail();
    if (!known) this.pieces.push(piece);
    piece.add(stretch.turns);
    for (const key of this.#keysOf(stretch)) this.#byKey.set(key, piece);
    this.#recent.delete(piece);
    this.#recent.add(piece);
    const [oldest] = this.#recent;
    if (oldest && this.#recent.size > MAX_RECENT) this.#recent.delete(oldest);
  }

  #keysOf(stretch: Trail): string[] {
    const { session } = firstOf(stretch);
    const renamed = stretch.turns.flatMap(({ acts }) => acts.filter(({ kind }) => kind === "rename-branch"));
    const branches = [...stretch.branches, ...renamed.map(({ branch }) => branch), this.#branchOf(stretch)];
    return [
      ...stretch.subjects.keys(),
      ...branches.flatMap((name) => (name === undefined ? [] : `branch ${name}`)),
      ...[...stretch.args].filter(isRequest).map((args) => `door ${args}`),
      ...session.teams.map(({ name }) => `team ${name}`),
      `session ${session.id}`,
    ];
  }

  /** A stretch that changed nothing is on whichever branch it ended on. */
  #branchOf(stretch: Trail): string | undefined {
    const name = stretch.branches.size > 0 ? ownBranchOf(stretch, this.#common) : stretch.turns.at(-1)?.branch;
    return name && !this.#common.isBranch(name) ? name : undefined;
  }

  #isElsewhere(piece: Trail, stretch: Trail): boolean {
    const own = ownBranchOf(piece, this.#common);
    const other = this.#branchOf(stretch);
    return own !== undefined && other !== undefined && own !== other;
  }

  /** The piece that a stretch names by strong evidence, trying the strongest first. */
  #named(stretch: Trail): Trail | undefined {
    const first = firstOf(stretch);
    const { session, at, plan, index } = first;
    const keys = (kind: string, ...names: (string | null | undefined)[]): string[] =>
      names.flatMap((name) => (name ? `${kind} ${name}` : []));
    const teams = session.teams.flatMap(({ name, role }) => (role === "teammate" ? name : []));
    // A piece can have several documents, so only a ticket or a pull request sets a stretch apart from its branch.
    const fits = (piece: Trail): boolean =>
      compareSubjects(piece.subjects, ofKinds(stretch, "ticket", "pull-request")) !== "other" &&
      doorLeads(piece, first) !== "elsewhere";
    // One ticket or plan can take several pull requests, each on a branch of its own.
    const isNear = (piece: Trail): boolean => !this.#isElsewhere(piece, stretch) || [...piece.files].every(isProse);
    const ways: [keys: string[], holds: (piece: Trail) => boolean][] = [
      [[...keys("team", ...teams), ...ofKinds(stretch, "pull-request").map(keyOf)], () => true],
      [[...keys("session", plan?.from), ...ofKinds(stretch, "plan").map(keyOf)], isNear],
      [
        keys("door", ...stretch.args),
        (piece) => doorLeads(piece, first) === "on" && !first.steps[0]?.graph.isEntry(first.steps[0].step),
      ],
      [keys("branch", this.#branchOf(stretch)), fits],
      [ofKinds(stretch, "document", "ticket").map(keyOf), isNear],
      [index === 0 ? keys("session", session.parent) : [], fits],
    ];
    const isFresh = ({ endedAt }: Trail): boolean => at === null || at - (endedAt ?? at) <= PATIENCE.named;
    return ways.flatMap(([own, holds]) =>
      own
        .flatMap((key) => this.#byKey.get(key) ?? [])
        .filter(isFresh)
        .filter(holds),
    )[0];
  }

  /** The piece that a stretch continues in the same checkout. One that another agent is working on is ruled out. */
  #continued(stretch: Trail): Trail | undefined {
    const { at, session, index } = firstOf(stretch);
    if (at === null) return undefined;
    const subjects = ofKinds(stretch, "pull-request", "ticket", "document");
    const opening = openingOf(stretch);
    // A branch may have been renamed by hand.
    const complains = opening.every((turn) => signalOf(turn) === "complaint");
    const idleFor = (limit: number): Trail[] =>
      [...this.#recent]
        .reverse()
        .filter(
          (piece) =>
            piece.turns.at(-1)?.session.checkout === session.checkout &&
            piece.endedAt !== null &&
            at >= piece.endedAt &&
            at - piece.endedAt <= limit &&
            (complains || !this.#isElsewhere(piece, stretch)) &&
            compareSubjects(piece.subjects, subjects) !== "other",
        );
    const door = index === 0 ? opening.find(({ steps }) => steps.length > 0) : undefined;
    return (
      (door && this.#inWorkflow(stretch, door, idleFor(PATIENCE.workflow))) ??
      this.#followed(stretch, opening, idleFor(PATIENCE.files))
    );
  }

  /** The latest piece in the door's workflow, if the door leads on from where that is. */
  #inWorkflow(stretch: Trail, door: WorkTurn, candidates: readonly Trail[]): Trail | undefined {
    const [entered] = door.steps;
    const piece = candidates.find(({ step }) => step?.graph.workflow.id === entered?.graph.workflow.id);
    if (!piece?.step || !entered || doorLeads(piece, door, firstOf(stretch)) !== "on") return undefined;
    // Work that was only thought through can go forward on a new branch, but does not go back on one.
    const before = this.#branchOf(piece);
    const now = this.#branchOf(stretch);
    const hasMoved = before !== undefined && now !== undefined && before !== now;
    return hasMoved && entered.step.order <= piece.step.step.order ? undefined : piece;
  }

  /** The piece that a stretch repairs, reviews or delivers. */
  #followed(stretch: Trail, opening: readonly WorkTurn[], candidates: readonly Trail[]): Trail | undefined {
    const own = [...stretch.files].filter((file) => !this.#common.isFile(file));
    const share = ({ files }: Trail): number => own.filter((file) => files.has(file)).length / (own.length || 1);
    if (opening.map(signalOf).some((signal) => signal !== undefined && signal !== "fault-named")) {
      const [best] = candidates.toSorted((one, other) => share(other) - share(one));
      if (best && share(best) >= SAME_FILES) return best;
    }
    // A pull request that no piece is known by is somebody else's.
    if (opening.some(({ pullRequests }) => pullRequests) && isTrunk(firstOf(stretch).branch)) return undefined;
    const onlyDelivers = !stretch.turns.some(edits) && stretch.turns.some(works);
    const reviews = opening.some((turn) => !edits(turn) && signalOf(turn)?.startsWith("review"));
    return firstOf(stretch).index === 0 && (onlyDelivers || reviews)
      ? candidates.find(({ files }) => files.size > 0)
      : undefined;
  }
}
