// Whether a prompt goes on with the step or the command that is under way.
import type { Observed } from "../events/observation.ts";
import { awaitsPrompt, type Turn } from "./turns.ts";

const SKILL_FILE = /(?:^|\/)(?:skills\/([^/]+)\/SKILL|commands\/([^/]+))\.md$/;

/** An answer, a go-ahead, or a question about the work in hand. */
export function carriesOn({ start }: Turn, previous: Turn | undefined): boolean {
  const cues = start?.cues ?? [];
  if (!previous || cues.includes("new-topic")) return false;
  if (awaitsPrompt(previous) || cues.includes("choice") || cues.includes("go-ahead")) return true;
  return cues.includes("question") && cues.includes("follow-up");
}

const delivers = ({ facts }: Turn): boolean =>
  facts.some((fact) => fact.type === "operation-done" && /^(?:commit|push|open-pull-request)$/.test(fact.operation));

const edits = ({ facts }: Turn): boolean => facts.some(({ type }) => type === "file-written");

/** A turn that only delivers the work comes after the command that did it. */
export function keepsCommand(turn: Turn, previous: Turn | undefined): boolean {
  return carriesOn(turn, previous) && !(delivers(turn) && !edits(turn));
}

/** A script has no slash to type, and tells the agent to read the skill's file. */
export function commandNamedBy({ documents = [] }: Observed<"turn-started">): string | undefined {
  const [, skill, command] = SKILL_FILE.exec(documents[0] ?? "") ?? [];
  return /(?:^|\/)\.\w+\/(?:skills|commands)\//.test(documents[0] ?? "") ? (skill ?? command) : undefined;
}
