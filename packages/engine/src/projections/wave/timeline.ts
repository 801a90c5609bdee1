// A plan's run, with what its state forgets: when each thing happened, how often, and who strayed.

import { addTo, sortedBy } from "../../base/collections.ts";
import { plural } from "../../base/text/plural.ts";
import type { PlanEvent, PlanOpening } from "../../domain/wave/events.ts";
import { straysIn } from "../../domain/wave/ownership.ts";
import { evolve, openPlanRun, type PlanRun } from "../../domain/wave/plan-run.ts";
import { SCAFFOLDING } from "../../domain/wave/state.ts";
import { listOf, waveName } from "../../domain/wave/words.ts";
import type { Evidence, Finding } from "../documents/finding.ts";
import type { CommandView, WaveAgentView, WaveView } from "../documents/plan.ts";
import { finding } from "../postmortem/findings.ts";
import { PlanPath } from "./critical-path.ts";
import type { PlanReplay } from "./postmortem.ts";
import { type PlanStatus, planStatusOf } from "./status.ts";

/** One agent is blamed once it worked alone for this long, and for this share of its wave's working time. */
const HELD_MS = 300_000;
const HELD_SHARE = 0.5;

interface Entry {
  readonly event: PlanEvent;
  readonly line: number;
}

interface Trespass {
  readonly seat: string;
  readonly isInCheckout: boolean;
  readonly session: string | null;
  readonly paths: Set<string>;
  readonly evidence: Evidence[];
}

const isCompleteReport = ({ event }: Entry): boolean =>
  event.type === "report-filed" && event.report.status === "complete";

export class PlanTimeline {
  readonly run: PlanRun;
  readonly #stream: string;
  readonly #path: PlanPath;
  readonly #bySeat = new Map<string, Entry[]>();
  readonly #byWave = new Map<number | null, Entry[]>();
  readonly #sessions = new Map<string, string[]>();
  readonly #trespasses = new Map<string, Trespass>();
  #line = 1;

  constructor(stream: string, opening: PlanOpening) {
    this.#stream = stream;
    this.run = openPlanRun(opening);
    this.#path = new PlanPath(this.run);
  }

  enter(event: PlanEvent): void {
    const run = this.run;
    const entry = { event, line: ++this.#line };
    evolve(this.run, event);
    this.#path.enter(event);
    addTo(this.#byWave, run.wave, entry);
    if ("seat" in event && event.seat !== null) addTo(this.#bySeat, event.seat, entry);
    if (event.type === "seat-joined") addTo(this.#sessions, event.agent, event.session);
    if (event.type === "seat-answered") this.#note(run.members.get(event.agent)?.seat, true, event.trespasses, entry);
    if (event.type !== "seat-inspected") return;
    const seat = run.seats.get(event.seat);
    if (seat) this.#note(seat.id, false, straysIn(run, seat, event.inspection), entry);
  }

  close(): PlanReplay {
    const { opening, members } = this.run;
    const { id, name, title, outcome, startedAt, needs, costUsd, ...status } = planStatusOf(this.run);
    const waves = status.waves.map((wave) => this.#waveView(wave));
    const sessions = [...new Set([...this.#sessions.values()].flat())];
    const { elapsedMs, links } = this.#path;
    const { project } = opening;
    return {
      view: { id, name, title, project, outcome, startedAt, elapsedMs, waves, needs, sessions, costUsd },
      members: Array.from(members.values(), (member) => ({
        seat: member.seat,
        sessions: [...new Set(this.#sessions.get(member.id))],
        costUsd: member.costUsd,
      })),
      findings: [
        ...Array.from(this.#trespasses.values(), (trespass) => this.#wroteOutside(trespass)),
        ...waves.flatMap((wave) => this.#barrierHeld(wave)),
      ],
      path: links,
    };
  }

  #evidence({ event, line }: Entry, what: string): Evidence {
    return { file: this.#stream, line, at: event.at, what };
  }

  #note(seat: string | undefined, isInCheckout: boolean, paths: readonly string[], entry: Entry): void {
    if (seat === undefined) return;
    const key = `${isInCheckout} ${seat}`;
    const session = this.run.seats.get(seat)?.member?.session ?? null;
    const trespass = this.#trespasses.get(key) ?? { seat, isInCheckout, session, paths: new Set(), evidence: [] };
    const fresh = paths.filter((path) => !trespass.paths.has(path));
    if (fresh.length === 0) return;
    for (const path of fresh) trespass.paths.add(path);
    const what = `${isInCheckout ? "Its turn" : "Its branch"} had changed ${listOf(fresh)}.`;
    trespass.evidence.push(this.#evidence(entry, what));
    this.#trespasses.set(key, trespass);
  }

  #wroteOutside({ seat, isInCheckout, session, paths, evidence }: Trespass): Finding {
    const files = listOf([...paths]);
    const { line = 0, at = null } = evidence[0] ?? {};
    const mended = this.#bySeat.get(seat)?.find((entry) => entry.line > line && isCompleteReport(entry));
    return finding({
      kind: "wrote-outside",
      message: isInCheckout
        ? `${seat} wrote in your checkout, outside its worktree: ${files}.`
        : `${seat} changed ${plural(paths.size, "file")} that it does not own: ${files}.`,
      action: isInCheckout
        ? `Look at those files with \`git status\`, and keep absolute paths out of ${seat}'s task.`
        : `Give ${seat} those files in the plan, or say in its task who owns them.`,
      evidence,
      costMs: mended && at !== null ? Math.max(0, mended.event.at - at) : null,
      session,
      plan: this.run.opening.id,
    });
  }

  #barrierHeld({ number, barrier, agents }: WaveView): Finding[] {
    if (!barrier) return [];
    const { agent } = barrier;
    const wave = number ?? SCAFFOLDING;
    const aloneMs = this.#path.aloneMs.get(agent) ?? 0;
    const workedMs = this.#path.workedMs.get(wave) ?? 0;
    if (aloneMs < HELD_MS || aloneMs < HELD_SHARE * workedMs) return [];
    const reports = agents.flatMap(({ id }) => {
      const report = this.#bySeat.get(id)?.findLast(isCompleteReport);
      return report ? this.#evidence(report, `${id} reported.`) : [];
    });
    const held = finding({
      kind: "barrier-held",
      message: `${agent} kept ${plural(agents.length - 1, "other agent")} waiting for ${Math.round((100 * aloneMs) / workedMs)}% of the work on ${waveName(wave)}.`,
      action: `Split ${agent}'s task, or move a part of it to an agent that finished early.`,
      evidence: sortedBy(reports, ({ line }) => [-line]),
      costMs: aloneMs,
      session: agents.find(({ id }) => id === agent)?.sessions.at(-1) ?? null,
      plan: this.run.opening.id,
    });
    return [held];
  }

  #waveView({ number, status, agents: planned }: PlanStatus["waves"][number]): WaveView {
    const events = (this.#byWave.get(number ?? SCAFFOLDING) ?? []).map(({ event }) => event);
    const agents = planned.map((agent) => this.#agentView(agent));
    const isDone = agents.every((one) => one.reportedAt !== null && ["reported", "merged"].includes(one.status));
    const [last, before] = isDone ? sortedBy(agents, ({ reportedAt }) => [-(reportedAt ?? 0)]) : [];
    return {
      number,
      status,
      startedAt: events.find(({ type }) => type === "wave-begun")?.at ?? null,
      verifiedAt: events.findLast(({ type }) => type === "wave-verified")?.at ?? null,
      barrier: last && before ? { agent: last.id, heldMs: (last.reportedAt ?? 0) - (before.reportedAt ?? 0) } : null,
      agents,
      commands: events.flatMap((event): CommandView[] =>
        event.type === "command-ran"
          ? [{ kind: event.kind, command: event.command, passed: event.passed, endedAt: event.at, ms: event.ms }]
          : [],
      ),
    };
  }

  #agentView(agent: PlanStatus["waves"][number]["agents"][number]): WaveAgentView {
    const { id, role, status, files, commit, costUsd } = agent;
    const entries = this.#bySeat.get(id) ?? [];
    const all = (type: PlanEvent["type"]): PlanEvent[] =>
      entries.flatMap(({ event }) => (event.type === type ? event : []));
    const holders = entries.flatMap(({ event }) => (event.type === "seat-filled" ? event : []));
    const { harness, model } = holders.at(-1) ?? agent;
    return {
      id,
      role,
      status,
      harness,
      model,
      files,
      sessions: [...new Set(holders.flatMap((holder) => this.#sessions.get(holder.agent) ?? []))],
      startedAt: holders[0]?.at ?? null,
      reportedAt: entries.findLast(isCompleteReport)?.event.at ?? null,
      sendBacks: all("seat-sent-back").length,
      retries: all("seat-retried").length,
      reds: all("branch-blamed").length,
      commit,
      costUsd,
    };
  }
}
