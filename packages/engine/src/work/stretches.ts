// Cuts a session where it turns to another piece of work.
import type { Common } from "./common.ts";
import { doorLeads } from "./doors.ts";
import { signalOf } from "./signals.ts";
import { compareSubjects } from "./subjects.ts";
import { Trail } from "./trail.ts";
import { edits, says, type Turn, workBranchOf, works } from "./turn.ts";

export const ownBranchOf = ({ branches }: Trail, common: Common): string | undefined =>
  [...branches].findLast((name) => !common.isBranch(name));

/** A prompt that can only be about what came before it. */
const looksBack = (turn: Turn): boolean =>
  !says(turn, "new-topic") && (signalOf(turn) !== undefined || says(turn, "go-ahead", "choice"));

/** `talk` are the turns since the last one that did any work, which led up to this one. */
function isOtherWork(stretch: Trail, talk: readonly Turn[], turn: Turn, common: Common): boolean {
  const subjects = compareSubjects(
    stretch.subjects,
    turn.subjects.filter(({ kind }) => kind !== "plan"),
  );
  const door = doorLeads(stretch, turn);
  if (subjects === "same") return false;
  if (door === "elsewhere") return true;
  const [before, now] = [ownBranchOf(stretch, common), workBranchOf(turn)];
  const isOnOwn = now !== undefined && !common.isBranch(now);
  const isRenamed = [...talk, turn].some(({ acts }) => acts.some(({ kind }) => kind === "rename-branch"));
  if (isOnOwn && now === before) return false;
  if (subjects === "other" && (door !== undefined || stretch.files.size > 0)) return true;
  if (now !== undefined && before !== undefined && !isRenamed && edits(turn) && stretch.isDelivered) return true;
  if (door === "on" || !edits(turn) || stretch.files.size === 0) return false;
  const own = turn.files.filter((file) => !common.isFile(file));
  if (own.length === 0 || own.filter((file) => stretch.files.has(file)).length * 2 >= own.length) return false;
  const isAsked = [...talk, turn].some((one) => !looksBack(one)) && ![...talk, turn].some(signalOf);
  return isAsked && (stretch.isDelivered || turn.plan !== null || (isOnOwn && before !== undefined && !isRenamed));
}

export function stretchesOf(turns: readonly Turn[], common: Common): Trail[] {
  const stretches = [new Trail()];
  let talk: Turn[] = [];
  const current = (): Trail => stretches.at(-1) as Trail;
  const keep = (some: readonly Turn[]): void => some.forEach((turn) => void current().add(turn));
  for (const turn of turns) {
    if (!works(turn) && turn.steps.length === 0 && turn.subjects.length === 0) {
      talk.push(turn);
      continue;
    }
    if (current().turns.length > 0 && isOtherWork(current(), talk, turn, common)) {
      // The talk that a turn carries on is the start of its work.
      const all = [...talk, turn];
      const start = Math.max(
        0,
        all.findLastIndex(({ carriesOn }) => !carriesOn),
      );
      keep(talk.splice(0, start));
      stretches.push(new Trail());
    }
    keep([...talk, turn]);
    talk = [];
  }
  keep(talk);
  return stretches.filter((stretch) => stretch.turns.length > 0);
}
