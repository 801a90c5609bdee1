// When each agent of a roster served. A roster has no times, so they come from the lines that name the agent.
import { groupBy, sortedBy } from "../../../base/collections.ts";
import type { RosterRow } from "../../../project-files/registry/roster-table.ts";
import { mentions, tellsDeparture } from "./phrases.ts";
import { INBOX, type LogEntry, TALLY } from "./timeline.ts";

/** `joins` and `leaves` are positions in the timeline. Its length stands for some time before the end. */
export interface Tenure {
  readonly row: RosterRow;
  readonly joins: number;
  /** Null unless the agent was retired. */
  readonly leaves: number | null;
  readonly predecessor: Tenure | undefined;
}

const said = ({ from, to, text }: LogEntry): string => `${from} ${to ?? ""} ${text}`;
const isDecision = ({ file }: LogEntry): boolean => file !== TALLY && file !== INBOX;

/** Whether a clause says that `who` left, and does not name it as the successor. */
function retires({ text }: LogEntry, who: string): boolean {
  return text.split(/[;.] /).some((clause) => {
    const before = clause.slice(0, clause.toLowerCase().indexOf(who.toLowerCase()));
    const isOther = /(?:\b(?:to|by|now|successor(?: id)?(?: is)?|told|notified|with)|→|->)[\s:(]*$/i.test(before);
    return (
      mentions(clause, who) &&
      !isOther &&
      !/\b(?:messaged|wrote|pinged|resumed)\b/i.test(before) &&
      tellsDeparture(clause)
    );
  });
}

function tenuresOfSeat(unsorted: readonly RosterRow[], timeline: readonly LogEntry[]): Tenure[] {
  const first = (after: number, holds: (entry: LogEntry) => boolean): number | undefined => {
    const index = timeline.findIndex((entry, position) => position > after && holds(entry));
    return index < 0 ? undefined : index;
  };
  const naming = (who: string): number | undefined => first(-1, (entry) => mentions(said(entry), who));
  const isEachVersioned = unsorted.every(({ version }) => version !== null);
  const isEachNamed = unsorted.every(({ id }) => naming(id) !== undefined);
  const rows = sortedBy(unsorted, ({ id, status, version }) => [
    isEachVersioned ? (version ?? 0) : 0,
    isEachNamed ? (naming(id) ?? 0) : 0,
    Number(status !== "retired"),
  ]);
  const tenures: Tenure[] = [];
  rows.forEach((row, index) => {
    const before = tenures.at(-1);
    const next = rows[index + 1];
    const predecessor = before?.leaves === null ? undefined : before;
    const named = naming(row.id);
    // An id may first be named long after its agent began, and a codename long before.
    const spawned = first(
      -1,
      (entry) => entry.at === timeline[named ?? -1]?.at && /\bspawn/i.test(entry.text) && mentions(entry.text, row.id),
    );
    const signs =
      spawned === undefined
        ? [named, before ? predecessor?.leaves : naming(row.name)]
        : [spawned, before ? undefined : first(-1, ({ from }) => mentions(from, row.name))];
    const joins = Math.max(before?.joins ?? 0, Math.min(timeline.length, ...signs.flatMap((sign) => sign ?? [])));
    const after = predecessor ? Math.max(joins, predecessor.leaves ?? joins) : -1;
    const successor = next && naming(next.id);
    const byName = (entry: LogEntry): boolean => {
      const version = Number(/(?:\bto|→|->) (?:\S+[ -])?v(\d+)\b/i.exec(entry.text)?.[1] ?? Number.POSITIVE_INFINITY);
      // A rotation to its own version is the one that brought it.
      const isEarlier = version <= (row.version ?? 0) || (predecessor && mentions(entry.text, predecessor.row.id));
      return isDecision(entry) && !isEarlier && retires(entry, row.name);
    };
    const leaves = (): number => {
      const ownId = first(after, (entry) => isDecision(entry) && retires(entry, row.id));
      const ownName = first(after, byName);
      // A codename that has been rotated before may still be spoken of for that.
      const surest = predecessor ? (ownId ?? ownName) : sortedBy([ownId ?? [], ownName ?? []].flat(), (at) => [at])[0];
      return surest ?? Math.max(joins, successor ?? timeline.length);
    };
    tenures.push({ row, joins, leaves: row.status === "retired" ? leaves() : null, predecessor });
  });
  return tenures;
}

/** Each codename's agents come oldest first, whatever the order of their rows. */
export function tenuresOf(rows: readonly RosterRow[], timeline: readonly LogEntry[]): Tenure[] {
  return [...groupBy(rows, ({ name }) => name).values()].flatMap((own) => tenuresOfSeat(own, timeline));
}
