// Whether a prompt goes on with the step or the command that is under way.
import { awaitsPrompt, type Turn } from "../session/turns.ts";

export interface RunningCommand {
  readonly name: string;
  readonly hasEdited: boolean;
  /** Whether its last turn delivered something. */
  readonly hasDelivered: boolean;
}

const REVIEWS = /review/i;
const DELIVERS = /commit|push|\bpr\b|ship/i;
const SKILL_FILE = /(?:^|\/)\.\w+\/(?:skills\/([^/]+)\/SKILL|commands\/([^/]+))\.md$/;

/** Whether the prompt is an answer, a go-ahead, or a question about the work in hand. */
export function carriesOn({ start }: Turn, previous: Turn | undefined): boolean {
  const cues = start?.cues ?? [];
  if (!previous || cues.includes("new-topic")) return false;
  if (awaitsPrompt(previous) || cues.includes("choice") || cues.includes("go-ahead")) return true;
  return cues.includes("question") && cues.includes("follow-up");
}

const delivers = ({ facts }: Turn): boolean =>
  facts.some((fact) => fact.type === "operation-done" && /^(?:commit|push|open-pull-request)$/.test(fact.operation));

const edits = ({ facts }: Turn): boolean => facts.some(({ type }) => type === "file-written");

/** A command's job is done once its work is delivered, and a review's once its repairs are ordered. */
export function isAfter({ name, hasEdited, hasDelivered }: RunningCommand, turn: Turn): boolean {
  const cues = turn.start?.cues ?? [];
  if (REVIEWS.test(name) && cues.includes("repair") && !cues.includes("choice")) return true;
  if (hasDelivered && (DELIVERS.test(name) || !(cues.includes("choice") || cues.includes("go-ahead")))) return true;
  return hasEdited && delivers(turn) && !edits(turn);
}

/** What is under way once a turn has ended under the command with this name. */
export function commandAfter(
  turn: Turn,
  name: string | undefined,
  before: RunningCommand | undefined,
): RunningCommand | undefined {
  if (name === undefined) return undefined;
  return { name, hasEdited: edits(turn) || (before?.name === name && before.hasEdited), hasDelivered: delivers(turn) };
}

/** A script has no slash to type, and tells the agent to read the skill's file. */
export function commandNamedBy({ start, facts }: Turn): string | undefined {
  const [path = ""] = start?.documents ?? [];
  // A person who has the agent change that file only names it.
  const isChanged = facts.some((fact) => fact.type === "file-written" && fact.path.endsWith(path));
  const [, skill, command] = (!isChanged && SKILL_FILE.exec(path)) || [];
  return skill ?? command;
}
