// Hooks get a typed skill only as the text that it expanded to. Events keep that text too.
import { fingerprint } from "@escouade/engine/adapter";

const CLOCK = /^\s*<current_datetime>[^<]*<\/current_datetime>\s*/;
const OPENING = /^\s*The user explicitly invoked the [^\n]*\s+<skill-context name="([^"\n]+)">/;
const ARGUMENTS = "\nARGUMENTS:";

interface TypedSkill {
  readonly name: string;
  /** The arguments in full, which must not be stored. */
  readonly args: string;
}

/** The harness puts the time before each prompt that it sends. */
export const withoutClock = (sent: string): string => sent.replace(CLOCK, "");

export function skillExpandedIn(prompt: string): TypedSkill | undefined {
  const name = OPENING.exec(prompt)?.[1];
  if (name === undefined) return undefined;
  const end = prompt.lastIndexOf("</skill-context>");
  const body = end < 0 ? prompt : prompt.slice(0, end);
  const start = body.lastIndexOf(ARGUMENTS);
  return { name, args: start < 0 ? "" : body.slice(start + ARGUMENTS.length) };
}

/** A typed skill's fingerprint. It is the same in events and hooks, which share no id for a turn. */
export const promptOf = ({ name, args }: TypedSkill): string => fingerprint(`/${name} ${args}`);
