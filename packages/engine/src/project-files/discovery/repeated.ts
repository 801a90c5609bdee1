// Drops what many doors say in the same words, such as a menu that a generator puts in every file.
import { groupBy } from "../../base/collections.ts";
import type { CycleDoor } from "./cycle-door.ts";
import type { Mention } from "./mentions.ts";

/** A sentence that more doors than this have says nothing about any one of them. */
const MAX_HOLDERS = 4;

export function withoutRepeatedText(doors: readonly CycleDoor[]): CycleDoor[] {
  const said = doors.flatMap(({ mentions }) => [...new Set(mentions.map(({ sentence }) => sentence.text))]);
  const holders = groupBy(said, (text) => text);
  // A line that is only a command is the same everywhere, and takes its sense from its place.
  const isOwn = ({ sentence: { text }, meaning }: Mention): boolean =>
    (holders.get(text)?.length ?? 0) <= MAX_HOLDERS ||
    (text.split(" ").length < 4 && meaning !== "helper" && meaning !== "run");
  return doors.map((door) => ({ ...door, mentions: door.mentions.filter(isOwn) }));
}
