// Drops what many doors say in the same words, such as a menu that a generator puts in every file.
import { groupBy } from "../../base/collections.ts";
import type { CycleDoor } from "./cycle-door.ts";
import type { Mention } from "./mentions.ts";

/** A sentence that more doors than this have says nothing about any one of them. */
const MAX_HOLDERS = 4;

/** `said` has a sentence once for each door that holds it. */
export function boilerplateAmong(said: readonly string[]): (sentence: string) => boolean {
  const holders = groupBy(said, (text) => text);
  return (sentence) => (holders.get(sentence)?.length ?? 0) > MAX_HOLDERS;
}

/** Whether a sentence is in the own files of too many doors, of whatever workflow. */
export const boilerplateOf = (doors: readonly CycleDoor[]): ((sentence: string) => boolean) =>
  boilerplateAmong(doors.flatMap(({ texts: [own] }) => [...new Set(own?.sentences.map(({ text }) => text))]));

export function withoutRepeatedText(doors: readonly CycleDoor[]): CycleDoor[] {
  const said = doors.flatMap(({ mentions }) => [...new Set(mentions.map(({ sentence }) => sentence.text))]);
  const isBoilerplate = boilerplateAmong(said);
  // A line that is only a command is the same everywhere, and takes its sense from its place.
  const isOwn = ({ sentence: { text }, meaning }: Mention): boolean =>
    !isBoilerplate(text) || (text.split(" ").length < 4 && !["helper", "phase", "run"].includes(meaning));
  return doors.map((door) => ({ ...door, mentions: door.mentions.filter(isOwn) }));
}
