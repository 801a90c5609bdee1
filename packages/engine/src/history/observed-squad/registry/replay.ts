// Replays a registry that a model kept by hand, as squad events.

import { groupBy } from "../../../base/collections.ts";
import { digest } from "../../../base/text/hash.ts";
import { DEFAULT_MESSAGES, isStandIn, openingOf, taskCalled, teammateCalled } from "../../../domain/squad/stand-ins.ts";
import { holderOf, isServing, LEAD } from "../../../domain/squad/state.ts";
import { pointsUnder } from "../../../project-files/registry/points.ts";
import type { RosterRow } from "../../../project-files/registry/roster-table.ts";
import type { SquadView } from "../../../projections/documents/squad.ts";
import { SquadPlayer, type SquadReplay } from "../../../projections/squad/findings.ts";
import { Attempts } from "./attempts.ts";
import { Owners } from "./owners.ts";
import { isLead, MISSION, ParsedRegistry, REPORT, type RegistryTexts, ROSTER, rowsNamedBy } from "./parse.ts";
import { mentions, strikeIn, tellsAbort, tellsDissolve } from "./phrases.ts";
import { type Tenure, tenuresOf } from "./tenure.ts";
import { INBOX, LOG, type LogEntry, TALLY } from "./timeline.ts";

const ROTATING = /^(?:state: )?rotating ([\w-]+)(?:.*? [—–-]+ (.*))?/i;
const WAKES = /\b(?:messaged|resumed|pinged|DM['’]?e?d|(?:sent|SendMessage)\b[^;]{0,30}? to) (\S+(?: \(\S+\))?)/i;

/** The kinds that the budget lets through to the lead. A teammate past it is asked for a status file, and names it. */
function kindOf(text: string): "note" | "blocker" | "report" {
  if (/(?<!\b(?:no|not|longer) )\bblock(?:er|ed)\b/i.test(text)) return "blocker";
  return /^report:|-status\.md\b/i.test(text) ? "report" : "note";
}

const criteriaOf = ({ mission }: ParsedRegistry): SquadView["criteria"] =>
  mission.criteria.map(({ text, criterion, isChecked }, index) => ({
    id: `E${index + 1}`,
    text: /^(?:check|review):/.test(text) ? criterion.text : text,
    met: isChecked,
  }));

class RegistryReplayer {
  readonly #parsed: ParsedRegistry;
  readonly #player: SquadPlayer;
  readonly #attempts: Attempts;
  readonly #owners: Owners;
  readonly #tenures: readonly Tenure[];

  constructor(parsed: ParsedRegistry, fallbackName: string) {
    const { registry, name, tasks, timeline, roster } = parsed;
    this.#parsed = parsed;
    this.#player = new SquadPlayer(
      openingOf({
        id: digest(registry.folder),
        name: name ?? fallbackName,
        at: timeline[0]?.at ?? 0,
        tasks: tasks.map(({ id, title, owner }) => taskCalled(id, title, owner)),
      }),
    );
    this.#attempts = new Attempts(this.#player, parsed);
    this.#owners = new Owners(this.#player, parsed);
    this.#tenures = tenuresOf(roster, timeline);
  }

  replay(): SquadReplay {
    const { timeline, registry, warnings } = this.#parsed;
    const start = timeline[0]?.at ?? 0;
    const end = timeline.at(-1)?.at ?? 0;
    const joining = groupBy(this.#tenures, ({ joins }) => joins);
    const leaving = groupBy(this.#tenures, ({ leaves }) => leaves);
    // `mission.md` has only the last budget, which says nothing of the time before it was amended.
    const amended = this.#parsed.log.findLast(({ text }) => /^mission amended\b/i.test(text));
    const messages = this.#parsed.mission.budget?.messages ?? DEFAULT_MESSAGES;
    this.#player.amend(start, { budget: { usd: null, messages: amended ? Number.POSITIVE_INFINITY : messages } });
    for (let position = 0; position <= timeline.length; position++) {
      const entry = timeline[position];
      const at = entry?.at ?? end;
      for (const tenure of joining.get(position) ?? []) this.#join(at, tenure);
      for (const tenure of leaving.get(position) ?? []) this.#leave(at, tenure, entry);
      if (entry) this.#readEntry(entry);
      if (amended && entry === amended) this.#player.amend(at, { budget: { usd: null, messages } });
      if (timeline[position + 1]?.at !== at) this.#owners.settle(at);
    }
    this.#conclude(end);
    const { project, folder } = registry;
    const replay = this.#player.close({ source: "registry", project, folder }, warnings);
    return { ...replay, view: this.#asWritten(replay.view) };
  }

  #join(at: number, { row: { id: agent, name }, row, predecessor }: Tenure): void {
    const player = this.#player;
    if (!player.squad.seats.has(name)) player.play(at, { type: "teammate-added", teammate: teammateCalled(name) });
    if (predecessor) this.#beginRotation(at, name, this.#reasonFor(predecessor));
    // A successor is a change of teammate even if it was given the old charter, so versions go by generation here.
    const version = (player.squad.seats.get(name)?.members.length ?? 0) + 1;
    player.play(at, { type: "charter-written", name, version, text: "", by: "forge" });
    player.play(at, { type: "agent-enlisted", agent, name, kind: "teammate", subject: null });
    player.play(at, { type: "agent-joined", agent, session: "" });
    this.#owners.join(row);
    if (predecessor && player.squad.members.get(predecessor.row.id)?.status === "retired")
      player.play(at, { type: "rotation-completed", name });
  }

  #reasonFor({ leaves, row }: Tenure): string {
    const entry = this.#parsed.timeline[leaves ?? -1];
    return (entry?.file === LOG ? entry.text : row.note) ?? "";
  }

  #beginRotation(at: number, name: string, reason: string): void {
    if (this.#player.squad.seats.get(name)?.rotation) return;
    this.#player.beginRun(at);
    this.#player.play(at, { type: "rotation-begun", name, reason, tier: "flash", asksHandoff: false });
  }

  #leave(at: number, tenure: Tenure, entry: LogEntry | undefined): void {
    const { id: agent, name, note, line } = tenure.row;
    const successor = this.#tenures.find(({ predecessor }) => predecessor === tenure);
    if (successor) this.#beginRotation(at, name, this.#reasonFor(tenure));
    this.#player.play(at, { type: "agent-dismissed", agent, as: "retired", note });
    if (successor && this.#player.squad.members.has(successor.row.id))
      this.#player.play(at, { type: "rotation-completed", name });
    else this.#owners.release(name);
    if (!entry && !isStandIn(agent))
      this.#parsed.warn(ROSTER, line, `nothing says when ${agent} was retired, so messages to it are not judged.`);
  }

  #readEntry(entry: LogEntry): void {
    const { at, file, line, from, to, text } = entry;
    if (file === TALLY || file === INBOX)
      return this.#send(entry, file === INBOX && isLead(to ?? LEAD) ? LEAD : (to ?? ""));
    if (file !== LOG) return;
    // An arrow in the log is part of its sentence.
    const decision = to === null ? entry : { ...entry, text: `${from} → ${to} — ${text}` };
    const [, woken] = WAKES.exec(text) ?? [];
    const [, rotated, reason = text] = ROTATING.exec(text) ?? [];
    const leaver = holderOf(this.#player.squad.seats.get(rotated?.toLowerCase() ?? ""));
    if (leaver && this.#tenures.some(({ predecessor }) => predecessor?.row.id === leaver.id))
      this.#beginRotation(at, leaver.name, reason);
    if (strikeIn(text)) this.#player.beginRun(at);
    if (!this.#attempts.readDecision(decision))
      this.#parsed.warn(LOG, line, "this strike names no teammate, and is left out.");
    this.#owners.readDecision(decision);
    if (woken && isLead(from) && this.#parsed.roster.some(({ id }) => mentions(woken, id))) this.#send(entry, woken);
  }

  /** The retired agent that a name stands for, if it can stand for no other. */
  #retiredIn(who: string): RosterRow | undefined {
    const { members } = this.#player.squad;
    return who.split(/,(?![^(]*\))| and |&/).flatMap((one) => {
      const rows = rowsNamedBy(one, this.#parsed.roster);
      const last = rows.at(-1);
      const all = rows.map(({ id }) => members.get(id));
      // Mail for a codename in rotation waits for the successor, even one that never came.
      const isAwaited = (): boolean =>
        !mentions(one, last?.id ?? "") && this.#parsed.log.some(({ text }) => ROTATING.exec(text)?.[1] === last?.name);
      return last && all.every((member) => member && !isServing(member)) && !isAwaited() ? last : [];
    })[0];
  }

  #send(entry: LogEntry, to: string): void {
    const { at, file, line, text } = entry;
    const sender = isLead(entry.from) ? undefined : rowsNamedBy(entry.from, this.#parsed.roster)[0];
    const from = sender?.name ?? LEAD;
    const isToLead = isLead(to);
    if (file !== LOG && sender) this.#player.beginRun(at);
    this.#player.play(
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
      this.#parsed.evidence(file, line),
    );
    if (sender && file === INBOX) this.#attempts.readReport(entry, from);
  }

  #conclude(at: number): void {
    const player = this.#player;
    const parsed = this.#parsed;
    const { criteria } = parsed.mission;
    for (const { id, title, owner, state } of parsed.tasks) {
      player.play(at, { type: "task-planned", task: taskCalled(id, title, owner) });
      if (state === "completed") player.play(at, { type: "task-completed", task: id });
      if (state !== "open") player.beginRun(at);
    }
    for (const { line, isChecked } of criteria)
      if (isChecked === null)
        parsed.warn(MISSION, line, "this exit criterion has no box, so it is not known to be met.");
    const boxed = criteriaOf(parsed).flatMap(({ text, met }) => (met === null ? [] : { text, isMet: met }));
    player.verify(at, boxed);
    for (const { id: agent, status, note } of parsed.roster)
      if (status === "stopped") player.play(at, { type: "agent-dismissed", agent, as: "stopped", note });

    const { isArchived, files } = parsed.registry;
    const [outcome = ""] = pointsUnder(parsed.textOf(REPORT), /^outcome/i);
    const aborted = tellsAbort(outcome) || this.#parsed.log.some(({ from, text }) => isLead(from) && tellsAbort(text));
    if (!isArchived && !files.has(REPORT) && !this.#parsed.log.some(({ text }) => tellsDissolve(text)) && !aborted)
      return;
    if (criteria.length === 0 && files.has(MISSION))
      parsed.warn(MISSION, 1, "it has no exit criteria to judge the dissolve by.");
    const unmet = criteria.find(({ isChecked }) => isChecked === false);
    player.play(
      at,
      { type: "dissolve-begun", aborted, reason: null },
      this.#parsed.evidence(MISSION, unmet?.line ?? 1),
    );
    if (isArchived) player.play(at, { type: "squad-archived" });
  }

  /** The mission, the roster and the task list say more than their events can. */
  #asWritten(view: SquadView): SquadView {
    const { roster, tasks } = this.#parsed;
    const rows = [...this.#player.squad.members.keys()].map((id) => roster.find((row) => row.id === id));
    const isOver = view.outcome !== null;
    const criteria = criteriaOf(this.#parsed);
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

export const replayRegistry = (registry: RegistryTexts, fallbackName: string): SquadReplay =>
  new RegistryReplayer(new ParsedRegistry(registry), fallbackName).replay();
