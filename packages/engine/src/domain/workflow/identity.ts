// Whether two descriptions are of one workflow. Ids differ between programs, and change with the entry.
import { sortedBy } from "../../base/collections.ts";
import { doorKey } from "./graph.ts";
import type { Workflow } from "./schema.ts";

interface Identity {
  readonly id: string;
  readonly marks: readonly string[];
}

/** A workflow's marks are its doors, or its prompt, each with its repository. */
export function identityOf({ id, repo, doors, steps, promptLoop }: Workflow): Identity {
  const names = promptLoop ? [promptLoop.prompt] : (doors.length > 0 ? doors : steps).map(({ name }) => doorKey(name));
  return { id, marks: [...new Set(names)].sort().map((name) => `${repo}|${name}`) };
}

/** 2 for one id, 1 for the same marks, less for most of them, and 0 for another workflow. */
export function likeness(a: Identity, b: Identity): number {
  if (a.id === b.id) return 2;
  const own = new Set(a.marks);
  const shared = b.marks.filter((mark) => own.has(mark)).length;
  const fewer = Math.min(own.size, b.marks.length);
  const more = Math.max(own.size, b.marks.length);
  return shared * 2 > fewer && (shared > 1 || more === 1) ? shared / more : 0;
}

/** For each identity on the left, the index of the most alike on the right. No index is used twice. */
export function pair(left: readonly Identity[], right: readonly Identity[]): (number | undefined)[] {
  const candidates = left.flatMap((a, from) =>
    right.map((b, to) => ({ from, to, score: likeness(a, b) })).filter(({ score }) => score > 0),
  );
  const paired = left.map((): number | undefined => undefined);
  for (const { from, to } of sortedBy(candidates, ({ score }) => [-score]))
    if (paired[from] === undefined && !paired.includes(to)) paired[from] = to;
  return paired;
}
