// Plays an observed squad's events past the rules that would have refused them, and words each objection as a finding.

import { plural } from "../../base/text/plural.ts";
import type { Move, SquadEvent, SquadOpening } from "../../domain/squad/events.ts";
import type { Terms } from "../../domain/squad/mission.ts";
import { clashesOf, objectionTo, RULES, type RuleName } from "../../domain/squad/rules.ts";
import { isStandIn } from "../../domain/squad/stand-ins.ts";
import { attemptOf, holderOf, isMet, type SquadState } from "../../domain/squad/state.ts";
import type { BrokenRule, Finding } from "../documents/finding.ts";
import type { PathLink } from "../documents/postmortem.ts";
import type { SquadView } from "../documents/squad.ts";
import { finding } from "../postmortem/findings.ts";
import type { SquadTurns } from "./coordination.ts";
import { type Origin, SquadTimeline } from "./timeline.ts";

export interface Evidence {
  readonly file: string;
  readonly line: number;
}

export interface SquadReplay {
  readonly view: SquadView;
  readonly findings: readonly Finding[];
  readonly warnings: readonly string[];
  /** Only a squad that Escouade ran shows where its turns begin and end. */
  readonly path?: readonly PathLink[];
  readonly turns?: SquadTurns;
  /** Snapshots leave the state out. */
  readonly state?: SquadState | undefined;
}

const ACTIONS = {
  "third-attempt": "After two strikes, change the task, the teammate or the model.",
  "message-budget": "Have the teammate put what it knows in a file, and point its peers at that.",
  "retired-id": "Tell every peer the successor's id at a rotation, and write to codenames.",
  "two-owners": "Narrow one of the two charters, so that the file has one owner.",
  "criteria-unmet": "Run the exit criteria before dissolving, and carry what fails to the next squad.",
} satisfies Partial<Record<BrokenRule, string>>;

/** A breach is reported once, however often it recurs. Its message is written last, when all is counted. */
interface Breach {
  readonly key: string;
  /** What the breach's line of evidence shows. */
  readonly what: string;
  message(): string;
}

interface RuleCheck {
  readonly kind: keyof typeof ACTIONS;
  readonly rule: RuleName;
  breaches(squad: SquadState, event: SquadEvent): Breach[];
}

/** The other rules need facts that such records leave out, so they would object to a squad that did nothing wrong. */
const RULE_CHECKS: readonly RuleCheck[] = [
  {
    kind: "third-attempt",
    rule: "third-attempt",
    breaches({ tasks, members }, event) {
      if (event.type !== "turn-asked") return [];
      const state = tasks.get(event.subject ?? "");
      const member = members.get(event.agent);
      if (!state || !member) return [];
      const task = state.task.id.replace(/^\d+$/, "task $&");
      const message = `${member.name} tried ${task} a third time, with no change of task, teammate or model.`;
      const what = `${member.name} took up ${task} again, after two strikes.`;
      return [{ key: state.task.id + attemptOf(state.task, member), what, message: () => message }];
    },
  },
  {
    kind: "message-budget",
    rule: "message-budget",
    breaches({ seats, terms }, event) {
      if (event.type !== "message-sent") return [];
      const sent = (): string => plural(seats.get(event.from)?.sent ?? 0, "message");
      const what = `${event.from} wrote to ${event.to}, with its budget spent.`;
      return [
        {
          key: event.from,
          what,
          message: () => `${event.from} sent ${sent()}; the budget is ${terms.budget.messages}.`,
        },
      ];
    },
  },
  {
    kind: "retired-id",
    rule: "retired-id",
    breaches(squad, event) {
      if (event.type !== "message-sent") return [];
      const dead = squad.members.get(event.toAgent ?? "");
      if (!dead) return [];
      const successor = holderOf(squad.seats.get(dead.name))?.id;
      const succession = successor === undefined || isStandIn(successor) ? "" : ` Its successor was ${successor}.`;
      const receiver = isStandIn(dead.id) ? dead.name : `${dead.id} (${dead.name})`;
      const message = `${event.from} wrote to ${receiver}, which had been ${dead.status}.${succession}`;
      return [
        { key: `${event.from} ${dead.id}`, what: `${event.from} addressed ${receiver}.`, message: () => message },
      ];
    },
  },
  {
    kind: "two-owners",
    rule: "two-owners",
    breaches(squad, event) {
      if (event.type !== "ownership-set") return [];
      return clashesOf(squad, event.name, event.owns).map(({ peer, overlap: { globs, path } }) => {
        const [own, other] = globs;
        const what = own === other ? own.replace(/\\(.)/g, "$1") : `${path} (${own} and ${other})`;
        return {
          key: [event.name, peer].toSorted().join(" "),
          what: `${event.name} took ${path}, which ${peer} had.`,
          message: () => `${event.name} and ${peer} both owned ${what}.`,
        };
      });
    },
  },
  {
    kind: "criteria-unmet",
    rule: "done-when",
    breaches({ criteria }, event) {
      const unmet = event.type === "dissolve-begun" ? criteria.filter((one) => !isMet(one)) : [];
      const texts = unmet.map(({ criterion }) => `"${criterion.text}"`).join(", ");
      const message = `The squad was dissolved with ${unmet.length} of ${criteria.length} exit criteria unmet: ${texts}.`;
      const what = `The squad ended with "${unmet[0]?.criterion.text}" unmet.`;
      return unmet.length === 0 ? [] : [{ key: "", what, message: () => message }];
    },
  },
];

export class SquadPlayer {
  readonly #timeline: SquadTimeline;
  readonly #found = new Map<string, Breach & Evidence & Pick<RuleCheck, "kind"> & { readonly at: number }>();

  constructor(opening: SquadOpening) {
    this.#timeline = new SquadTimeline(opening);
  }

  get squad(): SquadState {
    return this.#timeline.squad;
  }

  /** What happened is never refused. A move with no evidence only sets the scene, and is not judged. */
  play(at: number, move: Move, evidence?: Evidence): void {
    const event = { ...move, at };
    if (evidence) this.#judge(event, evidence);
    this.#timeline.enter(event);
  }

  amend(at: number, terms: Partial<Terms>): void {
    this.play(at, { type: "terms-amended", terms: { ...this.squad.terms, ...terms } });
  }

  /** Ends the stand-up, at the first sign of work. */
  beginRun(at: number): void {
    if (this.#timeline.squad.phase === "stand-up") this.play(at, { type: "run-begun" });
  }

  /** Sets the exit criteria, and whether each is met. */
  verify(at: number, criteria: readonly { readonly text: string; readonly isMet: boolean }[]): void {
    this.amend(at, { exit: criteria.map(({ text }) => ({ kind: "check", text })) });
    this.play(at, { type: "dissolve-asked" });
    this.squad.criteria.forEach(({ id }, index) => {
      this.play(at, { type: "check-ended", subject: id, passed: criteria[index]?.isMet === true, output: "" });
    });
  }

  close(origin: Origin, warnings: readonly string[] = []): SquadReplay {
    const view = this.#timeline.view(origin);
    const findings = Array.from(this.#found.values(), ({ kind, message, file, line, at, what }) => {
      const evidence = [{ file, line, at: view.startedAt === null ? null : at, what }];
      return finding({ kind, message: message(), action: ACTIONS[kind], squad: view.id, evidence });
    });
    return { view, findings, warnings, state: this.squad };
  }

  #judge(event: SquadEvent, { file, line }: Evidence): void {
    const { squad } = this.#timeline;
    // One rule at a time, since an event can break several.
    for (const { kind, rule, breaches } of RULE_CHECKS) {
      if (!objectionTo(squad, event, { [rule]: RULES[rule] })) continue;
      for (const breach of breaches(squad, event)) {
        const key = `${kind} ${breach.key}`;
        if (!this.#found.has(key)) this.#found.set(key, { ...breach, kind, file, line, at: event.at });
      }
    }
  }
}
