// Which turns of a project serve the same piece of work: each session is cut into stretches, and those are linked.
import { groupBy } from "../../base/collections.ts";
import { type CommonLists, type CommonNames, commonAmong, commonOf } from "./common.ts";
import { firstOf, Linker, openingOf } from "./linker.ts";
import { Partition } from "./partition.ts";
import { signalOf } from "./signals.ts";
import { stretchesOf } from "./stretches.ts";
import type { Trail } from "./trail.ts";
import type { WorkTurn } from "./turn.ts";

export function findPieces(
  turns: readonly WorkTurn[],
  known?: CommonLists,
): { partition: Partition; common: CommonNames } {
  const sessions = [...groupBy(turns, ({ session }) => session).values()];
  const cut = (common: CommonNames): Trail[] =>
    sessions.flatMap((own) => stretchesOf(own, common)).sort((one, other) => firstOf(one).rank - firstOf(other).rank);
  // A first cut that treats every branch as shared shows which branches really carry many pieces.
  const everyBranch = { ...commonOf({ branches: [], files: [] }), isBranch: () => true };
  const common = commonAmong(cut(everyBranch), (stretch) => !openingOf(stretch).some(signalOf), known);
  const linker = new Linker(common);
  for (const stretch of cut(common)) linker.link(stretch);
  const partition = new Partition();
  for (const piece of linker.pieces) partition.gather(piece.turns);
  return { partition, common };
}
