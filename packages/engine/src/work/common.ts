// The branches, files and documents that many pieces share, and that so tell none from another.
import { addTo } from "../merge/order.ts";
import type { Trail } from "./trail.ts";

export interface Common {
  isBranch(name: string): boolean;
  isFile(path: string): boolean;
}

const TRUNK = /^(?:main|master|trunk|dev|develop|development|staging|next)$/;
/** A branch on which this many unrelated things were made carries many pieces. */
const MAX_UNRELATED = 4;
const COMMON_FILE = { stretches: 4, share: 0.15 };
const BOOKKEEPING =
  /(?:^|\/)(?:changelog|readme|claude|agents|state|roadmap|todo|memory|package|.*[-.]lock|.*status)(?:\.\w+)?$/i;

/** What is known before the history has been looked at. */
export const CONVENTIONAL: Common = { isBranch: (name) => TRUNK.test(name), isFile: (path) => BOOKKEEPING.test(path) };

function unrelatedAmong(stretches: readonly Trail[], isCommon: Common["isFile"]): number {
  const seen = new Set<string>();
  return stretches.filter(({ files }) => {
    const own = [...files].filter((file) => !isCommon(file));
    const isNew = own.length > 0 && own.filter((file) => seen.has(file)).length * 2 < own.length;
    for (const file of own) seen.add(file);
    return isNew;
  }).length;
}

export function commonAmong(stretches: readonly Trail[], isNewWork: (stretch: Trail) => boolean): Common {
  const [counts, byBranch] = [new Map<string, number>(), new Map<string, Trail[]>()];
  const editing = stretches.filter(({ files }) => files.size > 0);
  for (const stretch of editing) {
    for (const file of stretch.files) counts.set(file, (counts.get(file) ?? 0) + 1);
    const branch = [...stretch.branches].at(-1);
    if (branch !== undefined && isNewWork(stretch)) addTo(byBranch, branch, stretch);
  }
  const many = Math.max(COMMON_FILE.stretches, COMMON_FILE.share * editing.length);
  const isFile = (path: string): boolean => (counts.get(path) ?? 0) > many || CONVENTIONAL.isFile(path);
  const shared = new Set(
    [...byBranch].flatMap(([name, own]) => (unrelatedAmong(own, isFile) >= MAX_UNRELATED ? name : [])),
  );
  return { isFile, isBranch: (name) => shared.has(name) || CONVENTIONAL.isBranch(name) };
}
