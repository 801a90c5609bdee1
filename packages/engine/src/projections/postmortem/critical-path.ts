// The chain of work that set a finish time. Each stretch of work remembers the one that it waited for.
import { sortedBy } from "../../base/collections.ts";
import type { PathLink, Postmortem, RunView } from "../documents/postmortem.ts";

export type Doing = Pick<PathLink, "who" | "what" | "session">;

export interface Stretch extends PathLink {
  readonly after: Stretch | undefined;
}

/** A wait shorter than this is only the time taken to notice, and counts with the work that follows. */
const NOTICE_MS = 1000;

export const byEngine = (what: string): Doing => ({ who: "engine", what, session: null });
export const byPerson = (what: string): Doing => ({ who: "person", what, session: null });

const isSame = (one: Doing, other: Doing): boolean => one.who === other.who && one.what === other.what;

/** Gives links from `start` to `end` with no gap and no overlap, even if the clock stepped backwards. */
export function pathTo(last: Stretch | undefined, start: number, end: number): PathLink[] {
  const chain: PathLink[] = [];
  for (let stretch = last; stretch; stretch = stretch.after) chain.push(stretch);
  const links: PathLink[] = [];
  let now = start;
  const reach = (time: number, { who, what, session }: Doing): void => {
    const to = Math.min(time, end);
    const previous = links.at(-1);
    if (to <= now) return;
    const link = { from: now, to, who, what, session };
    if (previous && isSame(previous, link)) links[links.length - 1] = { ...link, from: previous.from };
    else links.push(link);
    now = to;
  };
  const idle = byEngine("moving on");
  for (const stretch of chain.toReversed()) {
    if (stretch.from - now >= NOTICE_MS) reach(stretch.from, idle);
    if (stretch.session !== null || stretch.to - stretch.from >= NOTICE_MS) reach(stretch.to, stretch);
  }
  reach(end, end - now < NOTICE_MS ? (links.at(-1) ?? idle) : idle);
  return links;
}

/** What is under way, on lanes that each do one thing at a time. */
export class Underway {
  readonly #open = new Map<string, Omit<Stretch, "to">>();
  /** The stretch that ended last. */
  latest: Stretch | undefined;

  /** Ends what a lane was doing, unless that is what it is still `doing`. */
  end(lane: string, at: number, doing?: Doing): Stretch | undefined {
    const open = this.#open.get(lane);
    if (!open) return undefined;
    if (doing && isSame(open, doing)) return void this.#open.set(lane, { ...open, session: doing.session });
    this.#open.delete(lane);
    return (this.latest = { ...open, to: at });
  }

  begin(lane: string, at: number, doing: Doing | undefined, after: Stretch | undefined): void {
    if (doing && !this.#open.has(lane)) this.#open.set(lane, { ...doing, from: at, after });
  }

  /** A lane's stretch so far, for other work that it set going before it ended. */
  soFar(lane: string | undefined, at: number): Stretch | undefined {
    const open = this.#open.get(lane ?? "");
    return open && { ...open, to: at };
  }

  /** The unfinished stretch that has gone on longest, or else the last to end. */
  tip(at: number): Stretch | undefined {
    return this.soFar(this.lanes[0], at) ?? this.latest;
  }

  get lanes(): string[] {
    return [...this.#open.keys()];
  }
}

/** A run is its stays, and the waits for a person between them. Null if a stay has no times. */
export function pathOfRun({ startedAt, endedAt, stays }: RunView, { sessions }: Postmortem): PathLink[] | null {
  const ids = new Set(stays);
  const own = sessions.flatMap(({ id: session, stays: all }) =>
    all.flatMap((stay) => (ids.has(stay.id) ? { stay, session } : [])),
  );
  const links = own.flatMap(({ stay, session }): PathLink[] => {
    const { startedAt: from, endedAt: to, step, returned, rework } = stay;
    const what = returned ? `rework, sent back from ${returned.from}` : rework ? "rework" : "work";
    return from === null || to === null ? [] : [{ from, to, who: step ?? "(outside)", what, session }];
  });
  if (startedAt === null || endedAt === null || links.length < own.length) return null;
  let last: Stretch | undefined;
  for (const link of sortedBy(links, ({ from }) => [from])) {
    if (last && link.to <= last.to) continue;
    const wait = { ...byPerson(`before ${link.who}`), from: last?.to ?? startedAt, to: link.from, after: last };
    last = { ...link, after: wait };
  }
  return pathTo(last, startedAt, endedAt);
}

/** Adds the critical path to a post-mortem of one run, squad or plan, and says which questions stay open. */
export function withCriticalPath(postmortem: Postmortem, criticalPath: readonly PathLink[] | null): Postmortem {
  const { coverage, squads, runs, plans } = postmortem;
  if (squads.length + runs.length + plans.length === 0) return postmortem;
  const [squad] = squads;
  const open =
    squad && squad.source !== "journal"
      ? "Only a squad that Escouade ran shows what set its finish time, what coordination cost and who left their files."
      : !criticalPath
        ? "What set the finish time is not known, since some stays have no times."
        : squad?.coordination === null
          ? "What coordination cost is not known, since the cost of some turns is not."
          : [];
  return { ...postmortem, criticalPath, coverage: { ...coverage, unanswered: coverage.unanswered.concat(open) } };
}
