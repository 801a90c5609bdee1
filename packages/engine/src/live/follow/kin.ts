import { hash } from "../../base/text/hash.ts";
import type { Family } from "../../history/sessions/session-index.ts";

/** A family, with what a follower asks of each at every change worked out once. */
export interface Kin {
  readonly members: Family;
  readonly key: string;
  /** Changes whenever its facts or its place may have. */
  readonly revision: number;
  /** When any of them was last heard of. */
  readonly lastAt: number;
}

export const kinOf = (members: Family): Kin => ({
  members,
  key: `${members[0]?.harness} ${members[0]?.id}`,
  revision: hash(members.map(({ revision, project, checkout }) => `${revision} ${project} ${checkout}`).join()),
  lastAt: members.reduce((last, { lastAt }) => Math.max(last, lastAt ?? 0), 0),
});

export const revisionOfAll = (all: readonly Kin[]): number =>
  all.reduce((sum, { revision }) => (sum + revision) % 2 ** 52, 0);
