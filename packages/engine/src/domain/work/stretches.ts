// Cuts a session where it turns to another piece of work.
import type { CommonNames } from "./common.ts";
import { doorLeads } from "./doors.ts";
import { isWeak, signalOf } from "./signals.ts";
import { compareSubjects } from "./subjects.ts";
import { Trail } from "./trail.ts";
import { did, edits, says, type WorkTurn, workBranchOf, works } from "./turn.ts";

/** A request goes on with the same files if this share of its own are among them. */
const SAME_FILES = 0.75;

export const ownBranchOf = ({ branches }: Trail, common: CommonNames): string | undefined =>
  [...branches].findLast((name) => !common.isBranch(name));

/** A turn, with the talk that led up to it since the last one that did any work. */
interface Request {
  readonly turn: WorkTurn;
  readonly lead: readonly WorkTurn[];
  /** The stretch's own branch, and whether the turn works on another. */
  readonly before: string | undefined;
  readonly hasMoved: boolean;
  readonly isOnOwn: boolean;
}

/** Whether branches, subjects and doors show other work. Undefined if they show nothing. */
function byEvidence(stretch: Trail, { turn, before, hasMoved, isOnOwn }: Request): boolean | undefined {
  if (hasMoved && isOnOwn && edits(turn) && stretch.isDelivered) return true;
  const subjects = compareSubjects(
    stretch.subjects,
    turn.subjects.filter(({ kind }) => kind !== "plan"),
  );
  const door = doorLeads(stretch, turn);
  if (subjects === "same") return false;
  if (door === "elsewhere" || (subjects === "other" && door !== undefined)) return true;
  if (before !== undefined && (workBranchOf(turn) ?? turn.branch) === before) return false;
  if (subjects === "other" && stretch.files.size > 0) return true;
  return door === "on" ? false : undefined;
}

/** A session stays on its piece until that is delivered and a new request touches other files. */
function byContinuity(stretch: Trail, { turn, lead, hasMoved, isOnOwn }: Request, common: CommonNames): boolean {
  const signals = lead.flatMap((one) => signalOf(one) ?? []);
  const own = turn.files.filter((file) => !common.isFile(file));
  const same = own.filter((file) => stretch.files.has(file)).length;
  if (stretch.files.size === 0 || !signals.every(isWeak) || (signals.length > 0 && (same > 0 || !edits(turn))))
    return false;
  if (!edits(turn)) return turn.plan !== null;
  if (hasMoved && stretch.isDelivered) return true;
  if (same >= SAME_FILES * own.length) return false;
  const turnsAway = lead.some((one) => says(one, "new-topic"));
  if (!turnsAway && !isOnOwn && lead.every((one) => says(one, "go-ahead", "choice"))) return false;
  return stretch.isDelivered || turn.plan !== null || hasMoved || turnsAway;
}

function isOtherWork(stretch: Trail, lead: readonly WorkTurn[], turn: WorkTurn, common: CommonNames): boolean {
  const before = ownBranchOf(stretch, common);
  const now = workBranchOf(turn);
  const hasMoved = before !== undefined && (now ?? before) !== before && !lead.some((one) => did(one, "rename-branch"));
  const request = { turn, lead, before, hasMoved, isOnOwn: now !== undefined && !common.isBranch(now) };
  return byEvidence(stretch, request) ?? byContinuity(stretch, request, common);
}

const isTalk = (turn: WorkTurn): boolean =>
  !works(turn) && turn.steps.length + turn.subjects.length === 0 && !turn.plan;

/** Cuts the turns of one session into stretches. */
export function stretchesOf(turns: readonly WorkTurn[], common: CommonNames): Trail[] {
  let current = new Trail();
  let lead = [] as WorkTurn[];
  const stretches = [current];
  for (const turn of turns) {
    lead.push(turn);
    if (isTalk(turn)) continue;
    if (current.turns.length > 0 && isOtherWork(current, lead, turn, common)) {
      // The talk that a turn carries on is the start of its work.
      const start = lead.findLastIndex(({ carriesOn }) => !carriesOn);
      current.add(lead.splice(0, Math.max(0, start)));
      stretches.push((current = new Trail()));
    }
    current.add(lead);
    lead = [];
  }
  current.add(lead);
  return stretches.filter((stretch) => stretch.turns.length > 0);
}
