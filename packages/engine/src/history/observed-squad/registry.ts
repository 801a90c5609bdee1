// Replays a registry that a model kept by hand, as squad events.

import { groupBy } from "../../base/collections.ts";
import { digest } from "../../base/text/hash.ts";
import { DEFAULT_MESSAGES, isStandIn, openingOf, taskCalled, teammateCalled } from "../../domain/squad/stand-ins.ts";
import { holderOf, isServing, LEAD } from "../../domain/squad/state.ts";
import type { RosterRow } from "../../project-files/registry/roster-table.ts";
import { pointsUnder } from "../../project-files/registry/sections.ts";
import type { SquadView } from "../../projections/documents/squad.ts";
import { Hearing, type SquadReplay } from "../../projections/squad/findings.ts";
import { Attempts } from "./attempts.ts";
import { Owners } from "./owners.ts";
import { isLead, type KeptRegistry, MISSION, Papers, REPORT, ROSTER, rowsNamedBy } from "./papers.ts";
import { mentions, strikeIn, tellsAbort, tellsDissolve } from "./phrases.ts";
import { type Service, servicesOf } from "./service.ts";
import { type Entry, INBOX, LOG, TALLY } from "./timeline.ts";

const ROTATING = /^(?:state: )?rotating ([\w-]+)(?:.*? [—–-]+ (.*))?/i;
const WAKES = /\b(?:messaged|resumed|pinged|DM['’]?e?d|(?:sent|SendMessage)\b[^;]{0,30}? to) (\S+(?: \(\S+\))?)/i;

/** The kinds that the budget lets through to the lead. A teammate past it is asked for a status file, and names it. */
function kindOf(text: string): "note" | "blocker" | "report" {
  if (/(?<!\b(?:no|not|longer) )\bblock(?:er|ed)\b/i.test(text)) return "blocker";
  return /^report:|-status\.md\b/i.test(text) ? "report" : "note";
}

const criteriaOf = ({ mission }: Papers): SquadView["criteria"] =>
  mission.criteria.map(({ text, criterion, isChecked }, index) => ({
    id: `E${index + 1}`,
    text: /^(?:check|review):/.test(text) ? criterion.text : text,
    met: isChecked,
  }));

class RegistryHearing {
  readonly #papers: Papers;
  readonly #hearing: Hearing;
  readonly #attempts: Attempts;
  readonly #owners: Owners;
  readonly #services: readonly Service[];

  constructor(papers: Papers, fallbackName: string) {
    const { registry, name, tasks, timeline, roster } = papers;
    this.#papers = papers;
    this.#hearing = new Hearing(
      openingOf({
        id: digest(registry.folder),
        name: name ?? fallbackName,
        at: timeline[0]?.at ?? 0,
        tasks: tasks.map(({ id, title, owner }) => taskCalled(id, title, owner)),
      }),
    );
    this.#attempts = new Attempts(this.#hearing, papers);
    this.#owners = new Owners(this.#hearing, papers);
    this.#services = servicesOf(roster, timeline);
  }

  hear(): SquadReplay {
    const { timeline, registry, warnings } = this.#papers;
    const start = timeline[0]?.at ?? 0;
    const end = timeline.at(-1)?.at ?? 0;
    const joining = groupBy(this.#services, ({ joins }) => joins);
    const leaving = groupBy(this.#services, ({ leaves }) => leaves);
    // `mission.md` has only the last budget, which says nothing of the time before it was amended.
    const amended = this.#papers.log.findLast(({ text }) => /^mission amended\b/i.test(text));
    const messages = this.#papers.mission.budget?.messages ?? DEFAULT_MESSAGES;
    this.#hearing.amend(start, { budget: { usd: null, messages: amended ? Number.POSITIVE_INFINITY : messages } });
    for (let position = 0; position <= timeline.length; position++) {
      const entry = timeline[position];
      const at = entry?.at ?? end;
      for (const service of joining.get(position) ?? []) this.#join(at, service);
      for (const service of leaving.get(position) ?? []) this.#leave(at, service, entry);
      if (entry) this.#hearEntry(entry);
      if (amended && entry === amended) this.#hearing.amend(at, { budget: { usd: null, messages } });
      if (timeline[position + 1]?.at !== at) this.#owners.settle(at);
    }
    this.#conclude(end);
    const { project, folder } = registry;
    const heard = this.#hearing.close({ source: "registry", project, folder }, warnings);
    return { ...heard, view: this.#asWritten(heard.view) };
  }

  #join(at: number, { row: { id: agent, name }, row, predecessor }: Service): void {
    const hearing = this.#hearing;
    if (!hearing.squad.seats.has(name)) hearing.play(at, { type: "teammate-added", teammate: teammateCalled(name) });
    if (predecessor) this.#beginRotation(at, name, this.#reasonFor(predecessor));
    // A successor is a change of teammate even if it was given the old charter, so versions go by generation here.
    const version = (hearing.squad.seats.get(name)?.members.length ?? 0) + 1;
    hearing.play(at, { type: "charter-written", name, version, text: "", by: "forge" });
    hearing.play(at, { type: "agent-enlisted", agent, name, kind: "teammate", subject: null });
    hearing.play(at, { type: "agent-joined", agent, session: "" });
    this.#owners.join(row);
    if (predecessor && hearing.squad.members.get(predecessor.row.id)?.status === "retired")
      hearing.play(at, { type: "rotation-completed", name });
  }

  #reasonFor({ leaves, row }: Service): string {
    const told = this.#papers.timeline[leaves ?? -1];
    return (told?.file === LOG ? told.text : row.note) ?? "";
  }

  #beginRotation(at: number, name: string, reason: string): void {
    if (this.#hearing.squad.seats.get(name)?.rotation) return;
    this.#hearing.beginRun(at);
    this.#hearing.play(at, { type: "rotation-begun", name, reason, tier: "flash", asksHandoff: false });
  }

  #leave(at: number, service: Service, entry: Entry | undefined): void {
    const { id: agent, name, note, line } = service.row;
    const successor = this.#services.find(({ predecessor }) => predecessor === service);
    if (successor) this.#beginRotation(at, name, this.#reasonFor(service));
    this.#hearing.play(at, { type: "agent-dismissed", agent, as: "retired", note });
    if (successor && this.#hearing.squad.members.has(successor.row.id))
      this.#hearing.play(at, { type: "rotation-completed", name });
    else this.#owners.release(name);
    if (!entry && !isStandIn(agent))
      this.#papers.warn(ROSTER, line, `nothing says when ${agent} was retired, so messages to it are not judged.`);
  }

  #hearEntry(entry: Entry): void {
    const { at, file, line, from, to, text } = entry;
    if (file === TALLY || file === INBOX)
      return this.#send(entry, file === INBOX && isLead(to ?? LEAD) ? LEAD : (to ?? ""));
    if (file !== LOG) return;
    // An arrow in the log is part of its sentence.
    const decision = to === null ? entry : { ...entry, text: `${from} → ${to} — ${text}` };
    const [, woken] = WAKES.exec(text) ?? [];
    const [, rotated, reason = text] = ROTATING.exec(text) ?? [];
    const leaver = holderOf(this.#hearing.squad.seats.get(rotated?.toLowerCase() ?? ""));
    if (leaver && this.#services.some(({ predecessor }) => predecessor?.row.id === leaver.id))
      this.#beginRotation(at, leaver.name, reason);
    if (strikeIn(text)) this.#hearing.beginRun(at);
    if (!this.#attempts.hearDecision(decision))
      this.#papers.warn(LOG, line, "this strike names no teammate, and is left out.");
    this.#owners.hearDecision(decision);
    if (woken && isLead(from) && this.#papers.roster.some(({ id }) => mentions(woken, id))) this.#send(entry, woken);
  }

  /** The retired agent that a name stands for, if it can stand for no other. */
  #retiredIn(who: string): RosterRow | undefined {
    const { members } = this.#hearing.squad;
    return who.split(/,(?![^(]*\))| and |&/).flatMap((one) => {
      const rows = rowsNamedBy(one, this.#papers.roster);
      const last = rows.at(-1);
      const all = rows.map(({ id }) => members.get(id));
      // Mail for a codename in rotation waits for the successor, even one that never came.
      const isAwaited = (): boolean =>
        !mentions(one, last?.id ?? "") && this.#papers.log.some(({ text }) => ROTATING.exec(text)?.[1] === last?.name);
      return last && all.every((member) => member && !isServing(member)) && !isAwaited() ? last : [];
    })[0];
  }

  #send(entry: Entry, to: string): void {
    const { at, file, line, text } = entry;
    const sender = isLead(entry.from) ? undefined : rowsNamedBy(entry.from, this.#papers.roster)[0];
    const from = sender?.name ?? LEAD;
    const isToLead = isLead(to);
    if (file !== LOG && sender) this.#hearing.beginRun(at);
    this.#hearing.play(
      at,
      {
        type: "message-sent",
        message: `${file}:${line}`,
        from,
        // No agent id, since an agent's last message may well be logged after its retirement.
        fromAgent: null,
        to: isToLead ? LEAD : to,
        toAgent: this.#retiredIn(to)?.id ?? null,
        text,
        kind: isToLead ? kindOf(text) : "note",
      },
      this.#papers.evidence(file, line),
    );
    if (sender && file === INBOX) this.#attempts.hearReport(entry, from);
  }

  #conclude(at: number): void {
    const hearing = this.#hearing;
    const papers = this.#papers;
    const { criteria } = papers.mission;
    for (const { id, title, owner, state } of papers.tasks) {
      hearing.play(at, { type: "task-planned", task: taskCalled(id, title, owner) });
      if (state === "completed") hearing.play(at, { type: "task-completed", task: id });
      if (state !== "open") hearing.beginRun(at);
    }
    for (const { line, isChecked } of criteria)
      if (isChecked === null)
        papers.warn(MISSION, line, "this exit criterion has no box, so it is not known to be met.");
    const boxed = criteriaOf(papers).flatMap(({ text, met }) => (met === null ? [] : { text, isMet: met }));
    hearing.verify(at, boxed);
    for (const { id: agent, status, note } of papers.roster)
      if (status === "stopped") hearing.play(at, { type: "agent-dismissed", agent, as: "stopped", note });

    const { isArchived, files } = papers.registry;
    const [outcome = ""] = pointsUnder(papers.textOf(REPORT), /^outcome/i);
    const aborted = tellsAbort(outcome) || this.#papers.log.some(({ from, text }) => isLead(from) && tellsAbort(text));
    if (!isArchived && !files.has(REPORT) && !this.#papers.log.some(({ text }) => tellsDissolve(text)) && !aborted)
      return;
    if (criteria.length === 0 && files.has(MISSION))
      papers.warn(MISSION, 1, "it has no exit criteria to judge the dissolve by.");
    const unmet = criteria.find(({ isChecked }) => isChecked === false);
    hearing.play(
      at,
      { type: "dissolve-begun", aborted, reason: null },
      this.#papers.evidence(MISSION, unmet?.line ?? 1),
    );
    if (isArchived) hearing.play(at, { type: "squad-archived" });
  }

  /** The mission, the roster and the task list say more than their events can. */
  #asWritten(view: SquadView): SquadView {
    const { roster, tasks } = this.#papers;
    const rows = [...this.#hearing.squad.members.keys()].map((id) => roster.find((row) => row.id === id));
    const isOver = view.outcome !== null;
    const criteria = criteriaOf(this.#papers);
    return {
      ...view,
      // Until the squad has ended, an empty box only means that nobody has got to it.
      criteria: isOver ? criteria : criteria.map((one) => ({ ...one, met: one.met || null })),
      outcome: view.outcome === "complete" && criteria.some(({ met }) => met === null) ? "unverified" : view.outcome,
      roster: view.roster.map((member, index) => {
        const { archetype = null, model = null, version = null } = rows[index] ?? {};
        return { ...member, archetype, model, charter: version };
      }),
      tasks: view.tasks.map((task) => {
        const state = tasks.find(({ id }) => id === task.id)?.state;
        return state === undefined ? { ...task, status: "unknown" } : isOver ? task : { ...task, status: state };
      }),
    };
  }
}

export const hearRegistry = (registry: KeptRegistry, fallbackName: string): SquadReplay =>
  new RegistryHearing(new Papers(registry), fallbackName).hear();
