// A prompt file that a person typed. A chat and its hooks share no id for a turn, so both must give one fingerprint.
import { excerpt, fingerprint, type Observation, promptFacts } from "@escouade/engine/adapter";
import type { Place } from "../calls.ts";
import { promptOf } from "../typed-skill.ts";

const TYPED = /^\s*\/([\p{L}\d_.:-]+)(?=\s|$)/u;
/** Some versions put this sentence in the place of `/name`. */
const REWORDED = /^\s*Follow instructions in \[([^\]\n]+)\.prompt\.md\]\(\S*\)\./;

interface Prompt {
  readonly text: string;
  /** The editor found a file for the name that was typed. */
  readonly isConfirmed?: boolean;
  readonly hasImage?: boolean;
}

export function factsOfPrompt({ text, isConfirmed, hasImage }: Prompt, place: Place): Observation[] {
  const reworded = REWORDED.exec(text);
  const [opening = "", name] = reworded ?? TYPED.exec(text) ?? [];
  const args = text.slice(opening.length).trim();
  const prompt = name === undefined ? fingerprint(text) : promptOf({ name, args });
  const start: Observation = {
    type: "turn-started",
    ...place,
    origin: "person",
    prompt,
    ...promptFacts(args, { hasImage }),
  };
  const command = excerpt(name);
  if (command === undefined) return [start];
  const details = isConfirmed || reworded ? { args: excerpt(args) } : { guessed: true as const };
  return [start, { type: "command-invoked", ...place, name: command, by: "person", ...details }];
}
