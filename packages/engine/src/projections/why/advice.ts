// What is said of all the incidents of one cause, and the one change that would have spared them.

import { plural, withCommas } from "../../base/text/plural.ts";
import type { Finding, SavingKind } from "../documents/finding.ts";
import { percent, times, usd } from "../postmortem/amounts.ts";
import { type CacheCause, MANY_CALLS } from "./cache.ts";
import { LARGE_TOKENS } from "./context.ts";
import type { Fault, Incident } from "./incident.ts";
import { CARRIED_TOKENS, FAIR_ROUNDS } from "./piece-incidents.ts";
import type { ExaminedPostmortem } from "./subject.ts";

/** An error that comes in fewer sessions than this is an accident, and makes no finding. */
const MIN_SESSIONS = 3;

interface IncidentGroup {
  readonly subject: ExaminedPostmortem;
  readonly incidents: readonly Incident[];
  /** The costliest incident. */
  readonly worst: Incident;
  readonly sessions: number;
  readonly size: number;
}

type Advice = Pick<Finding, "message" | "action">;

const count = (amount: number): string => withCommas(String(amount));
const across = ({ sessions }: IncidentGroup): string => (sessions > 1 ? ` in ${plural(sessions, "session")}` : "");
const nameOf = ({ subject }: IncidentGroup, { turn }: Incident): string =>
  `"${subject.pieceOf(turn)?.name ?? "the work"}"`;

const BEFORE_A_BREAK = "Before a long break, compact or end the session, and start from its files afterwards.";

const CACHE: Readonly<Record<CacheCause, readonly [what: string, action: string]>> = {
  "hour-pause": ["The cache lasts an hour, and expired in a longer pause", BEFORE_A_BREAK],
  "short-pause": [
    "The cache lasts 5 minutes, and expired in a longer pause",
    "Compact a large session before you step away from it, even briefly.",
  ],
  pause: ["The cache was gone after a pause of over 5 minutes", BEFORE_A_BREAK],
  "long-call": [
    "The cache lasts 5 minutes, and expired while the agent waited for a command or another agent",
    "Start long commands and sub-agents from a small context: compact first.",
  ],
  "tool-search": [
    "The cache was lost right after ToolSearch loaded a tool",
    "Say in the project's instructions to load the tools that the agent will need at the start of a session.",
  ],
  "many-calls": [
    `The cache was lost right after ${MANY_CALLS} or more tool calls at once`,
    `Say in the project's instructions to make at most ${MANY_CALLS - 2} tool calls at once.`,
  ],
  "plan-mode": [
    "The cache was lost on going into or out of plan mode",
    "Plan in a fresh session, while its context is small.",
  ],
  "new-prompt": [
    "The cache was lost at a new prompt, before it was due to expire",
    "Ask for small follow-ups, such as a commit, in the first prompt or in a new session.",
  ],
  skill: [
    "The cache was lost right after the agent loaded a skill",
    "Start work that needs a skill in a new session, while its context is small.",
  ],
};

const FAULTS: Partial<Record<Fault, string>> = {
  refused: "Say in the project's instructions when the agent may use it, and what to do otherwise.",
  "not-found": "Install it, or name the command to use in the project's instructions.",
};

/** Advice by the harness's own words for an error. The first pattern that fits counts. */
const ERRORS: readonly (readonly [RegExp, string])[] = [
  [
    /unknown (?:skill|command|tool|agent)|no such (?:skill|tool)/i,
    "Add it under that name, or say in the project's instructions that there is none.",
  ],
  [
    /not been read|read .* (?:first|before)/i,
    "Say in the project's instructions to read a file with the read tool before editing it.",
  ],
  [/modified/i, "Say in the project's instructions to read a file again after a formatter or a script has changed it."],
  [
    /to replace not found|old_?string not found|expected lines/i,
    "Say in the project's instructions to read the lines just before an edit, and to copy them with their exact whitespace.",
  ],
  [/\bmatches\b/i, "Say in the project's instructions to quote enough lines in an edit that they occur only once."],
  [
    /exceeds|too (?:large|long)/i,
    "Split the files that are too large to read, or have the agent search them and read a part.",
  ],
  [
    /does not exist|not found|EISDIR/i,
    "Say in the project's instructions to list or search for a path before opening it.",
  ],
];

/** Each kind's advice. A kind gives undefined where its incidents make no finding. */
export const ADVICE: Readonly<Record<SavingKind, (group: IncidentGroup) => Advice | undefined>> = {
  "cache-lost"(group) {
    const [what, action] = CACHE[group.worst.cause as CacheCause];
    return {
      message: `${what}: ${times(group.incidents.length)}${across(group)}, with ${count(group.size)} tokens paid for again.`,
      action,
    };
  },
  "large-context"(group) {
    const whole = group.subject.postmortem.totals.costUsd;
    if (!whole || group.size === 0) return undefined;
    return {
      message: `${percent(group.size, whole)} of the cost (${usd(group.size)}) was spent at a context of over ${count(LARGE_TOKENS)} tokens${across(group)}.`,
      action: `Compact a session at ${count(LARGE_TOKENS)} tokens if it has far to go, or set the harness to do so.`,
    };
  },
  "carried-context"(group) {
    const { incidents, worst } = group;
    const one = `${nameOf(group, worst)} began on top of ${count(worst.size)} tokens`;
    return {
      message:
        incidents.length > 1
          ? `${incidents.length} pieces of work began in a session that held ${count(CARRIED_TOKENS)} tokens or more of earlier work. ${one}.`
          : `${one} of earlier work.`,
      action: "Start a new session for each new piece of work, with a few lines on what it needs to know.",
    };
  },
  "many-rounds"(group) {
    const { subject, incidents, worst } = group;
    const most = incidents.reduce((one, other) => (other.size > one.size ? other : one));
    const pieces = new Set(incidents.map(({ turn }) => subject.pieceOf(turn))).size;
    const what = worst.cause === "review" ? "repairs after a review" : "repairs after CI";
    return {
      message:
        pieces > 1
          ? `${pieces} pieces of work took more than ${FAIR_ROUNDS} rounds of ${what}. ${nameOf(group, most)} took at least ${most.size}.`
          : `${nameOf(group, most)} took at least ${most.size} rounds of ${what}.`,
      action:
        worst.cause === "review"
          ? "Have the whole change reviewed before the first push, and repair all that was found in one go."
          : "Have the agent run the same checks as CI before it pushes.",
    };
  },
  "repeated-error"(group) {
    const { cause, fault = "failed" } = group.worst;
    if (group.sessions < MIN_SESSIONS) return undefined;
    const action =
      FAULTS[fault] ??
      ERRORS.find(([pattern]) => pattern.test(cause))?.[1] ??
      "Say in the project's instructions how to avoid it.";
    return { message: `${cause} ${times(group.size)}${across(group)}.`, action };
  },
  "command-failing": (group) => ({
    message: `The agent ran the same \`${group.worst.cause}\` ${group.size} times${across(group)} with nothing changed in between, and it failed each time.`,
    action: "Mend what the command needs, or name one that works in the project's instructions.",
  }),
  "file-rewritten": (group) => ({
    message: `The agent made ${group.size} tries at ${group.worst.cause}${across(group)}, while a check kept failing.`,
    action: "Tell the agent to stop and explain the failure after its second try.",
  }),
};
