// All that a post-mortem needs of one session. It is plain JSON, so that it can be kept as a snapshot.
import type { Channel } from "../../harness/kit/contract.ts";
import type { Observed } from "../../harness/observation.ts";
import type { PriceList } from "../money/rates.ts";
import { described, type Session } from "../session/session.ts";
import type { WorkflowHistory } from "../workflow/history.ts";
import { pricingOf } from "./estimate.ts";
import { foldStays } from "./fold.ts";
import type { LedgerEntry } from "./ledger.ts";
import { type Stay, type StaySetting, withForwardSlashes } from "./stay.ts";
import type { TurnRecord } from "./turn-log.ts";
import type { Window } from "./window.ts";

export interface Track {
  readonly harness: string;
  readonly id: string;
  readonly title: string | null;
  /** The title may be a prompt's own words. */
  readonly isTitleQuoted: boolean;
  readonly parent: string | null;
  readonly branch: string | null;
  /** Where the session started, with forward slashes. */
  readonly folder: string | null;
  readonly teams: readonly { readonly name: string; readonly role: "lead" | "teammate" }[];
  readonly channels: readonly Channel[];
  /** The first and the last of its own facts' times. */
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  /** Whether any request has usage. Without one, tokens are unknown rather than zero. */
  readonly metered: boolean;
  /** Absent from tracks that come from a team's database. */
  readonly doubts?: Session["doubts"];
  readonly compactions: number;
  readonly stays: readonly Stay[];
  readonly turns: readonly TurnRecord[];
  /** Usage that is known only for the session as a whole. The costs of the stays that it covers are unknown. */
  readonly remainder: Stay | null;
  /** When the last sum over the whole session was written. */
  readonly summedUntil: number | null;
}

export const ledgerOf = ({ stays, remainder }: Track): LedgerEntry[] =>
  [...stays, ...(remainder ? [remainder] : [])].flatMap(({ ledger }) => ledger);

export interface TrackSetting extends Pick<StaySetting, "onFact" | "itemise"> {
  readonly prices: PriceList;
  readonly window: Window;
  workflowsOf(session: Session): WorkflowHistory;
}

/** A fork's estimate depends on its parent's total, so a family's sessions are tracked together. */
export function trackSessions(sessions: readonly Session[], setting: TrackSetting): Track[] {
  return sessions.map((session) => trackSession(session, parentAmong(sessions, session), setting));
}

export const parentAmong = (family: readonly Session[], { parent }: Session) => family.find(({ id }) => id === parent);

export function trackSession(session: Session, parent: Session | undefined, setting: TrackSetting): Track {
  const { facts } = session;
  const pricing = pricingOf(session, parent, setting.prices);
  const cwd = described(facts, "cwd");
  const folder = cwd === undefined ? null : withForwardSlashes(cwd);
  const staySetting = { ...setting, pricing, folder, sourceOf: session.sourceOf };
  const folded = foldStays(session, setting.workflowsOf(session), staySetting);

  let first = Number.POSITIVE_INFINITY;
  let last = Number.NEGATIVE_INFINITY;
  let title: Observed<"session-titled"> | undefined;
  const led = new Set<string>();
  for (const fact of facts) {
    if (fact.type === "work-started" && fact.team) led.add(fact.team);
    if (fact.type === "session-titled" && (fact.by === "person" || title?.by !== "person")) title = fact;
    // A fork is first seen in the lines that it copied, at their time.
    if (fact.at === null || (fact.type === "session-seen" && folded.stays.length > 0)) continue;
    first = Math.min(first, fact.at);
    last = Math.max(last, fact.at);
  }
  const joined = described(facts, "name") && described(facts, "team");
  return {
    harness: session.harness,
    id: session.id,
    title: title?.title ?? null,
    isTitleQuoted: title?.quoted ?? false,
    parent: session.parent,
    branch: described(facts, "branch") ?? null,
    folder,
    teams:
      joined && led.size === 0
        ? [{ name: joined, role: "teammate" }]
        : Array.from(led, (name) => ({ name, role: "lead" })),
    channels: session.channels,
    doubts: session.doubts,
    startedAt: first <= last ? first : null,
    endedAt: first <= last ? last : null,
    metered: facts.some(({ type }) => type === "request-made"),
    compactions: facts.filter(({ type, agent }) => type === "context-compacted" && agent === undefined).length,
    ...folded,
  };
}
