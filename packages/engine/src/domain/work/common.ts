// The branches, files and documents that many pieces share, and that therefore do not tell pieces apart.
import { addTo } from "../../base/collections.ts";
import type { Trail } from "./trail.ts";

/** What a history has shown to be shared, beyond what is so by convention. */
export interface CommonLists {
  readonly branches: readonly string[];
  readonly files: readonly string[];
}

export interface CommonNames {
  readonly shared: CommonLists;
  isBranch(name: string): boolean;
  isFile(path: string): boolean;
}

const TRUNK = /^(?:main|master|trunk|dev|develop|development|staging|next)$/;
/** A branch with this many unrelated stretches carries many pieces. */
const MAX_UNRELATED = 4;
const COMMON_FILE = { stretches: 4, share: 0.08 };
const BOOKKEEPING =
  /(?:^|\/)(?:changelog|readme|claude|agents|state|roadmap|todo|memory|package|.*[-.](?:lock|log)|.*status)(?:\.\w+)?$/i;

export const isProse = (path: string): boolean => /\.(?:mdx?|markdown|txt)$/i.test(path);

export const isTrunk = (branch: string | null | undefined): boolean => TRUNK.test(branch ?? "");

export const isBookkeeping = (path: string): boolean => BOOKKEEPING.test(path);

export function commonOf(shared: CommonLists): CommonNames {
  const branches = new Set(shared.branches);
  const files = new Set(shared.files);
  return {
    shared,
    isBranch: (name) => branches.has(name) || isTrunk(name),
    isFile: (path) => files.has(path) || isBookkeeping(path),
  };
}

/** On a piece's own branch, most stretches repair it or go on with its files. */
function carriesMany(
  stretches: readonly Trail[],
  isCommon: CommonNames["isFile"],
  isNewWork: (stretch: Trail) => boolean,
): boolean {
  const seen = new Set<string>();
  const unrelated = stretches.filter((stretch) => {
    const own = [...stretch.files].filter((file) => !isCommon(file));
    const isNew = own.length > 0 && own.filter((file) => seen.has(file)).length * 2 < own.length;
    for (const file of own) seen.add(file);
    // The stages of one piece each write documents of their own.
    return isNew && isNewWork(stretch) && !(stretch.turns[0]?.command && own.every(isProse));
  }).length;
  return unrelated >= MAX_UNRELATED && (unrelated * 2 > stretches.length || unrelated >= 3 * MAX_UNRELATED);
}

export function commonAmong(
  stretches: readonly Trail[],
  isNewWork: (stretch: Trail) => boolean,
  known?: CommonLists,
): CommonNames {
  const counts = new Map<string, number>();
  const byBranch = new Map<string, Trail[]>();
  const editing = stretches.filter(({ files }) => files.size > 0);
  for (const stretch of editing) {
    for (const file of stretch.files) counts.set(file, (counts.get(file) ?? 0) + 1);
    const branch = [...stretch.branches].at(-1);
    if (branch !== undefined) addTo(byBranch, branch, stretch);
  }
  const many = Math.max(COMMON_FILE.stretches, COMMON_FILE.share * editing.length);
  const files = known?.files ?? [...counts].flatMap(([file, count]) => (count > many ? file : []));
  const { isFile } = commonOf({ branches: [], files });
  const branches = [...byBranch].flatMap(([name, own]) => (carriesMany(own, isFile, isNewWork) ? name : []));
  return commonOf({ files, branches: [...branches, ...(known?.branches ?? [])] });
}
