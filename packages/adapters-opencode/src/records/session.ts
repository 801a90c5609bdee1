// A session's own record, which has the same shape in the JSON files and in hook payloads.

import type { JsonObject, Observed } from "@escouade/engine/adapter";
import { asObject, asText, asTime, excerpt, fingerprint } from "@escouade/engine/adapter";

const PLACEHOLDER_TITLE = /^(?:New|Child) session - \d{4}-/;

/** A tuple, since the position keeps one for every session. */
export type Spend = readonly [input: number, output: number, cacheRead: number, cacheWrite: number, cost: number];

export interface Session {
  readonly id: string;
  /** The session that launched this one as a sub-agent. A fork has none. */
  readonly launcher: string | undefined;
  readonly cwd: string | undefined;
  readonly repository: string | undefined;
  readonly title: string | undefined;
  readonly version: string | undefined;
  readonly created: number | undefined;
  readonly updated: number | undefined;
  /** From OpenCode 2: the session that it was forked from, its agent, and its totals without copies and children. */
  readonly origin?: string | undefined;
  readonly role?: string | undefined;
  readonly spent?: Spend | undefined;
}

export function sessionOf(id: string, record: JsonObject, worktree?: string): Session {
  const time = asObject(record.time);
  return {
    id,
    launcher: asText(record.parentID),
    cwd: asText(record.directory),
    // All folders outside a repository share one project, whose worktree is the root.
    repository: worktree === "/" ? undefined : worktree,
    title: asText(record.title),
    version: asText(record.version),
    created: asTime(time?.created),
    updated: asTime(time?.updated),
  };
}

export function sessionSeen({ id, cwd, repository, version, created }: Session): Observed<"session-seen"> {
  return { type: "session-seen", key: id, at: created ?? null, line: 0, cwd, repository, version: excerpt(version) };
}

export function sessionTitled(session: Session): Observed<"session-titled"> | undefined {
  const title = excerpt(session.title);
  if (title === undefined || session.launcher !== undefined || PLACEHOLDER_TITLE.test(title)) return undefined;
  const key = `${session.id}:${fingerprint(title)}`;
  return { type: "session-titled", key, at: session.updated ?? null, line: 0, title, by: "harness" };
}
