// The strong evidence of which piece a turn serves: a pull request, a ticket, a plan.
import type { TurnRecord } from "../stay/turn-log.ts";
import { phaseInArguments } from "../workflow/phase.ts";

export interface Subject {
  readonly kind: "pull-request" | "ticket" | "document" | "plan";
  readonly name: string;
}

/** A turn that writes more plans than this tidies them, and works on none. */
const MAX_DOCUMENTS = 2;
const PLAN_FOLDER =
  /^\.?(?:plans?|planning|specs?|stories|designs?|prds?|prps?|rfcs?|proposals?|changes|phases|features|tasks|quick)$/i;
const NUMBERED = /^\d+[-_.]/;
/** Each piece that has a folder has files of these names in it. Without one, they are used again and again. */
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

export function subjectsOf(turn: TurnRecord, entersStep: boolean): Subject[] {
  const plansAmong = (paths: readonly string[]) => {
    const plans = new Map(paths.map((path) => [planNamedBy(path), path]));
    plans.delete(undefined);
    return plans.size > MAX_DOCUMENTS ? [] : (Array.from(plans) as [string, string][]);
  };
  const plans = [...plansAmong(turn.documents ?? []), ...plansAmong(turn.files)];
  const phase = entersStep ? phaseInArguments(turn.typed?.args ?? "") : undefined;
  const isOwn = ({ kind }: TurnRecord["acts"][number]): boolean =>
    kind === "open-pull-request" || kind === "read-review" || kind === "read-ci";
  const named: [Subject["kind"], readonly (string | number)[]][] = [
    [
      "pull-request",
      [...(turn.pullRequests ?? []), ...turn.acts.filter(isOwn).flatMap(({ pullRequests = [] }) => pullRequests)],
    ],
    [
      "ticket",
      [
        ...(turn.tickets ?? []),
        ...(phase === undefined ? [] : [`phase ${phase}`]),
        ...plans.flatMap(([name, path]) => ticketOfPlan(path, name)),
      ],
    ],
    ["document", plans.map(([name]) => name)],
    ["plan", turn.plan?.title === undefined ? [] : [turn.plan.title]],
  ];
  return named.flatMap(([kind, names]) => [...new Set(names)].map((name) => ({ kind, name: String(name) })));
}

export const keyOf = ({ kind, name }: Subject): string => `${kind} ${name}`;

/** The same subject settles it. Failing that, two of one kind are two pieces. */
export function compareSubjects(
  known: ReadonlyMap<string, Subject>,
  others: readonly Subject[],
): "same" | "other" | "unknown" {
  if (others.some((subject) => known.has(keyOf(subject)))) return "same";
  const kinds = new Set(others.map(({ kind }) => kind));
  return [...known.values()].some(({ kind }) => kinds.has(kind)) ? "other" : "unknown";
}
