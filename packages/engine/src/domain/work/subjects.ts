// The strong evidence of which piece a turn serves: a pull request, a ticket, a plan.

import { phaseInArguments } from "../../harness/kit/phase.ts";
import type { TurnRecord } from "../stay/turn-log.ts";

export interface WorkSubject {
  readonly kind: "pull-request" | "ticket" | "document" | "plan";
  readonly name: string;
  /** The agent wrote, opened or was sent to it. Otherwise a prompt only named it. */
  readonly isWorkedOn: boolean;
}

/** A turn that writes more plans than this tidies them, and works on none. */
const MAX_DOCUMENTS = 2;
const PLAN_FOLDER =
  /^\.?(?:plans?|planning|specs?|stories|designs?|prds?|prps?|rfcs?|proposals?|changes|phases|features|tasks|quick)$/i;
/** Many frameworks give each feature a name, and take it as their commands' first argument. */
const SLUG = /^[a-z\d]+(?:-[a-z\d]+)*-[a-z][a-z\d]*(?=\s|$)/;
const NUMBERED = /^\d+[-_.]/;
/** File names that say nothing alone: they either stand in a piece's own folder, or are reused for every piece. */
const GENERIC =
  /^(?:[\d._-]*)(?:plan|spec|design|tasks?|todos?|requirements|proposal|research|readme|index|notes|state|status|roadmap|summary|context|progress|scope|check|review|verification|template)$/i;
const PART = /[-_.](?:design|plan|spec|implementation|impl|tasks|review|notes)$/i;

/** What a plan document is a plan of. Undefined for any other file, and for one that each new piece overwrites. */
export function planNamedBy(path: string): string | undefined {
  const names = path.split("/");
  const stem = /^(.+)\.(?:mdx?|markdown)$/i.exec(names.pop() ?? "")?.[1];
  if (stem === undefined) return undefined;
  const [folder = "", above = ""] = names.toReversed();
  const hasOwnFolder = PLAN_FOLDER.test(above) && (NUMBERED.test(folder) || GENERIC.test(stem));
  if (hasOwnFolder) return folder;
  if (GENERIC.test(stem) || !(NUMBERED.test(stem) || PLAN_FOLDER.test(folder))) return undefined;
  return stem.replace(PART, "").replace(PART, "");
}

/** `3-2-export.md` is story 3.2, and `phases/14-sharing` is phase 14. */
function ticketOfPlan(path: string, name: string): string[] {
  const story = /^(\d{1,3})[-.](\d{1,3})[-.](?!\d)/.exec(name);
  const phase = /(?:^|\/)phases\//.test(path) ? /^\d+(?:\.\d+)?/.exec(name) : null;
  return phase ? [`phase ${Number(phase[0])}`] : story ? [`story ${story[1]}.${story[2]}`] : [];
}

function plansAmong(paths: readonly string[], isWorkedOn: boolean): WorkSubject[] {
  const plans = new Map(paths.flatMap((path) => [planNamedBy(path) ?? []].flat().map((name) => [name, path] as const)));
  return (plans.size > MAX_DOCUMENTS ? [] : [...plans]).flatMap(([name, path]): WorkSubject[] => [
    { kind: "document", name, isWorkedOn },
    ...subjects("ticket", ticketOfPlan(path, name), isWorkedOn),
  ]);
}

const subjects = (
  kind: WorkSubject["kind"],
  names: readonly (string | number | undefined)[],
  isWorkedOn: boolean,
): WorkSubject[] => names.flatMap((name) => (name === undefined ? [] : { kind, name: String(name), isWorkedOn }));

export function subjectsOf(turn: TurnRecord, entersStep: boolean): WorkSubject[] {
  const { acts, typed, pullRequests = [], tickets = [], documents = [] } = turn;
  const phase = entersStep ? phaseInArguments(typed?.args ?? "") : undefined;
  const own = acts.filter(({ kind }) => kind === "open-pull-request" || kind === "read-review" || kind === "read-ci");
  return [
    ...subjects(
      "pull-request",
      own.flatMap((act) => act.pullRequests ?? []),
      true,
    ),
    ...subjects("pull-request", pullRequests, entersStep),
    ...subjects("ticket", phase === undefined ? [] : [`phase ${phase}`], true),
    ...subjects("ticket", tickets, entersStep),
    ...subjects("ticket", tickets.length > 0 ? [] : acts.map(({ ticket }) => ticket), false),
    ...subjects("document", [SLUG.exec(typed?.args ?? "")?.[0]], true),
    ...plansAmong(documents, entersStep),
    ...plansAmong(turn.files, true),
    ...subjects("plan", [turn.plan?.title], true),
  ];
}

export const keyOf = ({ kind, name }: WorkSubject): string => `${kind} ${name}`;

/** One subject in common means the same piece. Otherwise, two subjects of one kind mean two pieces. */
export function compareSubjects(
  known: ReadonlyMap<string, WorkSubject>,
  others: readonly WorkSubject[],
): "same" | "other" | "unknown" {
  if (others.some((subject) => known.has(keyOf(subject)))) return "same";
  const kinds = new Set(others.map(({ kind }) => kind));
  return [...known.values()].some(({ kind }) => kinds.has(kind)) ? "other" : "unknown";
}
