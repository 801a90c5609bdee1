// Replays a harness's own team as squad events. Only its task list says what it was meant to do.
import { posix } from "node:path";
import { groupBy, sortedBy } from "../../base/collections.ts";
import { exactCost, type PriceList } from "../../domain/money/rates.ts";
import { described } from "../../domain/session/session.ts";
import { openingOf, standInId, taskCalled, teammateCalled } from "../../domain/squad/stand-ins.ts";
import { holderOf, isServing, LEAD, type SquadMember, type TaskState } from "../../domain/squad/state.ts";
import { withForwardSlashes } from "../../domain/stay/stay.ts";
import type { Observation, Observed } from "../../harness/observation.ts";
import { roundUsd } from "../../projections/postmortem/spend.ts";
import { type Evidence, SquadPlayer, type SquadReplay } from "../../projections/squad/findings.ts";

export interface TeamSession {
  readonly id: string;
  readonly isLead: boolean;
  readonly facts: readonly Observation[];
  fileOf(fact: Observation): string;
}

interface Team {
  readonly id: string;
  readonly name: string;
  readonly project: string | null;
  readonly sessions: readonly TeamSession[];
}

interface TeamAction extends Evidence {
  readonly at: number;
  /** A teammate's name, or the lead. */
  readonly by: string;
  readonly fact: Observation;
  readonly session: TeamSession;
}

function actionsIn(session: TeamSession): TeamAction[] {
  const names = new Map<string | undefined, string | undefined>([
    [undefined, session.isLead ? LEAD : described(session.facts, "name")],
    ...session.facts.flatMap((fact) => (fact.type === "subagent-started" ? [[fact.agent, fact.name] as const] : [])),
  ]);
  return session.facts.flatMap((fact) => {
    // An ordinary sub-agent has no name, and is no part of the team.
    const by = names.get(fact.agent);
    if (by === undefined || fact.at === null) return [];
    return { at: fact.at, by, fact, session, file: session.fileOf(fact), line: fact.line };
  });
}

/** A session can lead one team after another. Each team gets what was done since the one before it ended. */
function actionsOf({ name, sessions }: Team): TeamAction[] {
  const all = sortedBy(sessions.flatMap(actionsIn), ({ at }) => [at]);
  const spawns = all.flatMap(({ fact }, index) => (fact.type === "work-started" && fact.team === name ? [index] : []));
  const isEdge = ({ fact }: TeamAction): boolean =>
    fact.type === "team-ended" || (fact.type === "work-started" && (fact.team ?? name) !== name);
  const from = all.slice(0, spawns[0] ?? 0).findLastIndex(isEdge) + 1;
  const to = all.findIndex((action, index) => index > (spawns.at(-1) ?? all.length) && isEdge(action));
  return all.slice(from, to < 0 ? undefined : to + Number(all[to]?.fact.type === "team-ended"));
}

const CONCERNS_TEAM = /^(?:message-sent|task-updated|teammate-left|team-ended)$/;
const isTeamwork = ({ by, fact }: TeamAction): boolean =>
  by !== LEAD || CONCERNS_TEAM.test(fact.type) || (fact.type === "work-started" && fact.team !== undefined);

class TeamReplayer {
  readonly #player: SquadPlayer;
  readonly #checkout: string;
  /** A file with one writer can break no rule, and comparing every file with every other is slow. */
  readonly #contested: ReadonlySet<string>;
  readonly #dropped = new Set<string>();
  readonly #byName: ReadonlyMap<string, readonly TeamAction[]>;
  readonly #prices: PriceList;

  constructor(team: Team, actions: readonly TeamAction[], prices: PriceList) {
    const [first] = team.sessions;
    this.#player = new SquadPlayer(openingOf({ id: team.id, name: team.name, at: actions[0]?.at ?? 0 }));
    this.#checkout = withForwardSlashes(described(first?.facts ?? [], "cwd") ?? "/");
    this.#byName = groupBy(actions, ({ by }) => by);
    this.#prices = prices;
    const writes = actions.flatMap(({ by, fact }) => (fact.type === "file-written" && by !== LEAD ? { by, fact } : []));
    this.#contested = new Set(
      [...groupBy(writes, ({ fact }) => fact.path)].flatMap(([path, own]) =>
        own.some(({ by }) => by !== own[0]?.by) ? path : [],
      ),
    );
  }

  replay(team: Team, actions: readonly TeamAction[]): SquadReplay {
    for (const action of actions) this.#play(action);
    const members = [...this.#player.squad.members.values()];
    const last = actions.findLast(({ fact }) => fact.type === "team-ended" || fact.type === "teammate-left");
    const end = actions.at(-1)?.at ?? 0;
    for (const member of members) this.#measure(member, end);
    if (last && (last.fact.type === "team-ended" || !members.some(isServing))) this.#dissolve(end, last);
    const replay = this.#player.close({ source: "team", project: team.project, folder: null });
    const tasks = replay.view.tasks.filter(({ id }) => !this.#dropped.has(id));
    const roster = replay.view.roster.map((member) => ({ ...member, charter: null }));
    return { ...replay, view: { ...replay.view, tasks, roster, sessions: team.sessions.map(({ id }) => id) } };
  }

  #play(action: TeamAction): void {
    const { at, by, fact } = action;
    // The lead's transcript, which shows the spawn, may be gone.
    if (by !== LEAD && !this.#player.squad.seats.get(by)?.members.length) this.#enlist(at, by);
    if (fact.type === "work-started" && fact.team && fact.child) this.#spawn(action, fact.child);
    else if (fact.type === "message-sent" && fact.kind === undefined) this.#send(action, fact.to);
    else if (fact.type === "file-written" && by !== LEAD && this.#contested.has(fact.path))
      this.#write(action, fact.path);
    else if (fact.type === "task-updated") this.#update(action, fact);
    else if (fact.type === "teammate-left") this.#retire(at, fact.name);
    else if (fact.type === "request-made" && by !== LEAD) this.#player.beginRun(at);
  }

  #holder(name: string): SquadMember | undefined {
    return holderOf(this.#player.squad.seats.get(name));
  }

  #spawn({ at, fact, session }: TeamAction, name: string): void {
    const launch = session.facts.find(({ type, key }) => type === "subagent-launched" && key === fact.key);
    // A teammate can be at work before its lead is told that it has started.
    if (this.#holder(name)) return;
    this.#enlist(at, name, launch?.type === "subagent-launched" ? launch.role : undefined);
  }

  #enlist(at: number, name: string, role?: string): void {
    const player = this.#player;
    const own = this.#byName.get(name)?.filter((action) => action.at >= at) ?? [];
    const [model = null] = own.flatMap(({ fact }) => (fact.type === "request-made" ? [fact.model] : []));
    const [stated] = own.flatMap(({ fact }) => (fact.type === "subagent-started" && fact.role) || []);
    const generation = (player.squad.seats.get(name)?.members.length ?? 0) + 1;
    const agent = standInId(name, generation);
    if (generation === 1)
      player.play(at, { type: "teammate-added", teammate: teammateCalled(name, role ?? stated, model) });
    else {
      player.play(at, { type: "rotation-begun", name, reason: "spawned again", tier: "flash", asksHandoff: false });
      // A respawned teammate's new prompt counts as a new charter.
      player.play(at, { type: "charter-written", name, version: generation, text: "", by: "lead" });
    }
    player.play(at, { type: "agent-enlisted", agent, name, kind: "teammate", subject: null });
    const session = own[0]?.session;
    player.play(at, { type: "agent-joined", agent, session: session && !session.isLead ? session.id : "" });
    if (generation > 1) player.play(at, { type: "rotation-completed", name });
  }

  #retire(at: number, name: string): void {
    const agent = this.#holder(name)?.id;
    if (agent === undefined) return;
    this.#player.play(at, { type: "agent-dismissed", agent, as: "stopped", note: null });
    this.#player.play(at, { type: "ownership-set", name, owns: [] });
  }

  #send(action: TeamAction, to: string): void {
    const { at, by, fact } = action;
    const toAgent = this.#player.squad.seats.get(to)?.members.at(-1)?.id ?? null;
    this.#player.play(
      at,
      { type: "message-sent", message: fact.key, from: by, fromAgent: null, to, toAgent, text: "", kind: "note" },
      action,
    );
  }

  /** A team declares no ownership, so a teammate owns what it has written, for as long as it serves. */
  #write(action: TeamAction, path: string): void {
    const inside = posix.relative(this.#checkout, withForwardSlashes(path));
    const glob = inside.replace(/[*?{}\\]/g, "\\$&");
    const owns = this.#player.squad.seats.get(action.by)?.teammate.owns ?? [];
    if (inside.startsWith("../") || owns.includes(glob) || !this.#holder(action.by)) return;
    this.#player.play(action.at, { type: "ownership-set", name: action.by, owns: [glob, ...owns] }, action);
  }

  #update(action: TeamAction, { task: id, title, details, owner, status, refusal }: Observed<"task-updated">): void {
    const player = this.#player;
    const { at, by } = action;
    const before = player.squad.tasks.get(id)?.task ?? taskCalled(id);
    const claimant = status !== undefined && status !== "dropped" && status !== "open" ? by : null;
    const task = {
      ...before,
      title: title ?? before.title,
      details: details ?? before.details,
      owner: owner ?? before.owner ?? claimant,
    };
    if (status === "open" || JSON.stringify(task) !== JSON.stringify(player.squad.tasks.get(id)?.task))
      player.play(at, { type: "task-planned", task });
    if (status === "dropped") this.#dropped.add(id);
    const agent = this.#holder(by)?.id;
    if (agent !== undefined && (status === "started" || status === "completed"))
      player.play(at, { type: "turn-asked", agent, purpose: "work", subject: id, text: "", messages: [] }, action);
    if (status !== "completed") return;
    if (refusal === undefined) player.play(at, { type: "task-completed", task: id });
    else if (agent !== undefined) player.play(at, { type: "strike-recorded", task: id, reason: refusal });
  }

  #measure({ id, name, enlistedAt }: SquadMember, at: number): void {
    const next = this.#player.squad.seats.get(name)?.members.find(({ predecessor }) => predecessor === id);
    const costs = (this.#byName.get(name) ?? []).flatMap((action) =>
      action.fact.type === "request-made" && action.at >= enlistedAt && (!next || action.at < next.enlistedAt)
        ? (exactCost(this.#prices, action.fact) ?? Number.NaN)
        : [],
    );
    const sum = costs.reduce((total, cost) => total + cost, 0);
    const costUsd = costs.length === 0 || Number.isNaN(sum) ? null : roundUsd(sum);
    const unknown = { contextTokens: null, compactions: 0, violations: [], isPaused: false };
    this.#player.play(at, { type: "agent-measured", agent: id, costUsd, ...unknown });
  }

  #dissolve(at: number, evidence: Evidence): void {
    const player = this.#player;
    // What the lead took for itself may well come after the team.
    const isDue = ({ task }: TaskState): boolean =>
      !this.#dropped.has(task.id) && player.squad.seats.has(task.owner ?? "");
    const due = [...player.squad.tasks.values()].filter(isDue);
    player.verify(
      at,
      due.map(({ task, status }) => ({ text: task.title || task.id, isMet: status === "completed" })),
    );
    player.play(at, { type: "dissolve-begun", aborted: false, reason: null }, evidence);
    for (const name of player.squad.seats.keys()) this.#retire(at, name);
    player.play(at, { type: "squad-archived" });
  }
}

export function replayTeam(team: Team, prices: PriceList): SquadReplay {
  const actions = actionsOf(team).filter(isTeamwork);
  return new TeamReplayer(team, actions, prices).replay(team, actions);
}
