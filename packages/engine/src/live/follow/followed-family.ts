import { hash } from "../../base/text/hash.ts";
import { familyKey } from "../../history/sessions/fold.ts";
import type { Family } from "../../history/sessions/session-index.ts";

/** A family, with the values that a follower needs at every change computed once. */
export interface FollowedFamily {
  readonly members: Family;
  readonly key: string;
  /** Changes whenever its facts or its place may have. */
  readonly revision: number;
  /** The time of the family's latest activity. */
  readonly lastAt: number;
}

export const followFamily = (members: Family): FollowedFamily => ({
  members,
  key: familyKey(members),
  revision: hash(members.map(({ revision, project, checkout }) => `${revision} ${project} ${checkout}`).join()),
  lastAt: members.reduce((last, { lastAt }) => Math.max(last, lastAt ?? 0), 0),
});

export const revisionOfAll = (all: readonly FollowedFamily[]): number =>
  all.reduce((sum, { revision }) => (sum + revision) % 2 ** 52, 0);
