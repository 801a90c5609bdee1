// Decides which stated sequences give the order of a workflow, and which doors only conduct it.
import { getOrCreate } from "../../base/collections.ts";
import type { CycleDoor } from "./cycle-door.ts";
import type { MentionFinder } from "./mention-finder.ts";
import { MEANINGS, type Mention, SURE, type Way } from "./mentions.ts";
import { isOrder, listedAt, numberedNames, type Sequence, sequencesIn } from "./sequences.ts";
import type { Text } from "./text.ts";

export interface StatedOrder {
  /** A way from each step of a sequence to the next, and each return that the sequence gives. */
  readonly ways: readonly Way[];
  /** The doors that lay out the steps without being one, each with the steps that it runs. A mere guide runs none. */
  readonly conductors: ReadonlyMap<string, readonly string[]>;
}

/** A guide says which step is next, and a conductor runs it. */
const isRun = (step: Mention): boolean => isOrder(step) && step.meaning !== "next";

export function statedOrderOf(
  doors: readonly CycleDoor[],
  guides: readonly Text[],
  finder: MentionFinder,
): StatedOrder {
  const leaders = new Map<string, string[]>();
  for (const { name, mentions } of doors)
    for (const { to, meaning } of mentions)
      if (MEANINGS[meaning].order >= SURE) getOrCreate(leaders, to, () => []).push(name);

  const sequences = [...guides.flatMap((text) => sequencesIn(text, finder, true)), ...numberedNames(doors)];
  const conductors = new Map<string, readonly string[]>();
  const openings: Way[] = [];
  for (const { name, texts, mentions } of doors) {
    for (const sequence of texts.flatMap((text) => sequencesIn(text, finder, false))) {
      const names = sequence.steps.map(({ to }) => to);
      const isAround = sequence.isOutline && !names.includes(name);
      // The phases of a door that others lead to are the helpers of one step.
      if (isAround && leaders.get(name)?.some((leader) => !names.includes(leader))) continue;
      sequences.push(sequence);
      const handsOver = mentions.some(
        ({ to, meaning }) => (meaning === "handoff" || meaning === "closing") && !names.includes(to),
      );
      // A door that does the list's first phase itself, and then hands over to the second, is the first step.
      const isFirst =
        sequence.opensWithoutDoor && mentions.some(({ to, meaning }) => meaning === "closing" && to === names[0]);
      if (isAround && !handsOver && !isFirst && !conductors.get(name)?.length)
        conductors.set(name, sequence.steps.filter(isRun).length * 2 > names.length ? names : []);
      // A step that invokes skills as its phases before it hands over comes before them.
      const [first] = sequence.steps;
      if (isAround && handsOver && first && first.form !== "typed")
        openings.push({ from: name, to: first.to, mention: { ...first, meaning: "call" } });
    }
  }
  const commands = commandsBySkill(doors, finder);
  const ways = sequences
    .map((sequence) => asTyped(sequence, commands))
    .flatMap((steps) =>
      steps.flatMap(({ to, text, sentence }, index) => {
        const from = steps[index - 1]?.to;
        return from === undefined || from === to ? [] : { from, to, mention: listedAt(to, text, sentence) };
      }),
    );
  for (const { from, to } of ways) for (const step of [from, to]) conductors.delete(step);
  const listed = new Set(ways.flatMap(({ from, to }) => [from, to]));
  const returns = sequences
    .flatMap((sequence) => sequence.returns ?? [])
    .filter(({ from, to }) => listed.has(from) && listed.has(to));
  return { ways: [...ways, ...openings, ...returns], conductors };
}

/** A command that opens by invoking a skill is how the user starts that skill. */
function commandsBySkill(doors: readonly CycleDoor[], finder: MentionFinder): Map<string, string> {
  const skills = new Set(doors.filter(({ definition }) => definition.kind === "skill").map(({ name }) => name));
  return new Map(
    doors.flatMap(({ name, definition, texts: [text] }) => {
      const opening = definition.kind === "command" && text?.sentences.find(({ isHeading }) => !isHeading);
      // The skill may have the prefix of a plugin, although it was copied out of it.
      const skill = text && opening && finder.doorIn(opening.text.replace(/(?<= )[\w-]+:(?=\w)/g, ""), text, false);
      return skill && skills.has(skill) ? [[skill, name] as const] : [];
    }),
  );
}

/** Where most of a sequence's skills have a command, the commands are the steps and the other skills help them. */
function asTyped({ steps }: Sequence, commands: ReadonlyMap<string, string>): Sequence["steps"] {
  const typed = steps.flatMap((step) => {
    const to = commands.get(step.to);
    return to === undefined ? [] : { ...step, to };
  });
  return typed.length * 2 > steps.length ? typed : steps;
}
